"""How many made-up secrets are missed, how many innocent texts are changed, and whether any input is slow to scan."""

import random

from benchmarks.bench import Bench, Report, milliseconds
from tests.support.made_up_secrets import PASTED, leaks, make_up

_TRIES = 400
_CHARACTERS = 100_000
_PROSE = "Refunds take five days, unless the order was placed by phone. "
_AWKWARD = ["=eyJ", "eyJ-", "sk-", "token=", "password:'", "://a:", "a://b:c@", "ghp_", "BEGIN PRIVATE KEY", "bearer "]


def misses_and_false_alarms(bench: Bench) -> Report:
    from apps.teams.credentials import holds_secret, redacted

    chance = random.Random()
    made_up = [make_up(template, chance) for template in PASTED for _ in range(bench.size(_TRIES, 1))]
    missed = sum(bool(leaks(secrets, redacted(text))) for text, secrets, _ in made_up)
    changed = {}
    for name, scopes in bench.all_sets.items():
        texts = [row["text"] for scope in scopes for row in [*scope.memories, *scope.documents]]
        changed[name] = f"{sum(map(holds_secret, texts))} of {len(texts):,}"

    usual = bench.size(_CHARACTERS, 1000)

    def time_of(piece: str, characters: int = usual) -> float:
        return min(milliseconds(lambda: redacted(piece * (characters // len(piece)))) for _ in range(3))

    return {
        "missed": f"{missed} of {len(made_up):,}",
        "texts that are taken to hold one": changed,
        "time against prose": {piece: round(time_of(piece) / time_of(_PROSE), 1) for piece in _AWKWARD},
        "time for ten times the text": {
            piece: round(time_of(piece, 10 * usual) / time_of(piece), 1) for piece in _AWKWARD
        },
    }
