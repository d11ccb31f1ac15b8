"""How runs and their properties are named in every view of a study."""

from collections.abc import Mapping

from forensics.report.changes import VERDICT_NAMES
from forensics.study.run import RetrievalPath, Run, RunVerdict

NOT_RECORDED = "not recorded"
# Gravest first.
RUN_VERDICTS: Mapping[RunVerdict, str] = {
    **dict(VERDICT_NAMES.items()),
    "no_screenshots": "No screenshots",
    "no_transcript": "No transcript",
}
PATHS: Mapping[RetrievalPath | None, str] = {
    "web_only": "web only",
    "web_then_shell": "web, then shell",
    "shell_then_web": "shell, then web",
    "shell_only": "shell only",
    "no_fetch": "no fetch",
    None: NOT_RECORDED,
}


def verdict_of(run: Run) -> str:
    return RUN_VERDICTS[run.verdict] + ", reviewed" * run.is_reviewed
