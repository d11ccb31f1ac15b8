"""The `truncation_note` cell: a run's cuts in a few words, with claims worded as claims."""

import re

from forensics.model.finding import Finding
from forensics.study.facts.last_line import LastLineCut

_CLAIM = "agent says "
_PART = (
    r"(the )?web view stopped at L\d+( of \d+ lines)?"
    r"|(\w+ output|a chunk) lost (at least )?\d+( of \d+)?( \w+)?"
    r"|there was a cache miss"
    r"|(the )?web view reached its last line, L\d+, but (agent says )?the text is cut there"
)
_GENERATED = re.compile(rf"(?:(?:{_CLAIM})?(?:{_PART})(?:; |$))+")


def truncation_note(
    cutpoint: Finding | LastLineCut | None,
    total: int | None,
    cut: Finding | None,
    tool: str,
    miss: Finding | None,
) -> str | None:
    """`cut` is the largest amount removed, and `tool` says whose output lost it, such as "shell"."""
    parts = []
    if isinstance(cutpoint, LastLineCut):
        view = f"web view reached its last line, L{cutpoint.line}, but"
        is_seen = cutpoint.basis == "observed"
        parts.append(
            f"{view} {_CLAIM}the text is cut there"
            if is_seen
            else f"{_CLAIM}the {view} the text is cut there"
        )
    elif cutpoint:
        opening = f"{_CLAIM}the web view" if cutpoint.basis == "claimed" else "web view"
        parts.append(f"{opening} stopped at L{cutpoint.value}" + (f" of {total} lines" if total else ""))
    if cut:
        subject = "a chunk" if cut.details.get("layer") == "chunk" else f"{tool} output"
        opening = _CLAIM if cut.basis == "claimed" else ""
        bound = "at least " if cut.details.get("lower_bound") else ""
        whole = f" of {cut.details['original']}" if {"at_offset", "original"} <= cut.details.keys() else ""
        parts.append(
            f"{opening}{subject} lost {bound}{cut.value}{whole} {cut.details.get('unit', '')}".rstrip()
        )
    # The `cache_miss` column has no basis beside it, so a mere claim is owned up to here.
    if miss and miss.basis == "claimed":
        parts.append(f"{_CLAIM}there was a cache miss")
    return "; ".join(parts) or None


def is_generated_note(note: str) -> bool:
    return bool(_GENERATED.fullmatch(note))
