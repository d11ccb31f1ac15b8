"""Derives docs/schema.json from the result documents: `python -m tests.compatibility.schema`."""

import json
from collections import abc
from dataclasses import fields, is_dataclass
from datetime import datetime
from pathlib import Path
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

import forensics
from forensics.documents.base import Document
from forensics.documents.doctor import DoctorResult
from forensics.documents.patterns import PatternsResult
from forensics.model.source import Box, Problem, Source
from forensics.version import SCHEMA

FILE = Path(__file__).parents[2] / "docs" / "schema.json"
DOCUMENTS = (
    *(getattr(forensics, name) for name in forensics.__all__ if name.endswith("Result")),
    *(DoctorResult, PatternsResult, Document),
)
SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}
BOX = {
    "description": "Left, top, right and bottom, in the image's own pixels.",
    "type": "array",
    "items": {"type": "integer"},
    "minItems": 4,
    "maxItems": 4,
}


def type_schema(hint, shared):
    origin, arguments = get_origin(hint), get_args(hint)
    if hint in SCALARS:
        return {"type": SCALARS[hint]}
    if hint is datetime:
        return {"type": "string", "format": "date-time"}
    if hint is Box or is_dataclass(hint):
        if hint.__name__ not in shared:
            shared[hint.__name__] = BOX if hint is Box else record_schema(hint, shared)
        return {"$ref": f"#/$defs/{hint.__name__}"}
    if origin is Literal:
        # A later release may add a kind, and its documents must still pass.
        return {"type": "string", "examples": list(arguments)}
    if origin in (Union, UnionType):
        choices = [type_schema(argument, shared) for argument in arguments]
        if all(set(choice) == {"type"} for choice in choices):
            return {"type": [choice["type"] for choice in choices]}
        return {"anyOf": choices}
    if origin is abc.Mapping:
        return {"type": "object", "additionalProperties": type_schema(arguments[1], shared)}
    return {"type": "array", "items": type_schema(arguments[0], shared)}


def record_schema(record, shared):
    """Follows `forensics.documents.base.plain`."""
    properties, required = {}, []
    hints = get_type_hints(record)
    for member in fields(record):
        hint = hints[member.name]
        if member.metadata.get("inline"):
            for inner in filter(is_dataclass, (hint, *get_args(hint))):
                merged = record_schema(inner, shared)
                properties |= merged["properties"]
                required += merged["required"] if inner is hint else []
        elif not member.metadata.get("private"):
            properties[member.name] = type_schema(hint, shared)
            required += [] if record in (Source, Problem) and member.default is None else [member.name]
    return {"type": "object", "properties": properties, "required": required}


def schema():
    shared = {}
    choices = [
        {"properties": {"command": {"const": document.command or None}}, **type_schema(document, shared)}
        for document in DOCUMENTS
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
