"""Grabs every display into memory. Pillow's ImageGrab would pass each frame through a file on macOS."""

import ctypes
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import cv2
import mss
import numpy as np

from forensics.errors import ForensicsError
from forensics.screens.geometry.ink import Pixels

_CORE_GRAPHICS = "/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics"
_NO_PERMISSION = (
    "this terminal may not record the screen. In System Settings, Privacy & Security, "
    "Screen & System Audio Recording, turn it on, then quit and reopen the terminal."
)
_WAYLAND = (
    "Wayland lets no program grab the screen unasked. "
    "Log in to an X11 session, or take the screenshots yourself."
)
_NO_DISPLAY = "no display can be grabbed ({}). Run it in a terminal on the desktop where the app is."


@contextmanager
def opened_displays() -> Iterator[Callable[[], list[Pixels]]]:
    """Gives a function that grabs each display, in blue, green and red. It serves one thread."""
    if sys.platform == "darwin":
        from mss import darwin

        # By default a Retina display is halved, and small digits with it.
        darwin.IMAGE_OPTIONS = 0
    try:
        with mss.MSS() as screen:
            # The first is all of them side by side.
            displays = screen.monitors[1:] or screen.monitors
            yield lambda: [
                cv2.cvtColor(np.asarray(screen.grab(display)), cv2.COLOR_BGRA2BGR) for display in displays
            ]
    except mss.ScreenShotError as error:
        raise ForensicsError(_NO_DISPLAY.format(str(error).rstrip(".").replace(". ", "; "))) from error


def check_displays(*, asks: bool = False) -> list[tuple[int, int]]:
    """The width and height of each display. With `asks`, macOS shows its request for the permission."""
    if not _is_permitted(asks):
        raise ForensicsError(_NO_PERMISSION)
    if os.environ.get("XDG_SESSION_TYPE") == "wayland":
        raise ForensicsError(_WAYLAND)
    with opened_displays() as grab:
        return [(frame.shape[1], frame.shape[0]) for frame in grab()]


def _is_permitted(asks: bool) -> bool:
    """Without the permission, macOS gives the wallpaper and no error."""
    if sys.platform == "darwin":
        system = ctypes.CDLL(_CORE_GRAPHICS)
        ask = system.CGRequestScreenCaptureAccess if asks else system.CGPreflightScreenCaptureAccess
        ask.restype = ctypes.c_bool
        return bool(ask())
    return True
