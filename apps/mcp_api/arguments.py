"""Arguments that several tools share."""

from typing import Annotated, Any

from apps.mcp_api.tool import about
from apps.memories.models import Tier

AnyTags = Annotated[list[str] | None, about("Keep to those with any of these tags.")]
NewTags = Annotated[list[str] | None, about("Tags decide which agents see it. The token's own by default.")]
NewTier = Annotated[str | None, about("Only curators may set it. Otherwise it is proposed for review.", Tier.values)]
AgentId = Annotated[str | None, about("The agent's name. Leave it out if the token is bound to one.")]
RunId = Annotated[str | None, about("The current run's id, by which this can be traced.")]
Cursor = Annotated[str | None, about("The next_cursor of the page before.")]
AsOf = Annotated[str | None, about("An ISO date or time, to see what was true then.")]
OccurredAfter = Annotated[str | None, about("An ISO date or time. Keep to what happened then or later.")]
OccurredBefore = Annotated[str | None, about("An ISO date or time. Keep to what happened earlier.")]
Fraction = Annotated[float | None, about("From 0 to 1.")]
SeenRevision = Annotated[int | None, about("The revision that you read. It is refused if that has changed.")]
AllTags = Annotated[list[str] | None, about("Keep to those with every one of these tags.")]
WithMetadata = Annotated[dict[str, Any] | None, about("Keep to those whose metadata contains this object.")]
