"""Finds input files, hashes them, and tells images from the rest by content."""

import hashlib
import os
import re
import stat
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from forensics.errors import InputError
from forensics.model.source import Problem

PathArgument = str | os.PathLike[str]

_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".heic", ".gif", ".bmp")
_IMAGE_SIGNATURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II[*+]\x00|MM\x00[*+]|RIFF....WEBP|BM....\x00\x00\x00\x00"
    rb"|....ftyp(?:hei[cxms]|hev[cx]|m[is]f1|avi[fs])",
    re.DOTALL,
)
_VIDEO_SUFFIXES = (".mov", ".mp4", ".m4v", ".webm", ".mkv", ".avi")
# QuickTime and MP4 by their first box, Matroska and WebM, and AVI.
_VIDEO_SIGNATURE = re.compile(
    rb"\x00...(?:ftyp|moov|mdat|wide|free)|\x1a\x45\xdf\xa3|RIFF....AVI ", re.DOTALL
)
# What macOS leaves in place of a file that it has moved off the disk.
_ICLOUD_STUB = re.compile(r"\.(?P<name>[^.].*)\.icloud", re.DOTALL)
# A folder's thumbnails, settings and icon, on Windows and macOS.
DESKTOP_FILES = ("Thumbs.db", "desktop.ini", "Icon\r")
_IN_ICLOUD = "is in iCloud, and not on this disk. In Finder, choose Download Now on it or its folder."


@dataclass(frozen=True, slots=True)
class InputFile:
    path: str
    sha256: str
    size: int
    is_image: bool
    # True if the user named this very file, False if it was found in a folder.
    named: bool = True
    # A video or an animated GIF. Such a file is no image.
    is_recording: bool = False

    @property
    def is_capture(self) -> bool:
        """A screenshot or a recording."""
        return self.is_image or self.is_recording

    @property
    def has_capture_name(self) -> bool:
        """If it has one and is no capture, it is a damaged one and not a file of another kind."""
        return has_capture_name(self.path)


def path_list(paths: PathArgument | Iterable[PathArgument]) -> list[str]:
    """Every function of the library takes one path or several."""
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def has_capture_name(path: str) -> bool:
    return path.lower().endswith(_IMAGE_SUFFIXES + _VIDEO_SUFFIXES)


def discover(paths: PathArgument | Iterable[PathArgument]) -> tuple[list[InputFile], list[Problem]]:
    """Every file under `paths`, once each, in a stable order. What cannot be opened is a problem."""
    files: list[InputFile] = []
    problems: list[Problem] = []
    seen: set[str] = set()
    for argument in path_list(paths):
        root = _as_on_disk(Path(argument))
        is_folder = os.path.isdir(root)  # noqa: PTH112 - Path.is_dir raises on an unreadable parent
        found = list(_walk(root, set(), problems)) if is_folder else [root]
        if not found:
            problems.append(Problem(str(root), "the folder holds no files. Check the path."))
        for path in found:
            identity = os.path.realpath(path)
            if identity in seen:
                continue
            seen.add(identity)
            try:
                files.append(_inspect(path, named=not is_folder))
            except InputError as error:
                problems.append(problem_from(error))
    return files, problems


def arrived(path: str) -> list[InputFile]:
    """The file, or nothing if it is empty or gone again, as one that is just being saved may be."""
    try:
        return [_inspect(Path(path), named=True)]
    except InputError:
        if os.path.isfile(path) and os.path.getsize(path):  # noqa: PTH113, PTH202 - these never raise here
            raise
        return []


def files_under(roots: Iterable[PathArgument]) -> tuple[list[Path], list[Problem]]:
    """The paths that `discover` would open, for a caller that may not want them all hashed."""
    paths: list[Path] = []
    problems: list[Problem] = []
    for root in (_as_on_disk(Path(root)) for root in roots):
        paths += _walk(root, set(), problems) if os.path.isdir(root) else [root]  # noqa: PTH112
    return paths, problems


def problem_from(error: InputError) -> Problem:
    return Problem(error.path or "", error.message)


def describe_os_error(error: OSError) -> str:
    if isinstance(error, FileNotFoundError):
        return "no such file or folder. Check the path."
    if isinstance(error, PermissionError):
        return "permission denied. Give your user access to it."
    return f"cannot be opened ({error.strerror or error}). Check the path and the disk."


def _inspect(path: Path, *, named: bool) -> InputFile:
    is_evicted = not os.path.lexists(path) and os.path.lexists(path.parent / f".{path.name}.icloud")
    if is_evicted or _ICLOUD_STUB.fullmatch(path.name):
        raise InputError(_IN_ICLOUD, path)
    try:
        status = path.stat()
        # Opening a named pipe would wait for ever.
        if not stat.S_ISREG(status.st_mode):
            raise InputError("is not a regular file. Save its content to a file first.", path)
        with path.open("rb") as stream:
            head = stream.read(16)
            stream.seek(0)
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(describe_os_error(error), path) from error
    if not head:
        raise InputError("the file is empty. Capture or export it again.", path)
    is_image = bool(_IMAGE_SIGNATURE.match(head)) and not (head.startswith(b"GIF") and _is_animated(path))
    is_recording = not is_image and bool(_IMAGE_SIGNATURE.match(head) or _VIDEO_SIGNATURE.match(head))
    return InputFile(str(path), digest, status.st_size, is_image, named, is_recording)


def _is_animated(gif: Path) -> bool:
    from PIL import GifImagePlugin

    try:
        with GifImagePlugin.GifImageFile(gif) as picture:
            return picture.is_animated
    except (OSError, ValueError, SyntaxError, EOFError, IndexError):
        return False


def _walk(folder: Path, entered: set[str], problems: list[Problem]) -> Iterator[Path]:
    identity = os.path.realpath(folder)
    if identity in entered:
        return
    entered.add(identity)
    try:
        children = sorted(folder.iterdir(), key=lambda child: natural_order(child.name))
    except OSError as error:
        problems.append(Problem(str(folder), describe_os_error(error)))
        return
    for child in children:
        if (stub := _ICLOUD_STUB.fullmatch(child.name)) and not os.path.lexists(folder / stub["name"]):
            problems.append(Problem(str(folder / stub["name"]), _IN_ICLOUD))
        if child.name.startswith(".") or child.name in DESKTOP_FILES:
            continue
        if os.path.isdir(child):  # noqa: PTH112
            yield from _walk(child, entered, problems)
        else:
            yield child


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key that puts shot-2 before shot-10."""
    parts = re.split(r"([0-9]+)", name)
    return [(int(part), part) if index % 2 else (-1, part) for index, part in enumerate(parts)]


def _as_on_disk(path: Path) -> Path:
    """macOS puts a narrow space and decomposed accents in names, which nobody types."""
    if os.path.lexists(path) or path.parent == path:
        return path
    parent = _as_on_disk(path.parent)
    wanted = unicodedata.normalize("NFKC", path.name)
    try:
        matches = [child for child in parent.iterdir() if unicodedata.normalize("NFKC", child.name) == wanted]
    except OSError:
        return path
    return matches[0] if len(matches) == 1 else path
