"""Gives each change an id that stays when its files are moved or renamed, and changes with their bytes."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from forensics.model.change import Change, Comparison
from forensics.model.source import Source

_HEX_DIGITS = 12


def with_ids(comparison: Comparison, digests: Mapping[str, str]) -> Comparison:
    """`digests` holds the SHA-256 of each file, by its path."""
    seen: Counter[str] = Counter()
    changes = []
    for change in comparison.changes:
        place = _place(change, digests)
        # One line of a log can hold the same difference twice.
        seen[place] += 1
        digest = hashlib.sha256(f"{place}{seen[place]}".encode()).hexdigest()
        changes.append(replace(change, id=digest[:_HEX_DIGITS]))
    return replace(comparison, changes=tuple(changes))


def _place(change: Change, digests: Mapping[str, str]) -> str:
    sources = [source and _located(source, digests) for source in (change.before_source, change.after_source)]
    return json.dumps([sources, change.before, change.after])


def _located(source: Source, digests: Mapping[str, str]) -> list[object]:
    place: list[object] = [digests.get(source.path), source.line, source.box, source.pointer]
    return place if source.time is None else [*place, source.time]
