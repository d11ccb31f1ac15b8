"""Puts together all that one run's records say."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from forensics.model.conversation import Conversation
from forensics.model.finding import Finding
from forensics.study.facts import flags
from forensics.study.facts.activity import actions_of
from forensics.study.facts.content import running_digests
from forensics.study.facts.identity import identify
from forensics.study.facts.last_line import is_at_the_end, last_line_cut
from forensics.study.facts.observed import facts_of, first_cutpoint, path_that_delivered
from forensics.study.facts.timeline import timeline
from forensics.study.pairing.clock import local_span
from forensics.study.run import Quote, Run
from forensics.study.self_report.parsing import chunks_said, read_report
from forensics.transcripts.turns import turn_state

_CUTS = ("cutpoint", "truncation")
_WORTH_TAKING_FROM_THE_SCREEN = frozenset({*_CUTS, "total_lines", "cache_miss"})


@dataclass(frozen=True, slots=True)
class Described:
    run: Run
    # The files that it wrote, to be held against other runs'.
    artifacts: dict[str, Quote]


def describe(
    run: Run,
    conversation: Conversation,
    findings: Sequence[Finding],
    on_screen: Sequence[Finding] = (),
    model_labels: Sequence[str | None] = (),
) -> Described:
    """`run` with its content filled in. `on_screen` are its screenshots' findings, if it has both records."""
    record, conversation = conversation, _standing(conversation)
    all_findings, findings = findings, _of_standing_turns(findings, record)
    logged = {(finding.kind, finding.value) for finding in findings}
    shown = [finding for finding in on_screen if (finding.kind, finding.value) not in logged]
    cuts = tuple(f for f in (*findings, *shown) if f.kind in _CUTS and not is_at_the_end(f, findings))
    findings = _firm(findings)
    # The screen fills only what the transcript wholly lacks, so that no row mixes two versions of a fact.
    lacking = _WORTH_TAKING_FROM_THE_SCREEN - {finding.kind for finding in findings}
    combined = [*findings, *(finding for finding in _firm(shown) if finding.kind in lacking)]
    actions = actions_of(conversation)
    reading = read_report(conversation, findings, path_that_delivered(conversation, actions, findings))
    report = reading.report if reading else None
    if report and report.file:
        # The lines that a raw track counts are its file's, and no web view's.
        combined = [
            f
            for f in combined
            if (f.kind, f.basis) != ("total_lines", "claimed") or f.value != report.file.lines
        ]
    end_cut = None if first_cutpoint(combined) else last_line_cut(conversation, combined, report)
    facts = facts_of(conversation, actions, combined, end_cut, chunks_said(conversation))
    timers = _firm(on_screen) if run.transcript else findings
    facts = replace(facts, chat_timer_seconds=_chat_timer(timers, conversation))
    span = local_span(conversation.path, conversation.session) if run.transcript else None
    # A turn that was rolled back has still left its files behind.
    all_actions = actions if record is conversation else actions_of(record)
    raised = list(flags.contamination(record, all_actions))
    if reading:
        raised[:0] = flags.contradictions(conversation, all_actions, facts, first_cutpoint(findings), reading)
    described = replace(
        run,
        identity=identify(conversation, model_labels),
        anomalies=conversation.anomalies,
        facts=facts,
        report=report,
        cuts=(*cuts, end_cut) if end_cut else cuts,
        flags=tuple(raised),
        timeline=timeline(record, _firm(all_findings)),
        local_start=span[0] if span and conversation.session.started else None,
        digests=running_digests(record) if run.transcript else b"",
        folder=conversation.session.cwd,
        is_unfinished=bool(run.transcript) and turn_state(record) == "running",
    )
    return Described(described, flags.artifacts(all_actions, conversation.session.cwd))


def in_study_order(described: Sequence[Described]) -> list[Run]:
    """Oldest first, which also tells which of two runs that wrote one file came later."""
    dated = [(each.run.identity.started, each) for each in described if each.run.identity.started]
    ordered = [each for _, each in sorted(dated, key=lambda pair: pair[0].timestamp())]
    reuses = flags.reused_paths([each.artifacts for each in ordered])
    runs = [
        replace(each.run, flags=each.run.flags + more) for each, more in zip(ordered, reuses, strict=True)
    ]
    return runs + [each.run for each in described if not each.run.identity.started]


def _chat_timer(shown: Sequence[Finding], conversation: Conversation) -> int | None:
    """The earliest reading, since the app later moves its timer. Of several turns, each must be shown."""
    timers = [
        f.value for f in shown if f.kind == "timer" and f.basis == "observed" and isinstance(f.value, int)
    ]
    turns = sum(event.kind == "prompt" for event in conversation.events)
    if turns <= 1:
        return next(iter(timers), None)
    return sum(timers) if len(timers) == turns else None


def _standing(conversation: Conversation) -> Conversation:
    """Without the turns that were rolled back or rewound, which are no part of the run."""
    kept = {event.turn for event in conversation.events if not event.withdrawn}
    withdrawn = {event.turn for event in conversation.events if event.withdrawn}
    if not withdrawn:
        return conversation
    standing = conversation.without_turns(withdrawn - kept)
    return replace(standing, events=tuple(event for event in standing.events if not event.withdrawn))


def _of_standing_turns(findings: Sequence[Finding], record: Conversation) -> list[Finding]:
    gone = {event.source for event in record.events if event.withdrawn}
    return [f for f in findings if not f.details.get("withdrawn") and f.source not in gone]


def _firm(findings: Sequence[Finding]) -> list[Finding]:
    """Without those that OCR doubted, and those of turns that were rolled back."""
    return [f for f in findings if not (f.details.get("doubtful") or f.details.get("withdrawn"))]
