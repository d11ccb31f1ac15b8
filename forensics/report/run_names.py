"""How runs and their properties are named and ordered in every view of a study."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from forensics.report.changes import VERDICT_NAMES
from forensics.study.facts.surfaces import app_named_in, platform_name
from forensics.study.run import RetrievalPath, Run, RunVerdict

NOT_RECORDED = "not recorded"
REACHED_THE_END = "reached the end"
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


def gravity(run: Run) -> int:
    return list(RUN_VERDICTS).index(run.verdict)


def platform_of(run: Run) -> str | None:
    app = run.identity.app
    return platform_name(app_named_in(app), run.identity.surface) or (app and app.replace("_", " "))


def start_of(run: Run) -> str | None:
    return run.began.strftime("%Y-%m-%d %H:%M %Z").strip() if run.began else None


def rerun_endings(runs: Sequence[Run]) -> list[str]:
    """For each run, what must follow its title to tell it from its re-runs: its date, or else its file."""
    counts = Counter(run.title for run in runs)
    return [f", {start_of(run) or PurePath(run.path).name}" * (counts[run.title] > 1) for run in runs]


def titles_of(runs: Sequence[Run]) -> list[str]:
    return [run.title + ending for run, ending in zip(runs, rerun_endings(runs), strict=True)]
