"""A web view can reach its last line and still be cut: the tool numbers only the text that it kept."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from forensics.model.conversation import Conversation
from forensics.model.finding import Basis, Finding
from forensics.study.run import SelfReport

_LAST_LINE = re.compile(r"\b(?:last|final) line\b[^.\n]{0,40}\b(?:mid-|cut|truncated)")


@dataclass(frozen=True, slots=True)
class LastLineCut:
    line: int
    # Of the view's reaching that line. That the text is cut there is always the agent's claim.
    basis: Basis


def is_at_the_end(finding: Finding, findings: Sequence[Finding]) -> bool:
    """True for a claimed cutpoint that is the last line of every page whose length is known."""
    if finding.kind != "cutpoint" or finding.basis != "claimed" or not isinstance(finding.value, int):
        return False
    totals = {each.value for each in findings if each.kind == "total_lines"}
    return bool(totals) and totals <= {finding.value, finding.value + 1}


def last_line_cut(
    conversation: Conversation, findings: Sequence[Finding], report: SelfReport | None
) -> LastLineCut | None:
    cutpoints = [finding for finding in findings if finding.kind == "cutpoint"]
    says_cut = bool(cutpoints) or (report is not None and report.says_web_cut)
    if not says_cut or not all(is_at_the_end(cutpoint, findings) for cutpoint in cutpoints):
        return None
    pages = [finding.details for finding in findings if finding.kind == "page_coverage"]
    for page in pages[:1]:
        last, total = page.get("last"), page.get("total")
        if isinstance(last, int) and last + 1 == total and (cutpoints or not page.get("gaps")):
            return LastLineCut(last, "observed")
    prose = "\n".join(event.text for event in conversation.events if event.kind == "prose")
    for total in (finding.value for finding in findings if finding.kind == "total_lines"):
        if isinstance(total, int) and (
            _LAST_LINE.search(prose)
            or re.search(rf"\b(?:L|[Ll]ine\W{{1,3}})(?:{total - 1}|{total})\b", prose)
        ):
            return LastLineCut(total - 1, "claimed")
    return None
