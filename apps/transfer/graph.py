"""Importing entities, merges and edges."""

from uuid import UUID

from apps.core.errors import Invalid
from apps.graph import timelines
from apps.graph.entities import drop_orphans, lock_graph
from apps.graph.models import Edge, Entity, Merge
from apps.transfer import records
from apps.transfer.ids import Ids
from apps.transfer.lines import on_line


class GraphImport:
    def __init__(self, team_id: int) -> None:
        lock_graph(team_id, shared=False)
        self._team_id = team_id
        self._entities, self._merges = Ids(Entity, team_id), Ids(Merge, team_id)
        self._added: set[UUID] = set()
        merged = Entity.objects.filter(team_id=team_id).exclude(merged_into=None)
        self._merged_into: dict[UUID, UUID] = dict(merged.values_list("pk", "merged_into"))
        #: Entities that are merged into one which may come later in the file.
        self._unlinked: list[tuple[int, UUID, UUID]] = []
        self._joining_a_timeline: list[Edge] = []

    def add_entity(self, number: int, record: records.Entity) -> bool:
        pk, is_known = self._entities.look_up([record.id])[record.id]
        namesakes = Entity.objects.filter(
            team_id=self._team_id, end_user=record.end_user, stated_type=record.stated_type
        )
        if not is_known and (namesake := namesakes.filter(keys__0=record.keys[0]).first()):
            pk, is_known = namesake.pk, True
        self._entities.place(record.id, pk)
        if not is_known:
            Entity.objects.create(id=pk, team_id=self._team_id, **record.model_dump(exclude={"id", "merged_into_id"}))
            self._added.add(pk)
            if record.merged_into_id:
                self._unlinked.append((number, pk, record.merged_into_id))
        return not is_known

    def add_merge(self, record: records.Merge) -> bool:
        pk, is_known = self._merges.look_up([record.id])[record.id]
        if not is_known:
            pair = {
                "absorbed_id": self._entities[record.absorbed_id],
                "survivor_id": self._entities[record.survivor_id],
            }
            Merge.objects.create(**dict(record) | pair | {"id": pk, "team_id": self._team_id})
        return not is_known

    def link_merged(self) -> None:
        while self._unlinked:
            number, pk, into = self._unlinked.pop()
            with on_line(number):
                if self._survivor_of(self._entities[into]) == pk:
                    raise Invalid("The entity is merged into itself.")
                self._merged_into[pk] = self._entities[into]
            Entity.objects.filter(pk=pk).update(merged_into=self._merged_into[pk])

    def edge_of(self, memory_id: UUID, record: records.Edge) -> Edge:
        source, target = self._entities[record.named_source_id], self._entities[record.named_target_id]
        edge = Edge(
            **dict(record) | {"named_source_id": source, "named_target_id": target},
            memory_id=memory_id,
            source_id=self._survivor_of(source),
            target_id=self._survivor_of(target),
        )
        if edge.source_id not in self._added:
            self._joining_a_timeline.append(edge)
        return edge

    def finish(self) -> None:
        self.link_merged()
        timelines.settle(self._joining_a_timeline)
        drop_orphans(self._added)

    def _survivor_of(self, pk: UUID) -> UUID:
        while pk in self._merged_into:
            pk = self._merged_into[pk]
        return pk
