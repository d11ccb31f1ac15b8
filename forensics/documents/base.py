"""What all result documents share, and how they become JSON."""

import json
from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass, field, fields, is_dataclass
from datetime import datetime
from enum import IntEnum
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

from forensics.inputs.files import InputFile
from forensics.model.source import Problem, Source
from forensics.plurals import counted
from forensics.version import SCHEMA, VERSION

if TYPE_CHECKING:
    from forensics.privacy.credentials import Credentials

_SCALARS = (str, int, float, type(None))
_MOST_INDENTED = 1000
_LONGEST_SHOWN = 70
WITHOUT_NULLS = (Source, Problem)


class Exit(IntEnum):
    DONE = 0
    EDIT_FOUND = 1
    COULD_NOT_RUN = 2
    NEEDS_ATTENTION = 3


@dataclass(frozen=True, slots=True)
class Input:
    path: str
    sha256: str


def inputs_of(files: Iterable[InputFile]) -> tuple[Input, ...]:
    return tuple(Input(file.path, file.sha256) for file in files)


@dataclass(frozen=True, kw_only=True)
class Document:
    command: ClassVar[str] = ""

    inputs: tuple[Input, ...] = ()
    # The OCR engine's name and versions, or None if no image was read.
    engine: Mapping[str, str] | None = None
    problems: tuple[Problem, ...] = ()
    notes: tuple[Problem, ...] = ()
    # True if nothing at all could be read.
    failed: bool = field(default=False, metadata={"private": True})
    # The secrets in the records, for the views to hide. The document itself quotes them as they are.
    credentials: "Credentials | None" = field(
        default=None, repr=False, compare=False, metadata={"private": True}
    )

    def __init_subclass__(cls) -> None:
        # `dataclass` would give each subclass one that prints every record.
        cls.__repr__ = Document.__repr__  # type: ignore[method-assign]

    def __repr__(self) -> str:
        """Counts in place of contents, so that a notebook shows it whole."""
        shown = (
            (member.name, _in_brief(getattr(self, member.name))) for member in fields(self) if member.repr
        )
        lines = (f"  {name}: {words}" for name, words in shown if words)
        return "\n".join((f"<{type(self).__name__}, exit code {int(self.exit_code)}", *lines)) + ">"

    @property
    def exit_code(self) -> Exit:
        if self.failed:
            return Exit.COULD_NOT_RUN
        return Exit.NEEDS_ATTENTION if self.problems else Exit.DONE

    def to_dict(self) -> dict[str, Any]:
        tool = {"name": "forensics", "version": VERSION}
        return {"schema": SCHEMA, "tool": tool, "command": self.command or None, **plain(self)}

    def to_json(self) -> str:
        """In ASCII, which survives any console."""
        members = (f"{json.dumps(name)}: {_indented(value)}" for name, value in self.to_dict().items())
        return "{\n  " + ",\n".join(members).replace("\n", "\n  ") + "\n}"


def _in_brief(value: object) -> str | None:
    if not value:
        return None
    if isinstance(value, _SCALARS):
        return repr(value)[:_LONGEST_SHOWN]
    if isinstance(value, Sized):
        return counted(len(value), "item")
    verdict = getattr(value, "verdict", None)
    return f"{type(value).__name__}, {verdict}" if verdict else type(value).__name__


def _indented(value: object) -> str:
    """A long list has an item a line, since `json` is several times slower when it indents."""
    if isinstance(value, list) and len(value) > _MOST_INDENTED:
        return "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n]"
    return json.dumps(value, indent=2)


def plain(value: object) -> Any:
    """`value` as JSON types. Field metadata: `private` is left out, `inline` is merged into its owner."""
    if isinstance(value, _SCALARS):
        return value
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, Mapping):
        return {str(key): item if isinstance(item, _SCALARS) else plain(item) for key, item in value.items()}
    if is_dataclass(value):
        return _plain_record(value)
    if isinstance(value, set | frozenset):
        return sorted(plain(item) for item in value)
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    raise TypeError(f"{type(value).__name__} has no JSON form")


def _plain_record(value: Any) -> dict[str, Any]:
    record: dict[str, Any] = {}
    sparse = isinstance(value, WITHOUT_NULLS)
    for name, inline in _public_fields(value.__class__):
        item = getattr(value, name)
        if inline:
            record.update(plain(item) or {})
        elif item is not None or not sparse:
            record[name] = item if isinstance(item, _SCALARS) else plain(item)
    return record


@cache
def _public_fields(record_type: Any) -> list[tuple[str, bool]]:
    """Each one's name, and whether it is inline."""
    public = (member for member in fields(record_type) if not member.metadata.get("private"))
    return [(member.name, bool(member.metadata.get("inline"))) for member in public]
