"""To another team, tag scope or end user, the data might as well not exist."""

import json
import re

from django.db import transaction

from apps.core.actor import Role
from apps.teams.agents import ensure_agent
from tests.isolation.rows import all_rows
from tests.isolation.world import MARKER, build_holdings, build_world
from tests.support.cast import cast_member, embed_all, remember

#: What differs between any two runs, and scores, which rest on the whole team's word frequencies.
INCIDENTAL = re.compile(r'[0-9a-f-]{36}|\d{4}-\d\d-\d\dT[^"]+|"(end)?[cC]ursor": "[^"]+"|-?\d+\.\d+(e-\d+)?')


def check_isolation(send, admin, outsider, *, crosses_scopes=False, shares_entities=False):
    """`send(actor, world)` makes one request and gives its reply."""
    in_other_scope = cast_member("acme", Role.ADMIN, tags=["brand-a"])
    of_team = cast_member("acme", Role.AGENT)
    of_others = [cast_member("acme", Role.ADMIN, end_user_id="bob"), admin.acting_for("Ann"), of_team]
    for intruder in (outsider, in_other_scope, *of_others):
        remember(intruder, "Our own launch plan", kind="message", thread="chat")
    embed_all()

    with transaction.atomic():
        ensure_agent(admin, "keeper")  # An agent is the team's, whomever it serves.
        trial = _Trial(send, lambda: build_holdings(admin.acting_for("ann")), of_others)
        for intruder in of_others:
            trial.check(intruder)
        transaction.set_rollback(True)

    wary = cast_member("acme", Role.AGENT, reviewed_only=True)
    trial = _Trial(send, lambda: build_world(admin), [outsider, in_other_scope, wary, admin])
    # Semantic keys, and these two rules, are all that a curator vouches for.
    vouched_for = rf'launch of {MARKER} is in May|Never name {MARKER}|name\W+{MARKER}|"value": "{MARKER}"'
    assert MARKER not in re.sub(vouched_for, "", trial.outcomes[wary][0]).lower()
    trial.check(outsider)
    # Scopes share an entity's row, which gains the names that any of them uses.
    trial.check(in_other_scope, may_differ=crosses_scopes, may_change={"graph_entity"} if shares_entities else set())
    # The aim is true: for the owner, the same request does reach the world.
    owners_reply, changed = trial.outcomes[admin]
    assert '"code"' not in owners_reply
    assert changed or owners_reply != trial.attempt(admin)[0]


class _Trial:
    """Each actor's request while the world exists. The database is then as it was."""

    def __init__(self, send, build, actors):
        self.send = send
        with transaction.atomic():
            without_world = all_rows()
            self.world = build()
            self.rows_of_world = all_rows() - without_world
            self.outcomes = {actor: self.attempt(actor) for actor in actors}
            transaction.set_rollback(True)

    def attempt(self, actor):
        """The reply, and the tables in which it changed the world's rows."""
        with transaction.atomic():
            reply, rows = json.dumps(self.send(actor, self.world)), all_rows()
            transaction.set_rollback(True)
        return INCIDENTAL.sub("", reply), {table for table, _ in self.rows_of_world - rows}

    def check(self, intruder, may_differ=False, may_change=frozenset()):
        reply, changed = self.outcomes[intruder]
        assert MARKER not in reply
        assert may_differ or reply == self.attempt(intruder)[0]
        assert changed <= may_change
