"""What `extract` says of a record as a whole: its test, and what the agent reported."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from forensics.findings.shell import may_fetch
from forensics.model.conversation import Conversation, Event
from forensics.model.finding import Finding
from forensics.study.facts.identity import identify
from forensics.study.facts.last_line import is_at_the_end, last_line_cut
from forensics.study.run import Identity, SelfReport

# A longer chat without a Test ID is other work, and to search all its answers for a report would be slow.
_MOST_TURNS_UNNAMED = 3


@dataclass(frozen=True, slots=True)
class Overview:
    identity: Identity
    report: SelfReport | None
    # With a cut that is claimed in a view's last line on that view, and not as a cutpoint.
    findings: Sequence[Finding]


def overview(conversation: Conversation, findings: Sequence[Finding]) -> Overview:
    identity = identify(conversation, [conversation.session.model])
    may_report = identity.test_id or len(conversation.turns) <= _MOST_TURNS_UNNAMED
    report = _report(conversation, findings) if may_report else None
    cut = last_line_cut(conversation, findings, report)
    if cut and cut.details["view_seen"]:
        findings = [_marked(each, cut) for each in findings if not is_at_the_end(each, findings)]
    return Overview(identity, report, findings)


def _report(conversation: Conversation, findings: Sequence[Finding]) -> SelfReport | None:
    # These compile many patterns as they are imported.
    from forensics.study.self_report.parsing import read_report

    if not read_report(conversation, (), None):
        return None
    from forensics.study.facts.activity import actions_of
    from forensics.study.facts.observed import path_that_delivered

    fetching = replace(conversation, events=tuple(filter(_may_bear_on_a_fetch, conversation.events)))
    path = path_that_delivered(conversation, actions_of(fetching), findings)
    reading = read_report(conversation, findings, path)
    return reading.report if reading else None


def _may_bear_on_a_fetch(event: Event) -> bool:
    """To parse every command of a long log would slow `extract` down."""
    return not event.calls or any(not call.command or may_fetch(call.command) for call in event.calls)


def _marked(finding: Finding, cut: Finding) -> Finding:
    is_its_view = finding.kind in ("web_view", "page_coverage") and cut.basis == "claimed"
    if is_its_view and finding.details.get("last") == cut.details["last"]:
        return replace(finding, details={**finding.details, "claimed_cut": True})
    return finding
