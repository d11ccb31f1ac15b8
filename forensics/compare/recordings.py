"""What a recording adds to a comparison: which run is meant, what was folded, and what replaced what."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from forensics.compare.quoting import opening
from forensics.identity.fingerprints import fingerprint_of
from forensics.identity.fit import measure
from forensics.model.change import Change, Comparison, Moment, Uncompared
from forensics.model.conversation import Conversation
from forensics.model.recording import lines_of, stretches_of
from forensics.model.screen import Line, Screen
from forensics.model.source import Source, clock_time
from forensics.screens.stitching.stitch import stitch

_LEAST_SHARED = 0.3
# Lines that come or go within this time are one event.
_MOMENT_SECONDS = 0.5


@dataclass(frozen=True)
class ChosenFrames:
    """The frames to compare, and what was passed over."""

    screens: Sequence[Screen]
    left_out: tuple[Uncompared, ...] = ()
    reasons: tuple[str, ...] = ()


def frames_for(screens: Sequence[Screen], archive: Conversation | None) -> ChosenFrames:
    """A recording may hold several runs, and another run's numbers must not pass for edits."""
    stills = [screen for screen in screens if screen.time is None]
    runs = _runs_in([_legible(frames) for frames in stretches_of(screens)])
    kept = _runs_of(archive, runs) if archive and len(runs) > 1 else runs
    others = [run for run in runs if run not in kept]
    return ChosenFrames(
        [*stills, *(frame for run in kept for frame in run)],
        tuple(
            Uncompared(_opening(lines_of(run)), _source(run[0], lines_of(run)[:1]), "another chat")
            for run in others
        ),
        tuple(_answered_twice(runs, kept)),
    )


def as_it_ended(screens: Sequence[Screen]) -> list[Screen]:
    """Takes vanished lines out of the reading order, for when a recording is the later record."""
    return [
        replace(
            screen, lines=tuple(replace(line, order=None) if line.vanished else line for line in screen.lines)
        )
        for screen in screens
    ]


def with_history(comparison: Comparison, choice: ChosenFrames) -> Comparison:
    """Adds a recording's folds, replacements and timeline. The caller must update the verdict."""
    stretches = stretches_of(choice.screens)
    if not stretches:
        return comparison
    changes = [_with_replacement(change, stretches) for change in comparison.changes]
    return replace(
        comparison,
        changes=(*changes, *_folds_in(stretches, changes)),
        reasons=(*comparison.reasons, *choice.reasons),
        not_compared=(*comparison.not_compared, *choice.left_out),
        timeline=(*comparison.timeline, *_timeline_of(stretches)),
    )


def _legible(frames: list[Screen]) -> list[Screen]:
    """A blurred frame matters only if some line was seen no better."""
    return [frame for frame in frames if not frame.illegible or lines_of([frame])] or frames


def _runs_in(stretches: Sequence[list[Screen]]) -> list[list[Screen]]:
    """A stretch that shows no prompt is taken to go on from the one before."""
    runs: list[list[Screen]] = []
    for frames in stretches:
        if (
            not runs
            or runs[-1][0].path != frames[0].path
            or any(line.role == "prompt" for line in lines_of(frames))
        ):
            runs.append([])
        runs[-1] += frames
    return runs


def _runs_of(archive: Conversation, runs: Sequence[list[Screen]]) -> list[list[Screen]]:
    """The recorded runs that fit the archive. Of several that show the same part of it, the best fit."""
    recorded = fingerprint_of(archive)
    shown = [fingerprint_of(stitch(run)) for run in runs]
    fits = [measure(each, recorded) for each in shown]
    answers = [each.phrases - recorded.prompt_phrases for each in shown]
    plausible = [at for at, fit in enumerate(fits) if fit.wording > _LEAST_SHARED and answers[at]]
    kept: list[int] = []
    for at in sorted(plausible, key=lambda at: (fits[at].doubt - fits[at].wording, -fits[at].points)):
        same_file = (other for other in kept if runs[other][0].path == runs[at][0].path)
        if not any(
            2 * len(answers[at] & answers[other]) > len(answers[at] & recorded.phrases) for other in same_file
        ):
            kept.append(at)
    return [runs[at] for at in sorted(kept)] or list(runs)


def _answered_twice(runs: Sequence[list[Screen]], kept: Sequence[list[Screen]]) -> Iterator[str]:
    """A whole new answer under a prompt that never left the screen is a retry, or a twin chat."""
    for earlier, later in pairwise(runs):
        prompts = [line for line in later[0].lines if line.role == "prompt" and line.appeared_at is not None]
        has_stayed = any((line.appeared_at or 0.0) <= (earlier[-1].time or 0.0) for line in prompts)
        if has_stayed and earlier[0].path == later[0].path and (earlier in kept) != (later in kept):
            yield (
                f"By {clock_time(later[0].time or 0.0)} the recording shows another answer under the same "
                "prompt, and only one was compared. Look whether it is a retry or another chat."
            )


