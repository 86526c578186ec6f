"""What keeping recalls costs, how well they tell an unanswered task, and the Insights page over a million of them."""

import secrets
import statistics
import time
from collections.abc import Sequence

from benchmarks.bench import Bench, Report, in_turns, milliseconds, p50
from benchmarks.context import Team
from benchmarks.datasets import Row
from benchmarks.pages import logged_in

_RECALLS = 1_000_000
_MOST_QUERIES = 150
_ORDERS = 5
_ASK = "query($input: ContextInput!) { memoryContext(input: $input) { text recallId } }"
_SIZE = "SELECT pg_total_relation_size('insights_recall')"
_COPY = """
    INSERT INTO insights_recall SELECT made.*
    FROM generate_series(1, %s) copy, insights_recall recall, jsonb_populate_record(recall, jsonb_build_object(
        'id', uuidv7(), 'created_at', now() - random() * interval '29 days', 'agent_id', 'agent ' || copy %% 20,
        'run_id', 'run ' || copy || recall.id, 'helped', CASE WHEN copy %% 10 = 0 THEN random() < 0.8 END
    )) made
    WHERE recall.team_id = %s
"""


def keeping_recalls(bench: Bench) -> Report:
    """One team for each set, asked in turns with its policy on and off."""
    from apps.core.database import execute, fetch
    from apps.insights.models import Recall
    from apps.teams.models import Policy

    figures = {}
    for name, [scope, *_] in bench.all_sets.items():
        team, queries = Team(bench.new_team(), scope), scope.queries[:_MOST_QUERIES]
        bench.wait_until_tuned()
        execute("TRUNCATE insights_recall")
        empty = fetch(_SIZE)[0][0]
        ids = [team.ask(query, _ASK)["recallId"] for query in queries]
        recalls = {str(pk): recall for pk, recall in Recall.objects.in_bulk(ids).items()}
        policy = Policy.objects.filter(team_id=recalls[ids[0]].team_id)

        times: dict[int, list[float]] = {0: [], 30: []}
        for start in 3 * list(range(0, len(queries), 5)):
            for days in sorted(times, reverse=start % 2 == 1):
                policy.update(recall_days=days)
                times[days] += _times_of(team, queries[start : start + 5])
        policy.update(recall_days=30)
        said = [(bool(query["relevant"]), recalls[id].is_unanswered) for query, id in zip(queries, ids, strict=True)]
        figures[name] = {
            "time with recalls against without": round(statistics.median(times[30]) / statistics.median(times[0]), 2),
            "bytes each, with indexes": (fetch(_SIZE)[0][0] - empty) // Recall.objects.count(),
            "unanswered, of those with no answer": _share([flag for has_answer, flag in said if not has_answer]),
            "unanswered, of those with one": _share([flag for has_answer, flag in said if has_answer]),
        }
    return figures


def over_a_million(bench: Bench) -> Report:
    """A team's real recalls, copied over a month. The first page after that is served from a worker's report."""
    from apps.browser.addresses import link
    from apps.core.database import execute
    from apps.insights.models import WAITS_FOR_A_GROUP, Recall
    from apps.insights.models import Report as StoredReport
    from apps.insights.reports import Period, take_report
    from apps.teams.members import TeamReference, operator_of

    size = bench.large // 10
    api, operator = bench.team_of(size), operator_of(TeamReference(team=str(size)))
    recalls = Recall.objects.filter(team_id=operator.team_id)
    if not recalls.exists():
        others = [query["text"] for scope in bench.documents for query in scope.queries]
        for task in [*bench.questions[:400], *others[:100]]:
            api(_ASK, input={"task": task})
        while recalls.filter(WAITS_FOR_A_GROUP).exists():
            time.sleep(1)
    wanted = bench.size(_RECALLS, 5000)
    if recalls.count() < wanted // 2:
        execute("SET statement_timeout = 0")
        execute(_COPY, [wanted // recalls.count(), operator.team_id])
        execute("VACUUM ANALYZE insights_recall")
    started = time.perf_counter()
    take_report(operator, Period())
    seconds = round(time.perf_counter() - started)
    for days in (1, 7, 90):  # So that no worker is taking these while the pages are timed.
        report = StoredReport.objects.get(team_id=operator.team_id, days=30)
        report.pk, report.days = None, days
        StoredReport.objects.bulk_create([report], ignore_conflicts=True)

    memory = recalls.exclude(told_ids=[])[0].told_ids[0]
    addresses = {
        "insights": link("insights"),
        "recalls": link("recalls"),
        "recalls, no help": link("recalls", helped="false"),
        "recalls of a memory": link("recalls", memory_id=memory),
    }
    with logged_in(bench, size) as browser:
        calls = {name: lambda _, at=address: browser.get(at).raise_for_status() for name, address in addresses.items()}
        times = in_turns({"search": api.search, **calls}, bench.questions[:50], block=10)
    ratios = {name: f"{p50(each)} ms, ratio {p50(each) / p50(times['search']):.2f}" for name, each in times.items()}
    return {"recalls kept": recalls.count(), "seconds to take the report": seconds, **ratios}


def grouping(bench: Bench) -> Report:
    """The questions are asked of an empty team, in several orders."""
    from apps.teams.members import TeamReference, operator_of
    from tests.support.insights import QUESTIONS, largest_groups

    figures = {}
    for file in sorted(QUESTIONS.glob("*.txt")):
        teams = [
            operator_of(TeamReference(team=secrets.token_hex(4)), create=True) for _ in range(bench.size(_ORDERS, 1))
        ]
        runs = [largest_groups(team, file.name, seed, batch=1 + 6 * seed) for seed, team in enumerate(teams)]
        commonest = [[subjects.most_common(1)[0] for subjects in run] for run in runs]
        figures[file.stem] = {
            "subjects among the ten largest groups": [len({label for label, _ in run} - {None}) for run in commonest],
            "of their 60 questions, in those": [sum(count for _, count in run) for run in commonest],
            "other questions in those": [
                sum(map(sum, (each.values() for each in run))) - sum(count for _, count in best)
                for run, best in zip(runs, commonest, strict=True)
            ],
        }
    return figures


def _times_of(team: Team, queries: Sequence[Row]) -> list[float]:
    return [milliseconds(team.ask, query, _ASK) for query in queries]


def _share(flags: Sequence[bool]) -> str:
    return f"{sum(flags)} of {len(flags)}"
