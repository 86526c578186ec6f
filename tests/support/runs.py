from apps.runs.inputs import RunReport
from apps.runs.processing import process_due_runs
from apps.runs.reporting import find_run, report_run


def report(actor, run_id="run-1", status="succeeded", title="Daily check", **fields):
    """Report a run, and do the worker's part."""
    run = RunReport(run_id=run_id, status=status, title=title, **fields)
    report_run(actor, run)
    process_due_runs()
    return find_run(actor, run)
