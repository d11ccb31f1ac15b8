"""Tells the files that forensics wrote, in this or an earlier release, from everybody else's."""

import json
import re
from contextlib import suppress
from os import PathLike
from pathlib import Path

OVERLAY_SUFFIX = ".overlay.png"
PANEL_COLOUR = (255, 47, 160)

# Every page, Markdown file, JSON document and overlay says who made it, within its first bytes.
_SIGNATURE = re.compile(
    rb'\A<!doctype html>.*<meta name="generator" content="forensics |\A<!-- Made by forensics '
    rb'|\A(?:\xef\xbb\xbf)?\s*\{\s*"schema":\s*\d+,\s*"tool":\s*\{\s*"name":\s*"forensics"'
    rb"|\A\x89PNG.*tEXtSoftware\x00forensics ",
    re.DOTALL,
)
_FINDINGS_HEADER = re.compile(
    rb"(?:\xef\xbb\xbf)?kind,value,basis,unit,original,kept,layer,first,total,url,action,ref_id,lineno,"
    rb"response_length,position,command,doubtful,text,path,line,box,pointer(?P<more>(?:,\w+)*)\r?\n"
)
_HEAD_BYTES = 1024


def is_signed(path: str | PathLike[str]) -> bool:
    return bool(_SIGNATURE.match(head_of(path)))


def is_ours(path: Path) -> bool:
    """Whether forensics wrote the file, as far as its content shows."""
    return is_signed(path) or _is_findings_table(path) or _is_text_of_capture(path) or _is_plain_overlay(path)


def head_of(path: str | PathLike[str]) -> bytes:
    with suppress(OSError), Path(path).open("rb") as stream:
        return stream.read(_HEAD_BYTES)
    return b""


def _is_findings_table(path: Path) -> bool:
    """Further fields follow in order of name, so a column that a person added usually shows."""
    header = _FINDINGS_HEADER.match(head_of(path))
    return header is not None and (more := header["more"].split(b",")) == sorted(more)


def _is_text_of_capture(path: Path) -> bool:
    """Plain text has no room for a signature, so it is held against the document that `ocr` put beside it."""
    record = path.with_suffix(".json")
    if path.suffix != ".txt" or not is_signed(record):
        return False
    try:
        document, text = json.loads(record.read_bytes()), path.read_text(encoding="utf-8")
        [capture] = document["images"] or document["recordings"]
        lines = [line["text"] for line in capture["lines"] if line["region"] == "conversation"]
    except (OSError, ValueError, LookupError, TypeError):
        return False
    if document["images"]:
        return text.split() == " ".join(lines).split()
    # Each of a recording's lines stands between its times.
    rows = text.split("\n")[:-1]
    return len(rows) == len(lines) and all(line in row for line, row in zip(lines, rows, strict=True))


def _is_plain_overlay(path: Path) -> bool:
    """Release 1.0 did not sign its overlays, but framed the conversation in a colour of its own."""
    record = Path(str(path).removesuffix(OVERLAY_SUFFIX) + ".json")
    if not path.name.endswith(OVERLAY_SUFFIX) or not is_signed(record):
        return False
    from PIL import Image

    with suppress(OSError, ValueError), Image.open(path) as picture:
        colours = picture.getcolors(picture.width * picture.height) or []
        return any(colour == PANEL_COLOUR for _, colour in colours)
    return False
