"""The terminal view of an audit. The totals and the report's place come last, where they stay in sight."""

from collections import Counter

from rich.console import Console
from rich.text import Text

from forensics.documents.audit import AuditResult
from forensics.plurals import counted
from forensics.report.run_names import RUN_VERDICTS, gravity, titles_of, verdict_of
from forensics.report.terminal.parts import one_line
from forensics.report.terminal.review import show_standing
from forensics.report.terminal.study import show_passed_over
from forensics.study.names import FLAG_NAMES
from forensics.study.run import Run

_EDITS_LISTED = 3


def show(console: Console, result: AuditResult) -> None:
    show_passed_over(console, result)
    titled = zip(result.all_runs, titles_of(result.all_runs), strict=True)
    for run, title in sorted(titled, key=lambda pair: gravity(pair[0])):
        if run.needs_attention:
            _show_run(console, run, title)
    flagged = Counter(kind for run in result.all_runs for kind in run.flag_kinds)
    for kind in filter(flagged.get, FLAG_NAMES):
        words = f"{FLAG_NAMES[kind]} ({counted(flagged[kind], 'run')})"
        console.print(Text.assemble(("Flag: ", "yellow"), words))
    verdicts = Counter(run.verdict for run in result.all_runs)
    totals = [f"{verdicts[key]} {name.lower()}" for key, name in RUN_VERDICTS.items() if verdicts[key]]
    summary = counted(len(result.all_runs), "run") + (f": {', '.join(totals)}." if totals else ".")
    unpaired = f" {counted(len(result.unpaired), 'screenshot')} unpaired." if result.unpaired else ""
    console.print(Text(summary + unpaired, "bold"), soft_wrap=True)
    show_standing(console, result.review)
    if result.report:
        console.print(one_line(f"Report: {result.report}"), soft_wrap=True)


def _show_run(console: Console, run: Run, title: str) -> None:
    colour = "bold red" if run.verdict == "edited" else "bold yellow"
    heading = Text.assemble((f"{verdict_of(run)}: ", colour), one_line(title, "bold"))
    edits = [change for change in run.changes if change.verdict == "edited"]
    details = [
        " ".join(filter(None, (edit.before and f"[-{edit.before}-]", edit.after and f"{{+{edit.after}+}}")))
        for edit in edits[:_EDITS_LISTED]
    ]
    details += [f"and {len(edits) - _EDITS_LISTED} more"] * (len(edits) > _EDITS_LISTED)
    unclear = sum(change.verdict == "inconclusive" for change in run.changes)
    details += [f"{counted(unclear, 'place')} unclear."] * bool(unclear)
    details += run.comparison.reasons if run.comparison and not run.comparison.decision else ()
    details += [anomaly.message for anomaly in run.anomalies]
    console.print(heading)
    for line in (one_line(run.path, "dim"), *map(one_line, details)):
        console.print(Text("   ") + line, soft_wrap=True)
    console.print()
