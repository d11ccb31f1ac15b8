"""The `ocr` operation."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from forensics.documents.base import inputs_of
from forensics.documents.ocr import OcrResult
from forensics.errors import ForensicsError
from forensics.inputs.files import InputFile, PathArgument, discover
from forensics.inputs.other_files import what_else
from forensics.limits import MEBIBYTE
from forensics.model.progress import Progress
from forensics.model.recording import Recording
from forensics.model.screen import NO_CONVERSATION, Screen
from forensics.model.source import Problem
from forensics.output import check_replaceable, write_file
from forensics.privacy.credentials import Credentials
from forensics.provenance import OVERLAY_SUFFIX, head_of, is_signed
from forensics.recognition.batch import engine_versions, read_screens
from forensics.recognition.options import ReadOptions
from forensics.recognition.recording_batch import read_recordings
from forensics.report.terminal.ocr import text_of

_NO_IMAGE = "is not an image. Give a PNG, JPEG, WebP or TIFF screenshot, or a recording."


def ocr(
    paths: PathArgument | Iterable[PathArgument],
    *,
    options: ReadOptions = ReadOptions(),
    out: PathArgument | None = None,
    overlay: bool = False,
    progress: Progress | None = None,
) -> OcrResult:
    """Reads screenshots and recordings.

    `out` gets a .txt and a .json for each, and a recording's key frames. `overlay` adds marked copies.
    """
    if overlay and out is None:
        raise ForensicsError("an overlay needs a folder to be written to. Give one as `out`.")
    files, problems = discover(paths)
    files = [
        file
        for file in files
        if file.named or not (file.path.endswith(OVERLAY_SUFFIX) or is_signed(file.path))
    ]
    captures = [file for file in files if file.is_capture]
    problems += [
        Problem(file.path, what_else(head_of(file.path, MEBIBYTE)) or _NO_IMAGE)
        for file in files
        if not file.is_capture and (file.named or file.has_capture_name)
    ]
    if not captures and not problems:
        problems.append(Problem("", "found no screenshots. Give image files, or a folder that holds some."))
    screens, unreadable = read_screens([file for file in files if file.is_image], options, progress)
    recordings, faults = read_recordings([file for file in files if file.is_recording], options, progress)
    credentials = Credentials()
    credentials.panes_of([*screens, *(frame for each in recordings for frame in each.frames)])
    result = OcrResult(
        credentials=credentials,
        images=tuple(screens),
        recordings=tuple(recordings),
        inputs=inputs_of(captures),
        engine=engine_versions(options) if captures else None,
        problems=(
            *problems,
            *unreadable,
            *faults,
            *(problem for screen in screens for problem in _problems(screen)),
            *(problem for recording in recordings for problem in _illegible(recording)),
        ),
        notes=tuple(note for screen in screens for note in _notes(screen)),
        failed=not screens and not recordings,
    )
    return (
        result if out is None else replace(result, written=tuple(_write(result, Path(out), files, overlay)))
    )


def _problems(screen: Screen) -> Iterator[Problem]:
    if not screen.conversation_lines:
        yield Problem(screen.path, NO_CONVERSATION)
    elif screen.illegible:
        yield Problem(screen.path, f"{screen.illegible}, so digits may be misread. Use the original capture.")


def _notes(screen: Screen) -> Iterator[Problem]:
    if screen.unread:
        boxes = ", ".join(str(list(box)) for box in screen.unread[:5]) + ", ..." * (len(screen.unread) > 5)
        yield Problem(screen.path, f"some ink gave no text, at {boxes}")


def _illegible(recording: Recording) -> Iterator[Problem]:
    """One blurred frame is no problem, since others show its lines."""
    reasons = [frame.illegible for frame in recording.frames if frame.illegible]
    if 2 * len(reasons) > len(recording.frames) and not recording.fault:
        yield Problem(recording.path, f"{reasons[0]}, so digits may be misread. Use the original capture.")


def _write(result: OcrResult, folder: Path, files: Sequence[InputFile], overlay: bool) -> Iterator[str]:
    # Earlier output may lie among the inputs. Only what the user named, and captures, are evidence here.
    evidence = [file.path for file in files if file.is_capture or file.named]
    captures: list[Screen | Recording] = [*result.images, *result.recordings]
    for capture, stem in zip(captures, _stems([capture.path for capture in captures]), strict=True):
        alone = replace(
            result,
            images=(capture,) if isinstance(capture, Screen) else (),
            recordings=(capture,) if isinstance(capture, Recording) else (),
            inputs=tuple(entry for entry in result.inputs if entry.path == capture.path),
            problems=tuple(problem for problem in result.problems if problem.path == capture.path),
            notes=tuple(note for note in result.notes if note.path == capture.path),
        )
        contents: dict[str, str | bytes] = {".txt": text_of(capture), ".json": alone.to_json() + "\n"}
        # All or none: `run.json` beside `run.png` may be the run's transcript.
        for suffix in (*contents, *_picture_suffixes(capture, overlay)):
            check_replaceable(folder / (stem + suffix), inputs=evidence)
        pictures = zip(_picture_suffixes(capture, overlay), _pictures(capture, overlay), strict=True)
        for suffix, content in chain(contents.items(), pictures):
            write_file(folder / (stem + suffix), content, inputs=evidence)
            yield str(folder / (stem + suffix))


def _picture_suffixes(capture: Screen | Recording, overlay: bool) -> list[str]:
    if isinstance(capture, Screen):
        return [OVERLAY_SUFFIX] * overlay
    endings = [".png", *[OVERLAY_SUFFIX] * overlay]
    return [f"-frames/{frame.time:08.3f}s{ending}" for frame in capture.frames for ending in endings]


def _pictures(capture: Screen | Recording, overlay: bool) -> Iterator[bytes]:
    if isinstance(capture, Recording):
        from forensics.report.overlay import frame_pngs

        yield from frame_pngs(capture, overlay)
    elif overlay:
        from forensics.report.overlay import overlay_png

        yield overlay_png(capture)


def _stems(captures: Sequence[str]) -> list[str]:
    """Each one's path below the folder that they all share, so that no two outputs collide."""
    paths = [Path(capture).absolute() for capture in captures]
    try:
        root = Path(os.path.commonpath([os.path.normpath(path.parent) for path in paths]))
        names = [Path(os.path.relpath(path, root)) for path in paths]
    except ValueError:
        names = [Path(str(index), path.name) for index, path in enumerate(paths, 1)]
    bare = [str(name.with_suffix("")) for name in names]
    folded = [stem.casefold() for stem in bare]
    return [
        stem if folded.count(stem.casefold()) == 1 else str(name)
        for stem, name in zip(bare, names, strict=True)
    ]
