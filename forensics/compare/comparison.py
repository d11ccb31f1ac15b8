"""Compares two records of one run, from start to end."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

from forensics.compare import coverage, identity, recordings
from forensics.compare.align.hunks import Hunk
from forensics.compare.display import display_changes, second_copy
from forensics.compare.encodings import doubting_encodings
from forensics.compare.logs import log_changes
from forensics.compare.phrases import phrases_of
from forensics.compare.quoting import change_from
from forensics.compare.tokens.screenshots import pictured_side
from forensics.compare.tokens.token import SPEECH, Side
from forensics.compare.tokens.transcript import archived_side
from forensics.compare.verdict import hidden_figures_of, summary_of, verdict_of
from forensics.compare.view import View, aligned, judged
from forensics.compare.witnesses import Difference, differences_of
from forensics.findings import Rules
from forensics.labels import Labels
from forensics.model.change import Change, Comparison, Uncompared
from forensics.model.conversation import Conversation
from forensics.model.pixels import Inspector
from forensics.model.screen import NO_CONVERSATION, Screen
from forensics.model.source import Source
from forensics.normalise import loose

Record = Conversation | Sequence[Screen]

_CAPTURE_AGAIN = "Use the original capture, or zoom the app in and capture again."
_CHECK_PAIR = "Check that both are of the same run, and with ocr --overlay that the chat's pane was read."


def compare(before: Record, after: Record, inspector: Inspector, rules: Rules) -> Comparison:
    archive = next((record for record in (before, after) if isinstance(record, Conversation)), None)
    choices = [
        None if isinstance(record, Conversation) else recordings.frames_for(record, archive)
        for record in (before, after)
    ]
    before, after = (
        choice.screens if choice else record for choice, record in zip(choices, (before, after), strict=True)
    )
    comparison = _compare(before, after, inspector, rules)
    for choice in filter(None, choices):
        comparison = recordings.with_history(comparison, choice)
    verdict = verdict_of(comparison.changes, comparison.reasons)
    summary = summary_of(verdict, comparison.changes, _name(before), _name(after))
    return replace(comparison, verdict=verdict, summary=summary + hidden_figures_of(comparison.not_compared))


def _compare(before: Record, after: Record, inspector: Inspector, rules: Rules) -> Comparison:
    anomalies = [
        each for record in (before, after) if isinstance(record, Conversation) for each in record.anomalies
    ]
    # The code below expects screenshots as `before`, so swap the records if they came second.
    is_reversed = isinstance(before, Conversation) and not isinstance(after, Conversation)
    before, after = (after, before) if is_reversed else (before, after)
    unusable = list(_unusable(before, after))
    later = _side(after if isinstance(after, Conversation) else recordings.as_it_ended(after), rules.labels)
    alignments = _alignments(before, later)
    is_one_run = identity.is_one_session(before, after)
    foreign = [view for view, _ in alignments if not is_one_run and identity.is_foreign(view)]
    views = [judged(view, hunks, inspector) for view, hunks in alignments if view not in foreign]

    differences = differences_of(views)
    if another_run := None if is_one_run else identity.why_another_run(differences, views):
        doubt = "The records may be of different runs."
        differences = [difference.doubted("anchored", doubt) for difference in differences]
    changes = [change_from(difference, rules, is_reversed=is_reversed) for difference in differences]
    if not another_run:
        shown = _display_changes(views, after, differences)
        changes += map(_mirrored, shown) if is_reversed else shown
        if views and isinstance(before, Conversation) and isinstance(after, Conversation):
            changes += log_changes(before, after)
    changes = doubting_encodings(changes, before, after)

    compared = {token.origin for token in coverage.compared_tokens(views, 1)}
    reasons = [
        *dict.fromkeys(f"{PurePath(screen.path).name}: {why}" for screen, why in unusable),
        *dict.fromkeys(_foreign_reasons(foreign, views, later)),
        *([f"These seem to be different runs: {another_run}. {_CHECK_PAIR}"] if another_run else []),
        *(_thin_reasons(views, later, compared, before) if views or not (foreign or unusable) else ()),
    ]
    left_out = (
        *(
            Uncompared("", Source(screen.path, box=screen.panel, time=screen.time), "illegible")
            for screen, _ in unusable
        ),
        *coverage.left_out(views, later, compared),
    )
    share = _shown_share(views, foreign) if is_reversed else coverage.share_of(later.tokens, compared)
    verdict = verdict_of(changes, reasons)
    phrases = tuple(phrases_of([v.matching.before for v, _ in alignments], later, views)) if reasons else ()
    return Comparison(
        verdict,
        round(share, 4),
        tuple(changes),
        "",
        tuple(reasons),
        left_out,
        tuple(anomalies),
        phrases=phrases,
    )


def _name(record: Record) -> str:
    if isinstance(record, Conversation):
        return "transcript"
    kinds = {"screenshot" if screen.time is None else "recording" for screen in record}
    plural = "s" if len({screen.path for screen in record}) > 1 else ""
    return (kinds.pop() if len(kinds) == 1 else "capture") + plural


def _unusable(*records: Record) -> Iterator[tuple[Screen, str]]:
    for screen in (screen for record in records if not isinstance(record, Conversation) for screen in record):
        if not screen.conversation_lines:
            yield screen, NO_CONVERSATION
        elif screen.illegible:
            yield screen, f"{screen.illegible}. {_CAPTURE_AGAIN}"


def _side(record: Record, labels: Labels) -> Side:
    if isinstance(record, Conversation):
        return archived_side(record, labels)
    return pictured_side([screen for screen in record if not screen.illegible], labels)


def _alignments(before: Record, later: Side) -> list[tuple[View, list[Hunk]]]:
    """Each screenshot is aligned alone, so that a fault in joining them cannot become an accusation."""
    parts: Sequence[Record] = (
        [before]
        if isinstance(before, Conversation)
        else [[replace(screen, stretch=None)] for screen in before]
    )
    sides = (_side(part, later.labels) for part in parts)
    return [aligned(side, later) for side in sides if side.tokens]


def _display_changes(views: Sequence[View], after: Record, differences: Sequence[Difference]) -> list[Change]:
    archive = after if isinstance(after, Conversation) else None
    found = [change for view in views for change in display_changes(view, archive)]
    if not any(difference.is_edit for difference in differences):
        found += filter(None, map(second_copy, views))
    # Overlapping screenshots repeat a change.
    distinct = {
        (change.kind, change.after_source, loose(change.before) if "timer" in change.kind else ""): change
        for change in reversed(found)
    }
    return list(reversed(distinct.values()))


def _mirrored(change: Change) -> Change:
    return replace(
        change,
        before=change.after,
        after=change.before,
        before_source=change.after_source,
        after_source=change.before_source,
    )


def _foreign_reasons(foreign: Sequence[View], views: Sequence[View], later: Side) -> Iterator[str]:
    if foreign and not views:
        yield f"The two records share too little text to be the same conversation. {_CHECK_PAIR}"
    # Later screenshots need not reach as far as the earlier ones did.
    elif later.medium != "screen":
        for view in filter(identity.has_speech, foreign):
            name = PurePath(view.matching.before.tokens[0].source.path).name
            yield f"{name}: little of its text is in the transcript. {_CHECK_PAIR}"


def _thin_reasons(views: Sequence[View], later: Side, compared: set[int], before: Record) -> Iterator[str]:
    if (share := coverage.answer_share(views, later, compared)) < 0.5:
        is_export = isinstance(before, Conversation)
        remedy = "Export the whole chat" if is_export else "Scroll through it and capture the rest"
        yield f"Only {int(100 * share)}% of the final answer was compared. {remedy}."


def _shown_share(views: Sequence[View], foreign: Sequence[View]) -> float:
    shown = [
        token for view in (*views, *foreign) for token in view.matching.before.tokens if token.kind in SPEECH
    ]
    compared = set(coverage.compared_tokens(views, 0))
    return sum(token in compared for token in shown) / max(len(shown), 1)
