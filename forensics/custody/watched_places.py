"""Chooses the places that `watch` looks at, and says what it will therefore not see."""

import os
from collections.abc import Sequence
from pathlib import Path

from forensics.custody.places import Place, capture_folders, log_places
from forensics.errors import ForensicsError
from forensics.inputs.files import has_capture_name
from forensics.model.source import Problem


def places_to_watch(paths: Sequence[Path], *, grabs: bool) -> tuple[list[Place], list[Problem]]:
    """The places, and notes on them. With `grabs`, no screenshots are expected."""
    if absent := [path for path in paths if not Place(path).exists]:
        raise ForensicsError("no such file or folder. Check the path.", absent[0])
    if paths:
        return _with_logs([Place(Path(os.path.abspath(path))) for path in paths])  # noqa: PTH100 - links stay
    if not any(place.exists for place in log_places()):
        raise ForensicsError(
            "no app's log folder was found. Name the folders to watch: forensics watch PATH..."
        )
    captures = capture_folders()
    message = "no screenshot folder was found. Add --capture, or name yours: forensics watch FOLDER"
    is_blind = not grabs and not any(place.exists for place in captures)
    return [*log_places(), *captures], [Problem(str(captures[0].path), message)] * is_blind


def _with_logs(named: list[Place]) -> tuple[list[Place], list[Problem]]:
    """Pictures alone are of no use, so a folder of them is watched beside the apps' logs."""
    apps = [place for place in log_places() if place.exists]
    if not apps or any(_is_related(app, place) for app in apps for place in named):
        return named, []
    are_captures = {has_capture_name(path) for place in named for path in place.files()}
    if are_captures == {True}:
        return [*log_places(), *named], [
            Problem("", "the PATHs hold no log, so the apps' logs are watched too.")
        ]
    return named, [_unwatched(apps)]


def _is_related(one: Place, other: Place) -> bool:
    return one.path.is_relative_to(other.path) or other.path.is_relative_to(one.path)


def _unwatched(apps: Sequence[Place]) -> Problem:
    folders = " ".join(f'"{place.path}"' for place in apps)
    return Problem(
        "", f"only the PATHs are watched, and not the apps' logs. To watch those too, add: {folders}"
    )


def check_outside_apps(output: Path) -> None:
    for place in log_places():
        if output.resolve().is_relative_to(place.path.resolve()):
            raise ForensicsError(f"is inside {place.app}'s own folder. Choose a place outside it.", output)
