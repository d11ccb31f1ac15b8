"""When a row was logged. A row is typed after its run, so an earlier one is another run's."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime, time, timedelta
from functools import lru_cache

from dateutil import parser

from forensics.merge.columns import DATE, TIMESTAMP
from forensics.study.run import Run

# What a cell leaves out is taken at its latest, so that only a row that is surely earlier is ruled out.
_LATEST = datetime.combine(datetime(9996, 12, 31), time.max)
_SERIAL_DAY = re.compile(r"[3-6]\d{4}(?:[.,]\d+)?")
_SERIAL_EPOCH = datetime(1899, 12, 30)


def is_before(row: Mapping[str, str], run: Run) -> bool | None:
    """None if either has no date. A date such as 06/07/2026 must be earlier both ways round."""
    verdicts = _verdicts(row, run)
    return all(verdicts) if verdicts else None


def is_in_doubt(row: Mapping[str, str], run: Run) -> bool:
    """True if it matters whether the day or the month comes first."""
    return len(_verdicts(row, run)) > 1


def newest(rows: Iterable[Mapping[str, str]]) -> datetime | None:
    """When the latest row was logged, by the wall clock. A day with no time counts from its start."""
    readings = {m for row in rows for m in _readings(row.get(TIMESTAMP, "")) or _readings(row.get(DATE, ""))}
    local = (moment.astimezone().replace(tzinfo=None) if moment.tzinfo else moment for moment in readings)
    moments = (datetime.combine(m, time.min) if m.time() == time.max else m for m in local)
    # Of the two readings of 06/07/2026, one may lie in the future.
    return max((moment for moment in moments if moment <= datetime.now() + timedelta(days=1)), default=None)


def _verdicts(row: Mapping[str, str], run: Run) -> set[bool]:
    start = run.local_start
    readings = _readings(row.get(TIMESTAMP, "")) or _readings(row.get(DATE, ""))
    return {_is_earlier(moment, start, run) for moment in readings} if start else set()


def _is_earlier(moment: datetime, start: datetime, run: Run) -> bool:
    if moment.tzinfo and run.identity.started and run.identity.started.tzinfo:
        return moment < run.identity.started
    return moment.replace(tzinfo=None) < start


@lru_cache(maxsize=4096)
def _readings(text: str) -> frozenset[datetime]:
    if _SERIAL_DAY.fullmatch(text):
        day, _, fraction = text.replace(",", ".").partition(".")
        return frozenset(
            {_SERIAL_EPOCH + timedelta(days=int(day) + (float(f".{fraction}") if fraction else 1))}
        )
    orders = (False,) if re.match(r"\d{4}", text) else (False, True)
    with suppress(ValueError, OverflowError):
        readings = (
            parser.parse(text, default=_LATEST, dayfirst=order, tzinfos=_any_zone) for order in orders
        )
        return frozenset(moment for moment in readings if moment.year != _LATEST.year)
    return frozenset()


def _any_zone(_name: str | None, offset: int | None) -> int | None:
    """A name such as PDT, with no offset, is the researcher's own zone."""
    return offset
