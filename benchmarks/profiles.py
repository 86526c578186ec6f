"""End users' profiles: what one costs a context, and how well a real language model keeps one."""

from collections.abc import Iterator
from typing import TYPE_CHECKING
from uuid import UUID

from benchmarks.bench import Bench, Report, in_turns, p50
from benchmarks.context import TEXT_ALONE, Team
from benchmarks.datasets import Row, Scope
from benchmarks.prompts import needs_a_model

if TYPE_CHECKING:  # Models can be imported only once Django is set up.
    from apps.core.actor import Actor
    from apps.memories.models import Memory
    from apps.teams.models import Policy


_FIELDS_TIMED = 20
_ROUNDS = 5
_SET = "mutation($input: ProfileValueInput!) { setProfile(input: $input) { id } }"
#: What a company that delivers meal kits might ask for.
_FIELDS = {
    "name": "What they want to be called",
    "box": "The size of their box, or how many people it feeds",
    "meals a week": "How many recipes they get each week",
    "delivery day": "The day of the week on which their box comes",
    "address": "Where their box is delivered",
    "safe place": "Where or with whom the box is left when they are out",
    "contact": "How to reach them",
    "payment": "The card or account that they pay with",
    "diet": "What they or their household do not eat, with any allergies",
    "needs": "Their health, disability, hours or kitchen, where it affects cooking or delivery",
}


def time_in_context(bench: Bench) -> Report:
    """Two teams hold the same customers. In one of them, each customer has a profile."""
    scope = _support_scope(bench)
    plain, with_profiles = Team(bench.new_team(), scope), Team(bench.new_team(), scope)
    for end_user in dict.fromkeys(row["end_user"] for row in scope.memories):
        with_profiles.api.end_user = end_user
        for number in range(_FIELDS_TIMED):
            with_profiles.api(_SET, input={"field": f"field {number}", "value": f"a few words, {number}"})
        with_profiles.api.wait_until_indexed(600)
    bench.wait_until_tuned()

    queries = [query for query in scope.queries if query.get("end_user")]
    calls = {
        "without": lambda query: plain.ask(query, TEXT_ALONE),
        "with": lambda query: with_profiles.ask(query, TEXT_ALONE),
    }
    times = {name: p50(each) for name, each in in_turns(calls, queries * _ROUNDS, block=5).items()}
    return {"p50 ms": times, "ratio": round(times["with"] / times["without"], 2)}


@needs_a_model
def kept_by_a_model(bench: Bench) -> Report:
    """Each customer's history goes through the profile's prompt. Read the profiles: the counts judge no value."""
    from apps.memories.keys.profiles import read_profile
    from apps.memories.reading import evidence_of
    from apps.teams.members import TeamReference, operator_of
    from apps.teams.policies import PolicyChange, change_policy

    scope, operator = _support_scope(bench), operator_of(TeamReference(team="profiles"), create=True)
    fields = [{"name": name, "description": description} for name, description in _FIELDS.items()]
    policy = change_policy(operator, PolicyChange(profile_fields=fields))
    ids: dict[UUID, str] = {}
    usable: list[bool] = []
    profiles, cited = {}, set()
    for end_user in dict.fromkeys(row["end_user"] for row in scope.memories):
        reader = operator.acting_for(end_user)
        messages = {_stored(reader, row): row["id"] for row in scope.memories if row["end_user"] == end_user}
        ids |= {message.pk: id for message, id in messages.items()}
        usable += _learn(reader, list(messages), policy)
        profiles[end_user] = {field.key: field.value for field in read_profile(reader)}
        cited |= {ids[message.pk] for field in read_profile(reader) for message in evidence_of(reader, field)}

    needed = [query for query in scope.queries if not set(query["relevant"]).isdisjoint(ids.values())]
    return {
        "usable": f"{sum(usable)} of {len(usable)}",
        "fields set": sum(map(len, profiles.values())),
        "facts needed": len(needed),
        "a field cites the message with the fact": sum(not cited.isdisjoint(query["relevant"]) for query in needed),
        "profiles": profiles,
    }


def _stored(writer: "Actor", row: Row) -> "Memory":
    from apps.memories.conversations import NewMessage, add_message

    return add_message(writer, NewMessage(role=row["author"], content=row["text"], occurred_at=row["occurred_at"]))


def _learn(writer: "Actor", unread: list["Memory"], policy: "Policy") -> Iterator[bool]:
    """For each window of the messages, whether the model's answer was usable."""
    from apps.learning.profiles import apply_update, updates_in
    from apps.learning.transcripts import first_window
    from apps.providers.language import LanguageModelFailed

    while window := first_window(unread):
        unread = unread[len(window) :]
        try:
            for update in updates_in(window, writer, policy):
                apply_update(writer, update)
            yield True
        except LanguageModelFailed:
            yield False


def _support_scope(bench: Bench) -> Scope:
    scopes = [scope for scopes in bench.all_sets.values() for scope in scopes]
    return next(scope for scope in scopes if scope.memories and all("end_user" in row for row in scope.memories))
