"""When a screenshot was taken and a run was made, by the researcher's wall clock.

A file's modification time is never used: any copy resets it.
"""

import re
import unicodedata
from datetime import datetime, timedelta
from pathlib import PurePath
from zoneinfo import ZoneInfo

from forensics.model.conversation import Session

# macOS in any language, Windows, GNOME, KDE, Android and CleanShot.
_IN_NAME = re.compile(
    r"(?<!\d)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?P<between>\D{0,12}?)"
    r"(\d\d?)[-_.:h]?(\d\d)[-_.:m]?(\d\d)(?:\s*(?P<half>[ap])\.?\s?m\b)?",
    re.IGNORECASE,
)
_AFTERNOON, _MORNING = ("下午", "午後", "오후"), ("上午", "午前", "오전")
_IN_METADATA = re.compile(rb"(?:DateTimeOriginal|DateCreated)\W{1,3}(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)")
_METADATA_BYTES = 32_768
_ZONE_STEP = timedelta(minutes=15)


def time_in_name(path: str) -> datetime | None:
    # NFKC turns the narrow and no-break spaces before "PM" into plain ones.
    match = _IN_NAME.search(unicodedata.normalize("NFKC", PurePath(path).name))
    if match is None:
        return None
    year, month, day, hour, minute, second = map(int, match.group(1, 2, 3, 5, 6, 7))
    half = (match["half"] or "").lower()
    if half == "p" or any(word in match["between"] for word in _AFTERNOON):
        hour = hour % 12 + 12
    elif half == "a" or any(word in match["between"] for word in _MORNING):
        hour %= 12
    try:
        return datetime(year, month, day, hour, minute, second)
    except ValueError:
        return None


def capture_time(path: str) -> datetime | None:
    """From the name, or for a renamed file from its XMP metadata."""
    if named := time_in_name(path):
        return named
    try:
        with open(path, "rb") as stream:  # noqa: PTH123
            match = _IN_METADATA.search(stream.read(_METADATA_BYTES))
        return datetime.fromisoformat(match[1].decode()) if match else None
    except (OSError, ValueError):
        return None


def local_span(path: str, session: Session) -> tuple[datetime, datetime] | None:
    """The run's start and end. A log's own times are UTC; its zone or its name gives the offset."""
    named = time_in_name(path)
    if session.started is None:
        return (named, named) if named else None
    try:
        start = _local(session.started, session.timezone, named)
        return start, start + ((session.ended or session.started) - session.started)
    except (OverflowError, OSError, TypeError, ValueError):
        return None


def _local(moment: datetime, zone: str | None, named: datetime | None) -> datetime:
    if moment.tzinfo is None:
        return moment
    try:
        return moment.astimezone(ZoneInfo(zone or "")).replace(tzinfo=None)
    except (KeyError, OSError, ValueError):
        pass  # No zone is logged, or this system does not know it.
    naive = moment.replace(tzinfo=None)
    if named and abs(named - naive) < timedelta(hours=15):
        return naive + _ZONE_STEP * round((named - naive) / _ZONE_STEP)
    return moment.astimezone().replace(tzinfo=None)
