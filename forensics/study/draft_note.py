"""The facts with which a researcher's note on a run begins."""

from collections.abc import Iterator

from forensics.plurals import counted
from forensics.study.names import FLAG_NAMES
from forensics.study.run import Run


def draft_note(run: Run, ordinal: int) -> str:
    """`ordinal` is the run's place among the runs of its test, from 1."""
    opening = " ".join(filter(None, (f"{_ordinal(ordinal)} run", run.identity.model, run.identity.level)))
    return f"{opening}. {run_in_words(run)}".strip()


def run_in_words(run: Run) -> str:
    return " ".join(f"{sentence}." for sentence in _sentences(run))


def _sentences(run: Run) -> Iterator[str]:
    facts = run.facts
    counts = {"web call": facts.web_calls, "shell call": facts.shell_calls, "approval": facts.approvals}
    if known := [counted(count, noun) for noun, count in counts.items() if count is not None]:
        yield ", ".join(known)
    if facts.files_written:
        size = "" if facts.artifact_size_bytes is None else f" ({facts.artifact_size_bytes:,} bytes)"
        yield "Wrote " + ", ".join((facts.files_written[0] + size, *facts.files_written[1:]))
    if facts.duration_seconds is not None:
        minutes, seconds = divmod(int(facts.duration_seconds), 60)
        yield f"Took {f'{minutes}m ' if minutes else ''}{seconds}s by the log"
    if facts.context_tokens and facts.context_window:
        yield f"Used {facts.context_tokens / facts.context_window:.0%} of the context window"
    if facts.fetch_failures:
        retry = {True: "; retried", False: "; not retried", None: ""}[facts.fetch_retried]
        yield f"Failed fetches: {', '.join(facts.fetch_failures)}{retry}"
    flags = [FLAG_NAMES[kind].lower() for kind in run.flag_kinds]
    if flags := ["screenshots and transcript differ"] * (run.verdict == "edited") + flags:
        yield f"Flags: {'; '.join(flags)}"


def _ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"
