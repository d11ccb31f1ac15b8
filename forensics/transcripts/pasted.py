"""An export that was pasted into a note, where it gained an indent, quote marks or a fence."""

import re
from collections.abc import Sequence

from forensics.transcripts.fences import FENCE

_TITLE = re.compile(r"(?:#{1,6} .*)?\s*")


def unwrapped(lines: Sequence[str]) -> list[str] | None:
    """As many lines, without what the note added. None unless the note is only the export and a title."""
    filled = [at for at, line in enumerate(lines) if line.strip()]
    start = next((at for at in filled if not _TITLE.fullmatch(lines[at])), filled[-1])
    first, last = FENCE.fullmatch(lines[start]), FENCE.fullmatch(lines[filled[-1]])
    if first and last and start < filled[-1]:
        inner = [""] * (start + 1) + list(lines[start + 1 : filled[-1]]) + [""] * (len(lines) - filled[-1])
        return _without_margin(inner) or inner
    return _without_margin(lines)


def _without_margin(lines: Sequence[str]) -> list[str] | None:
    """A selection often begins after its first line's indent, and a title has none."""
    filled = [line for line in lines if line.strip(" \t>")]
    leads = {line[: len(line) - len(line.lstrip(" \t>"))] for line in filled[1:] if line[0] != "#"}
    margin = min(leads, key=len, default="")
    if not margin or not all(lead.startswith(margin) for lead in leads):
        return None
    return [line.removeprefix(margin) if line.rstrip() != margin.rstrip() else "" for line in lines]
