"""Derives docs/schema.json from the result documents: `python -m tests.compatibility.schema`."""

import json
from dataclasses import fields, is_dataclass
from datetime import datetime
from functools import cache, reduce
from operator import or_
from pathlib import Path
from types import UnionType
from typing import Annotated, Literal, Union, get_args, get_origin, get_type_hints

from msgspec import NODEFAULT, UNSET, Meta, defstruct
from msgspec.json import schema_components

import forensics
from forensics.documents.base import WITHOUT_NULLS, Document
from forensics.documents.doctor import DoctorResult
from forensics.documents.patterns import PatternsResult
from forensics.documents.watch import WatchResult
from forensics.version import SCHEMA

FILE = Path(__file__).parents[2] / "docs" / "schema.json"
DOCUMENTS = (
    *(getattr(forensics, name) for name in forensics.__all__ if name.endswith("Result")),
    *(DoctorResult, PatternsResult, WatchResult, Document),
)


@cache
def public_type(hint):
    """`hint` as `forensics.documents.base.plain` shows it, in types that msgspec can describe."""
    origin, arguments = get_origin(hint), get_args(hint)
    if hint is datetime:
        return Annotated[datetime, Meta(tz=True)]
    if is_dataclass(hint):
        return defstruct(hint.__name__, list(public_fields(hint)), kw_only=True)
    if origin is Literal:
        # A later release may add a kind, and its documents must still pass.
        return Annotated[str, Meta(examples=sorted(arguments))]
    if origin in (Union, UnionType):
        return reduce(or_, map(public_type, arguments))
    return origin[tuple(map(public_type, arguments))] if origin else hint


def public_fields(record, *, may_be_absent=False):
    hints = get_type_hints(record, localns={"Credentials": object})
    for member in fields(record):
        hint = hints[member.name]
        if member.metadata.get("inline"):
            for inner in filter(is_dataclass, (hint, *get_args(hint))):
                yield from public_fields(inner, may_be_absent=may_be_absent or inner is not hint)
        elif not member.metadata.get("private"):
            is_optional = may_be_absent or (record in WITHOUT_NULLS and member.default is None)
            yield member.name, public_type(hint), UNSET if is_optional else NODEFAULT


def schema():
    references, shared = schema_components([public_type(document) for document in DOCUMENTS])
    choices = [
        {"properties": {"command": {"const": document.command or None}}, **reference}
        for document, reference in zip(DOCUMENTS, references, strict=True)
    ]
    tool = {"name": {"const": "forensics"}, "version": {"type": "string"}}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A document that forensics prints with --json",
        "description": "The command is null if it could not start. Later releases may add fields and kinds.",
        "type": "object",
        "properties": {"schema": {"const": SCHEMA}, "tool": {"type": "object", "properties": tool}},
        "required": ["schema", "tool", "command"],
        "oneOf": choices,
        "$defs": dict(sorted(shared.items())),
    }


if __name__ == "__main__":
    FILE.write_text(json.dumps(schema(), indent=1) + "\n", encoding="utf-8")
