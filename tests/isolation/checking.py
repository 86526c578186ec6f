"""To another team or another tag scope, a team's data might as well not exist."""

import json
import re

from django.db import transaction

from apps.core.actor import Role
from tests.isolation.rows import all_rows
from tests.isolation.world import MARKER, build_world
from tests.support.cast import cast_member, embed_all, remember

#: What differs between any two runs, and scores, which rest on the whole team's word frequencies.
INCIDENTAL = re.compile(r'[0-9a-f-]{36}|\d{4}-\d\d-\d\dT[^"]+|"(end)?[cC]ursor": "[^"]+"|-?\d+\.\d+(e-\d+)?')


def check_isolation(send, admin, outsider, *, crosses_scopes=False, shares_entities=False):
    """`send(actor, world)` makes one request and gives its reply."""
    intruders = [outsider, cast_member("acme", Role.ADMIN, tags=["brand-a"])]
    for intruder in intruders:
        remember(intruder, "Our own launch plan", kind="message", thread="chat")
    embed_all()

    def attempt(actor):
        """The reply and the rows afterwards. The database is then as it was."""
        with transaction.atomic():
            reply, rows = json.dumps(send(actor, world)), all_rows()
            transaction.set_rollback(True)
        return INCIDENTAL.sub("", reply), rows

    with transaction.atomic():
        without_world = all_rows()
        world = build_world(admin)
        rows_of_world = all_rows() - without_world
        attempts = [attempt(intruder) for intruder in intruders]
        owners_reply, owners_rows = attempt(admin)
        transaction.set_rollback(True)

    for intruder, (reply, rows) in zip(intruders, attempts, strict=True):
        assert MARKER not in reply
        if intruder is outsider or not crosses_scopes:
            assert reply == attempt(intruder)[0]
        # Scopes share an entity's row, which gains the names that any of them uses.
        is_shared = intruder is not outsider and shares_entities
        assert {table for table, _ in rows_of_world - rows} <= ({"graph_entity"} if is_shared else set())
    # The aim is true: for the owner, the same request does reach the world.
    assert '"code"' not in owners_reply
    assert owners_reply != attempt(admin)[0] or not rows_of_world <= owners_rows
