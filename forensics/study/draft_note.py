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
    clocks = {"the chat's timer": facts.chat_timer_seconds, "the log": facts.duration_seconds}
    if times := [
        f"{_duration(seconds)} by {clock}" for clock, seconds in clocks.items() if seconds is not None
    ]:
        yield f"Took {', and '.join(times)}"
    if facts.context_tokens and facts.context_window:
        yield f"Used {facts.context_tokens / facts.context_window:.0%} of the context window"
    if facts.fetch_failures:
        retry = {True: "; retried", False: "; not retried", None: ""}[facts.fetch_retried]
        to = f" to {facts.redirect_target}" if facts.redirect_target else ""
        classes = (name + to * (name == "redirect") for name in facts.fetch_failures)
        yield f"Failed fetches: {', '.join(classes)}{retry}"
    for words, names in (("Considered and dropped", facts.tools_dropped), ("Loaded the skill", facts.skills)):
        yield from [f"{words} {', '.join(names)}"] if names else []
    yield from ["Cited its memory"] if facts.memory_cited else []
    flags = [FLAG_NAMES[kind].lower() for kind in run.flag_kinds]
    if flags := ["screenshots and transcript differ"] * (run.verdict == "edited") + flags:
        yield f"Flags: {'; '.join(flags)}"


def _duration(seconds: float) -> str:
    minutes, tenths = divmod(round(10 * seconds), 600)
    return f"{f'{minutes}m ' if minutes else ''}{tenths / 10:g}s"


def _ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"
