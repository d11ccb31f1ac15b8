"""The `ocr` operation."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from forensics.documents.base import inputs_of
from forensics.documents.ocr import OcrResult
from forensics.errors import ForensicsError
from forensics.inputs.files import InputFile, PathArgument, discover
from forensics.model.progress import Progress
from forensics.model.screen import Screen
from forensics.model.source import Problem
from forensics.output import check_replaceable, write_file
from forensics.provenance import OVERLAY_SUFFIX
from forensics.recognition.batch import engine_versions, read_screens
from forensics.recognition.options import ReadOptions
from forensics.report.terminal.ocr import text_of


def ocr(
    paths: PathArgument | Iterable[PathArgument],
    *,
    options: ReadOptions = ReadOptions(),
    out: PathArgument | None = None,
    overlay: bool = False,
    progress: Progress | None = None,
) -> OcrResult:
    """Reads screenshots. With `out`, writes a .txt and a .json for each, and with `overlay` a marked copy."""
    if overlay and out is None:
        raise ForensicsError("an overlay needs a folder to be written to. Give one as `out`.")
    files, problems = discover(paths)
    files = [file for file in files if file.named or not file.path.endswith(OVERLAY_SUFFIX)]
    images = [file for file in files if file.is_image]
    problems += [
        Problem(file.path, "is not an image. Give a PNG, JPEG, WebP or TIFF screenshot.")
        for file in files
        if not file.is_image and (file.named or file.has_image_name)
    ]
    if not images and not problems:
        problems.append(Problem("", "found no screenshots. Give image files, or a folder that holds some."))
    screens, unreadable = read_screens(images, options, progress)
    result = OcrResult(
        images=tuple(screens),
        inputs=inputs_of(images),
        engine=engine_versions(options) if images else None,
        problems=(*problems, *unreadable, *(problem for screen in screens for problem in _problems(screen))),
        notes=tuple(note for screen in screens for note in _notes(screen)),
        failed=not screens,
    )
    return (
        result if out is None else replace(result, written=tuple(_write(result, Path(out), files, overlay)))
    )


def _problems(screen: Screen) -> Iterator[Problem]:
    if not screen.conversation_lines:
        yield Problem(
            screen.path, "no conversation was found in it. If it shows one, give its box with --region."
        )
    elif screen.illegible:
        yield Problem(screen.path, f"{screen.illegible}, so digits may be misread. Use the original capture.")


def _notes(screen: Screen) -> Iterator[Problem]:
    if screen.unread:
        boxes = ", ".join(str(list(box)) for box in screen.unread[:5]) + ", ..." * (len(screen.unread) > 5)
        yield Problem(screen.path, f"some ink gave no text, at {boxes}")


def _write(result: OcrResult, folder: Path, files: Sequence[InputFile], overlay: bool) -> Iterator[str]:
    # Earlier output may lie among the inputs. Only what the user named, and images, are evidence here.
    evidence = [file.path for file in files if file.is_image or file.named]
    for screen, stem in zip(result.images, _stems(result.images), strict=True):
        alone = replace(
            result,
            images=(screen,),
            inputs=tuple(entry for entry in result.inputs if entry.path == screen.path),
            problems=tuple(_problems(screen)),
            notes=tuple(_notes(screen)),
        )
        contents: dict[str, str | bytes] = {".txt": text_of(screen), ".json": alone.to_json() + "\n"}
        if overlay:
            from forensics.report.overlay import overlay_png

            contents[OVERLAY_SUFFIX] = overlay_png(screen)
        # All or none: `run.json` beside `run.png` may be the run's transcript.
        for suffix in contents:
            check_replaceable(folder / (stem + suffix), inputs=evidence)
        for suffix, content in contents.items():
            write_file(folder / (stem + suffix), content, inputs=evidence)
            yield str(folder / (stem + suffix))


def _stems(screens: Sequence[Screen]) -> list[str]:
    """Each image's path below the folder that they all share, so that no two outputs collide."""
    paths = [Path(screen.path).absolute() for screen in screens]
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
