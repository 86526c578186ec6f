"""Types that several parts of the schema share."""

from typing import Any, Generic, TypeVar

import strawberry
from strawberry import Parent

from apps.core.paging import Page
from apps.graphql_api.support import Info, field

Node = TypeVar("Node")


@strawberry.type(description="Where a page ends.")
class PageInfo:
    has_next_page: bool = field("Whether more follow.")
    end_cursor: str | None = field("Pass it as `after` for the next page.")


@strawberry.type(description="One item of a page.")
class Edge(Generic[Node]):
    cursor: str = field("Pass it as `after` for the items that follow this one.")
    node: Node = field("The item.")


@strawberry.type(description="One page of a list.")
class Connection(Generic[Node]):
    page: strawberry.Private[Page[Any]]

    @field("The items of this page.")
    def edges(self) -> list[Edge[Node]]:
        return [Edge(cursor=self.page.cursor(row), node=row) for row in self.page.rows]

    @field("Where this page ends.")
    def page_info(self) -> PageInfo:
        return PageInfo(has_next_page=self.page.has_next_page, end_cursor=self.page.end_cursor)

    @field("How many items match, on all pages.")
    def total_count(self) -> int:
        return self.page.total_count


@strawberry.type
class Tagged:
    @field("Its tags, in lower case. A caller limited to some tags sees only those.")
    @staticmethod
    def tags(row: Parent[Any], info: Info) -> list[str]:
        return info.context.actor.tags_of(row)


@strawberry.type(description="What a deletion removed.")
class DeleteResult:
    deleted: int = field("How many items are gone.")
    by_sort: list["Count"] = strawberry.field(
        default_factory=list, description="Where several sorts went, how many of each."
    )
    warning: str | None = strawberry.field(default=None, description="What is left that you may also want gone.")


@strawberry.type(description="How many items share a value.")
class Count:
    name: str = field("The value.")
    count: int = field("How many have it.")


def counts(by_name: dict[str, int]) -> list[Count]:
    return [Count(name=name, count=count) for name, count in by_name.items()]
