"""A dataset as a pandas frame, and its rows in groups, in the order that a reader expects."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, get_args

import pandas

from forensics.dataset.cells import number_in
from forensics.dataset.model import BASES, Dataset, Route, StudyRow
from forensics.dataset.profiles import Rows
from forensics.inputs.files import natural_order
from forensics.merge.columns import CHARS, VERDICT
from forensics.study.names import level_rank

NOT_RECORDED = "not recorded"
UNKNOWN = "unknown"
CLASSES = ("yes", "mixed", "implicit", "no")
_ORDERS: dict[str, Sequence[str]] = {"route": get_args(Route), "truncated": CLASSES, "basis": BASES}


def reported(row: StudyRow, column: str) -> str:
    """A raw track keeps the agent's figures in columns of their own."""
    return row.cells.get(column) or row.cells.get(f"reported_{column}", "")


def frame_of(dataset: Dataset) -> pandas.DataFrame:
    """What the tables group by, and the sizes. The index is that of `dataset.rows`."""
    rows = dataset.rows
    texts = {
        "group": [row.group for row in rows],
        "platform": [row.platform for row in rows],
        "test_id": [row.test_id or UNKNOWN for row in rows],
        "model": [row.model or UNKNOWN for row in rows],
        "level": [row.level or "" for row in rows],
        "route": [row.route or NOT_RECORDED for row in rows],
        "truncated": [reported(row, "truncated").lower() or NOT_RECORDED for row in rows],
        VERDICT: [row.cells.get(VERDICT) or NOT_RECORDED for row in rows],
    }
    sizes = {
        "expected": [number_in(row.cells.get("input_est_chars", ""), CHARS) for row in rows],
        "received": [number_in(reported(row, CHARS), CHARS) for row in rows],
        "is_counted": [row.is_counted for row in rows],
    }
    frame = pandas.DataFrame({**texts, **sizes})
    return frame.astype({"expected": float, "received": float, "is_counted": bool})


def grouped(frame: pandas.DataFrame, keys: Sequence[str]) -> dict[tuple[Any, ...], Rows]:
    """The index of each group's rows. Tests and models are in natural order, and levels by effort."""
    if frame.empty:
        return {}
    index = frame.index.to_numpy()
    groups = frame.groupby(list(keys), sort=False).indices
    found = {
        key if isinstance(key, tuple) else (key,): tuple(index[at].tolist()) for key, at in groups.items()
    }
    orders = [order_of(key) for key in keys]
    return dict(
        sorted(found.items(), key=lambda pair: [rank(v) for rank, v in zip(orders, pair[0], strict=True)])
    )


def order_of(column: str) -> Callable[[Any], Any]:
    known = _ORDERS.get(column, ())

    @cache
    def rank(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        place = (
            level_rank(value) if column == "level" else known.index(value) if value in known else len(known)
        )
        return value in (UNKNOWN, NOT_RECORDED, ""), place, natural_order(value.casefold())

    return rank
