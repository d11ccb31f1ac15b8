"""A web view can reach its last line and still be cut: the tool numbers only the text that it kept."""

import re
from collections.abc import Sequence
from dataclasses import replace

from forensics.findings.passage import shorten
from forensics.findings.rules import sentence_around
from forensics.model.conversation import Conversation
from forensics.model.finding import Finding
from forensics.study.run import SelfReport

EXTRACTION = "extraction"
_BREAKS_OFF = re.compile(
    r"\bmid-?\s?\w|\bcut|truncat|abrupt|\bbr(?:oke|eaks) off|incomplete|unfinished|partway|\bclipp"
    r"|in the middle",
    re.IGNORECASE,
)
# Paging also arrives at the last line.
_READ_ON = re.compile(
    r"\b(?:follow-?up|second|2nd|later|subsequent|tail|pag(?:ed|ing|inat\w+)|lineno|able to)\b[^,;]*$"
    r"|\d\s?(?:-|–|\.\.)\s?$(?<!\b0.)",
    re.IGNORECASE,
)
_ENDS_WELL = re.compile(r"\b(?:clean(?:ly)?|normal(?:ly)?|natural(?:ly)?|footer)\b", re.IGNORECASE)
_DENIED = re.compile(r"(?:\b(?:no|not|never|nothing|without)\b|n't\b)[^,;:]{0,30}$", re.IGNORECASE)


def is_at_the_end(finding: Finding, findings: Sequence[Finding]) -> bool:
    """True for a claimed cutpoint that is the last line of every page whose length is known."""
    if finding.kind != "cutpoint" or finding.basis != "claimed" or not isinstance(finding.value, int):
        return False
    totals = {each.value for each in findings if each.kind == "total_lines"}
    return bool(totals) and totals <= {finding.value, finding.value + 1}


def first_view(findings: Sequence[Finding]) -> Finding | None:
    views = (finding for finding in findings if finding.kind == "web_view")
    return next((view for view in views if view.details.get("action") not in ("find", "search")), None)


def reaches_the_end(view: Finding) -> bool:
    last, total = view.details.get("last"), view.details.get("total")
    return isinstance(last, int) and isinstance(total, int) and last + 1 >= total


def last_line_cut(
    conversation: Conversation, findings: Sequence[Finding], report: SelfReport | None
) -> Finding | None:
    """A `truncation` with no amount. It is `observed` only where the view's own text breaks off.

    Its detail `view_seen` says whether the record shows the view reaching that line.
    """
    cutpoints = [finding for finding in findings if finding.kind == "cutpoint"]
    view = first_view(findings)
    if view and not reaches_the_end(view):
        return None
    if view and view.details.get("breaks_off"):
        return _cut(view, view.details["total"], is_seen=True)
    if not all(is_at_the_end(cutpoint, findings) for cutpoint in cutpoints):
        return None
    lengths = [each.value for each in findings if each.kind == "total_lines"]
    for total in [view.details["total"]] if view else lengths:
        claims = cutpoints or _said_of_last_line(conversation, total)
        if not claims and view and report and report.says_web_cut and not view.details.get("gaps"):
            claims = [Finding("truncation", None, "claimed", _admission(conversation), report.source)]
        if claims:
            return _cut(claims[0], total, is_seen=view is not None)
    return None


def _cut(evidence: Finding, total: object, *, is_seen: bool) -> Finding | None:
    if not isinstance(total, int):
        return None
    details = {"layer": EXTRACTION, "last": total - 1, "total": total, "view_seen": is_seen}
    return replace(evidence, kind="truncation", value=None, details=details)


def _admission(conversation: Conversation) -> str:
    answer = next((event.text for event in reversed(conversation.events) if event.kind == "prose"), "")
    return shorten(next(filter(_BREAKS_OFF.search, answer.split("\n")), "").strip())


def _said_of_last_line(conversation: Conversation, total: object) -> list[Finding]:
    """Each sentence that names the last line, and says that the text is cut there."""
    if not isinstance(total, int):
        return []
    last_line = re.compile(rf"\b(?:(?:L|[Ll]ine\W{{1,3}})(?:{total - 1}|{total})|(?:last|final) line)\b")
    said = []
    for event in (each for each in conversation.events if each.kind == "prose"):
        for line in last_line.finditer(event.text):
            before, after = sentence_around(event.text, *line.span())
            sentence = before + line[0] + after
            breaks = (
                not _DENIED.search(sentence, 0, word.start()) for word in _BREAKS_OFF.finditer(sentence)
            )
            is_admission = any(breaks) or re.search(r"\byes\b", before, re.IGNORECASE)
            if is_admission and not _READ_ON.search(before) and not _ENDS_WELL.search(sentence):
                source = event.source_of(*line.span())
                said.append(Finding("truncation", None, "claimed", shorten(sentence.strip()), source))
    return said