def _folds_in(stretches: Sequence[list[Screen]], changes: Sequence[Change]) -> Iterator[Change]:
    """One change for each time that activity was folded away. A status that the next replaces is none."""
    told = {change.replacement.time for change in changes if change.replacement}
    for frames in stretches:
        lines = lines_of(frames)
        for gone in _vanishings(lines):
            is_lone_status = len(gone) == 1 and gone[0].role in ("row", "timer")
            if not is_lone_status and not _replacement(gone, lines) and gone[0].vanished_at not in told:
                when = clock_time(gone[0].vanished_at or 0.0)
                before, after = _source(frames[0], gone), _place_after(gone, frames)
                yield Change(
                    "panel_collapsed", _opening(gone), "", before, after, reason=f"It was gone at {when}."
                )


def _with_replacement(change: Change, stretches: Sequence[list[Screen]]) -> Change:
    """Where the words of a change later gave way to others on screen, adds that second moment."""
    places = [
        source for source in (change.before_source, change.after_source) if source and source.time is not None
    ]
    for frames in stretches if change.verdict != "display_only" else ():
        touched = {
            line.vanished_at
            for source in places
            for frame in frames
            if (frame.path, frame.time) == (source.path, source.time)
            for line in frame.lines
            if source.box and line.box.overlaps(source.box)
        }
        lines = lines_of(frames)
        for gone in (gone for gone in _vanishings(lines) if touched & {line.vanished_at for line in gone}):
            new = _replacement(gone, lines)
            source = _source(frames[0], new) if new else _place_after(gone, frames)
            text = " ".join(line.text for line in new)
            return replace(change, replacement=Moment(gone[0].vanished_at or 0.0, "appeared", text, source))
    return change


def _timeline_of(stretches: Sequence[list[Screen]]) -> list[Moment]:
    """Each paragraph, row or card as it appeared, and whatever vanished."""
    moments = []
    for frames in stretches:
        lines = lines_of(frames)
        for _, members in groupby(
            lines, key=lambda line: (line.role, line.time, line.block, line.vanished_at)
        ):
            block = list(members)
            time = min(line.appeared_at or 0.0 for line in block)
            moments.append(Moment(time, "appeared", _opening(block), _source(frames[0], block)))
        for gone in _vanishings(lines):
            moments.append(
                Moment(gone[0].vanished_at or 0.0, "vanished", _opening(gone), _source(frames[0], gone))
            )
    return sorted(moments, key=lambda moment: (moment.source.path, moment.time, moment.kind == "appeared"))


def _vanishings(lines: Sequence[Line]) -> list[list[Line]]:
    """Lines that went at one moment, with no line that stayed between them."""
    groups: defaultdict[int, list[list[Line]]] = defaultdict(list)
    stayed = 0
    for line in lines:
        if (when := line.vanished_at) is None:
            stayed += 1
            continue
        near = (
            each for each in groups[stayed] if abs((each[0].vanished_at or 0.0) - when) <= _MOMENT_SECONDS
        )
        if (group := next(near, None)) is None:
            groups[stayed].append(group := [])
        group.append(line)
    return [group for between in groups.values() for group in between]


def _replacement(gone: Sequence[Line], lines: Sequence[Line]) -> list[Line]:
    """The prose that appeared just where and when prose went."""
    if any(line.role not in ("prose", None) for line in gone):
        return []
    new = []
    for line in lines[lines.index(gone[-1]) + 1 :]:
        if (
            line.role not in ("prose", None)
            or (line.appeared_at or 0.0) < (gone[0].vanished_at or 0.0) - _MOMENT_SECONDS
        ):
            break
        new.append(line)
    return new[: len(gone) + 2]


def _place_after(gone: Sequence[Line], frames: Sequence[Screen]) -> Source:
    """In the first frame that lacks them, the lines that stand nearest to where they stood."""
    frame = next(
        (frame for frame in frames if (frame.time or 0.0) >= (gone[0].vanished_at or 0.0)), frames[-1]
    )
    ordered = lines_of(frames)
    following = ordered[ordered.index(gone[-1]) + 1 :] + ordered[: ordered.index(gone[0])][::-1]
    shown = {(line.text, line.appeared_at): line for line in frame.lines}
    near = next((shown[key] for line in following if (key := (line.text, line.appeared_at)) in shown), None)
    return Source(frame.path, box=near.box if near else frame.panel, time=frame.time)


def _source(frame: Screen, lines: Sequence[Line]) -> Source:
    """A box around `lines`, in the frame that shows the most of them."""
    times = [line.time for line in lines]
    time = max(times, key=times.count, default=frame.time)
    boxes = [line.box for line in lines if line.time == time]
    return Source(frame.path, box=boxes[0].union(*boxes) if boxes else frame.panel, time=time)


def _opening(lines: Sequence[Line]) -> str:
    return opening(" ".join(line.text for line in lines))
