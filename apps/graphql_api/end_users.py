import strawberry
from strawberry import ID

from apps.core.end_users import EndUserReference
from apps.end_users.erasing import erase_end_user
from apps.graphql_api.common import DeleteResult, counts
from apps.graphql_api.support import Info, field


@strawberry.type
class Mutation:
    @field(
        "Erase all that is held about one end user, for good, and say how many memories went."
        " For curators, or agents acting for them; never a token limited to tags."
    )
    def erase_end_user(self, info: Info, id: ID) -> DeleteResult:
        erased = erase_end_user(info.context.actor, EndUserReference(id=id))
        return DeleteResult(deleted=erased["memories"], by_sort=counts(erased))
