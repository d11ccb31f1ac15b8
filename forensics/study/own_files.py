"""Knows the files that forensics wrote. Inside a study's folder, they must not come back as evidence."""

import os
import re
from collections.abc import Sequence
from pathlib import PurePath

from forensics.inputs.files import InputFile

# Every page, Markdown file, JSON document and decision says who made it, within its first lines.
_SIGNATURE = re.compile(
    rb'\A<!doctype html>.*<meta name="generator" content="forensics |\A<!-- Made by forensics '
    rb'|\A(?:\xef\xbb\xbf)?\s*\{\s*"schema":\s*\d+,\s*"tool":\s*\{\s*"name":\s*"forensics"'
    rb'|\A(?:\xef\xbb\xbf)?\s*\{\s*"forensics_decision":',
    re.DOTALL,
)
_HEAD_BYTES = 1024
_OUR_NAMES = re.compile(r"cutpoints\.csv|.+\.overlay\.png|.+\.\d{8}-\d{6}(?:-\d+)?\.bak")


def is_signed(path: str | PurePath) -> bool:
    try:
        with open(path, "rb") as stream:  # noqa: PTH123
            return bool(_SIGNATURE.match(stream.read(_HEAD_BYTES)))
    except OSError:
        return False


def without_own_files(files: Sequence[InputFile], outputs: Sequence[PurePath] = ()) -> list[InputFile]:
    """`outputs` are files that this command is about to write."""
    written = set(map(os.path.realpath, outputs))
    signed = {file.path for file in files if not file.is_image and is_signed(file.path)}

    def is_own(path: str) -> bool:
        return (
            path in signed
            # `forensics ocr --out` writes an image's text beside its .json.
            or (path.endswith(".txt") and f"{path.removesuffix('.txt')}.json" in signed)
            or bool(_OUR_NAMES.fullmatch(PurePath(path).name))
            or os.path.realpath(path) in written
        )

    return [file for file in files if not is_own(file.path)]
