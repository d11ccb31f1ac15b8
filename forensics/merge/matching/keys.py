"""A row's or a run's test, model and level, as they are compared."""

from collections.abc import Mapping
from typing import NamedTuple

from forensics.merge.columns import LEVEL, MODEL, TEST
from forensics.study.names import fold, level_name, split_label

Cells = Mapping[str, str]


class Key(NamedTuple):
    test: str
    model: str
    level: str


def key_of(cells: Cells) -> Key:
    model, level_in_label = split_label(cells.get(MODEL))
    return Key(fold(cells.get(TEST)), fold(model), fold(level_name(cells.get(LEVEL)) or level_in_label))
