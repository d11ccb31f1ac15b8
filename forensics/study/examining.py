"""Compares one run's captures with its transcript, and has the run described."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from forensics.compare.change_ids import with_ids
from forensics.compare.comparison import compare
from forensics.errors import InputError
from forensics.inputs.files import natural_order, problem_from
from forensics.model.change import Comparison
from forensics.model.conversation import Conversation
from forensics.model.screen import SURE, Line, Screen
from forensics.model.source import Problem
from forensics.recognition.inspector import PixelInspector
from forensics.screens.stitching.stitch import stitch
from forensics.study.describe import Described, describe
from forensics.study.pairing.grouping import Group
from forensics.study.proofreading import proofread
from forensics.study.records import Records
from forensics.study.reviewer import Reviewer
from forensics.study.run import Run
from forensics.transcripts.sub_agents import lacks_sub_agents

_LACKS_SUB_AGENTS = (
    "started a sub-agent whose log was not found, so its calls are not counted. Give that log too."
)


def examine_run(group: Group, records: Records, reviewer: Reviewer) -> Described:
    pairings = tuple(sorted(group.pairings, key=lambda pairing: natural_order(pairing.screenshot)))
    screens = [
        screen
        for pairing in pairings
        for screen in records.screens[pairing.screenshot]
        if not pairing.stretches or screen.stretch in pairing.stretches
    ]
    archive = group.archive
    logs = (archive.path, *archive.continuations) if archive else ()
    hashes = (
        *(records.files[path].sha256 for path in logs),
        *(records.stretches.digest(each, records.files[each.screenshot].sha256) for each in pairings),
    )
    run = Run(
        transcript=archive.path if archive else None,
        continuations=archive.continuations if archive else (),
        screenshots=tuple(pairing.screenshot for pairing in pairings),
        sha256=hashes[0],
        hashes=hashes,
        verdict="no_screenshots" if archive else "no_transcript",
        unreviewed_verdict="no_screenshots" if archive else "no_transcript",
        pairings=pairings,
        panes=records.credentials.panes_of(screens),
        is_listed=group.listed is not None,
    )
    described = (_from_transcript if archive else _from_screens)(run, screens, records, reviewer)
    if group.listed:
        relabelled = replace(described.run, identity=group.listed.relabel(described.run.identity))
        return replace(described, run=relabelled)
    return described


def _from_screens(run: Run, screens: Sequence[Screen], records: Records, reviewer: Reviewer) -> Described:
    described = partial(describe, run, model_labels=_labels(screens))
    return proofread(stitch(screens), records.find, described, reviewer, needs_cards=True)


def _from_transcript(run: Run, screens: Sequence[Screen], records: Records, reviewer: Reviewer) -> Described:
    conversation = records.conversations[run.path]
    findings = records.find(conversation) if run.continuations else records.findings[run.path]
    records.notes += conversation.notes
    if lacks_sub_agents(conversation):
        records.notes.append(Problem(run.path, _LACKS_SUB_AGENTS))
    if run.continuations:
        records.problems += [p for p in conversation.problems if p not in records.problems]
    if screens:
        digests = {path: records.files[path].sha256 for path in run.files}
        found = with_ids(_compare(screens, conversation, records), digests | dict(conversation.inherited))
        run = run.compared(reviewer.judge(found, run.screenshots, (run.path, *run.continuations)))
    if not screens or run.verdict == "inconclusive":
        return describe(run, conversation, findings)
    return proofread(
        stitch(screens),
        records.find,
        lambda _, on_screen: describe(run, conversation, findings, on_screen, _labels(screens)),
        reviewer,
        needs_cards=all(finding.kind != "cutpoint" for finding in findings),
    )


def _compare(screens: Sequence[Screen], conversation: Conversation, records: Records) -> Comparison:
    """A screenshot that fails at the second look costs its own run's verdict, and no other's."""
    distinct = list({(screen.sha256, screen.time): screen for screen in screens}.values())
    key = repr((conversation.path, [(screen.path, screen.time) for screen in distinct]))
    if key in records.comparisons:
        return records.comparisons[key]
    try:
        comparison = compare(distinct, conversation, PixelInspector(records.options), records.rules)
    except InputError as error:
        records.problems.append(problem_from(error))
        summary = "A screenshot could not be read a second time, so nothing was settled."
        return Comparison("inconclusive", 0.0, summary=summary, reasons=(str(error),))
    records.comparisons[key] = comparison
    return comparison


def _labels(screens: Iterable[Screen]) -> list[str | None]:
    """Without those of which a digit may have been misread: GPT-5.4 and GPT-5.5 differ in no more."""
    return [screen.model_label for screen in screens if not _has_doubtful_label(screen)]


def _has_doubtful_label(screen: Screen) -> bool:
    numbered = [word for word in (screen.model_label or "").split() if any(map(str.isdigit, word))]
    lines = (
        line for line in screen.lines if line.region == "chrome" and any(w in line.text for w in numbered)
    )
    return bool(numbered) and (screen.illegible is not None or any(map(_has_doubtful_digit, lines)))


def _has_doubtful_digit(line: Line) -> bool:
    scores = [
        0 if word.hidden else score
        for word in line.words
        for char, score in zip(word.text, word.confidences, strict=True)
        if char.isdigit()
    ]
    return min(scores, default=line.confidence) < SURE
