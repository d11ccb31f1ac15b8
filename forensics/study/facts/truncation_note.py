"""The `truncation_note` cell: a run's cuts in a few words, with claims worded as claims."""

import re

from forensics.model.finding import Finding

CLAIM = "agent says "
_PART = (
    r"(the )?web view stopped at L\d+( of \d+ lines)?"
    r"|(\w+ output|a chunk) (lost (at least )?\d+( of \d+)?( \w+)?|was cut, by an amount that is not stated)"
    r"|there was a cache miss"
    r"|(the )?web view reached its last line, L\d+, but (agent says )?the text (is cut|breaks off) there"
)
_GENERATED = re.compile(rf"(?:(?:{CLAIM})?(?:{_PART})(?:; |$))+")


def truncation_note(
    stop: Finding | None, total: int | None, cut: Finding | None, tool: str, miss: Finding | None
) -> str | None:
    """`stop` is a cutpoint, or a cut in the last line.

    `cut` is the largest amount removed, and `tool` says whose output lost it, such as "shell".
    """
    parts = [_of_view(stop, total) if stop else "", _of_output(cut, tool) if cut else ""]
    # The `cache_miss` column has no basis beside it, so a mere claim is owned up to here.
    if miss and miss.basis == "claimed":
        parts.append(f"{CLAIM}there was a cache miss")
    return "; ".join(filter(None, parts)) or None


def is_generated_note(note: str) -> bool:
    return bool(_GENERATED.fullmatch(note))


def claims_in_note(note: str | None) -> str:
    """The parts that are only the agent's word."""
    return "; ".join(part for part in (note or "").split("; ") if CLAIM in part)


def split_by_basis(note: str | None) -> tuple[list[str], list[str]]:
    """What the record shows, and what the agent says, each in clauses that can stand alone."""
    observed, claimed = [], []
    for part in note.split("; ") if note else ():
        seen, _, said = part.partition(CLAIM)
        observed += [seen.removesuffix(", but ")] if seen else []
        claimed += (
            [said.replace("cut there", "cut in the view's last line") if seen else said] if said else []
        )
    return observed, claimed


def _of_view(stop: Finding, total: int | None) -> str:
    if stop.kind == "cutpoint":
        opening = f"{CLAIM}the web view" if stop.basis == "claimed" else "web view"
        return f"{opening} stopped at L{stop.value}" + (f" of {total} lines" if total else "")
    view = f"web view reached its last line, L{stop.details['last']}, but"
    if stop.basis == "observed":
        return f"{view} the text breaks off there"
    if stop.details["view_seen"]:
        return f"{view} {CLAIM}the text is cut there"
    return f"{CLAIM}the {view} the text is cut there"


def _of_output(cut: Finding, tool: str) -> str:
    subject = "a chunk" if cut.details.get("layer") == "chunk" else f"{tool} output"
    opening = CLAIM if cut.basis == "claimed" else ""
    if cut.value is None:
        return f"{opening}{subject} was cut, by an amount that is not stated"
    bound = "at least " if cut.details.get("lower_bound") else ""
    whole = f" of {cut.details['original']}" if {"at_offset", "original"} <= cut.details.keys() else ""
    return f"{opening}{subject} lost {bound}{cut.value}{whole} {cut.details.get('unit', '')}".rstrip()
