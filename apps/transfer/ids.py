"""A row keeps its id, unless another team has it. Then it gets one that is the same at each import."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from apps.core.database import hash64
from apps.core.errors import Invalid


class Ids:
    """Maps one model's ids in the file to its ids in the team."""

    def __init__(self, model: Any, team_id: int) -> None:
        self._model, self._team_id = model, team_id
        # Only the last bits change, so that ids still sort by time.
        self._salt = hash64("import", team_id) % 2**32 or 1
        self._placed: dict[UUID, UUID] = {}

    def look_up(self, ids: Collection[UUID]) -> dict[UUID, tuple[UUID, bool]]:
        """For each id in the file: the id to use here, and whether the team has that row already."""
        others = {pk: UUID(int=pk.int ^ self._salt) for pk in ids}
        owners = dict(self._model.objects.filter(pk__in=[*others, *others.values()]).values_list("pk", "team_id"))
        places = {}
        for pk, other in others.items():
            own = [each for each in (pk, other) if owners.get(each) == self._team_id]
            places[pk] = (own[0], True) if own else (other if pk in owners else pk, False)
        return places

    def place(self, pk: UUID, here: UUID) -> None:
        if pk in self._placed:
            raise Invalid("An earlier line has the same one.", field="id")
        self._placed[pk] = here

    def get(self, pk: UUID | None) -> UUID | None:
        return self._placed.get(pk) if pk else None

    def __getitem__(self, pk: UUID) -> UUID:
        if pk not in self._placed:
            raise Invalid(f"It refers to the {self._model._meta.verbose_name} {pk}, which the file lacks.")
        return self._placed[pk]
