"""Knows the files that forensics wrote. Inside a study's folder, they must not come back as evidence."""

import os
import re
from collections.abc import Sequence
from pathlib import PurePath

from forensics.inputs.files import InputFile
from forensics.provenance import head_of, is_signed

# Decisions are ours too, but no result: they are never replaced.
_DECISION = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"forensics_decision":')
_OUR_NAMES = re.compile(r"cutpoints\.csv|.+\.overlay\.png|.+\.\d{8}-\d{6}(?:-\d+)?\.bak")


def without_own_files(files: Sequence[InputFile], outputs: Sequence[PurePath] = ()) -> list[InputFile]:
    """`outputs` are files that this command is about to write."""
    written = set(map(os.path.realpath, outputs))
    signed = {file.path for file in files if is_signed(file.path)}

    def is_own(path: str) -> bool:
        return (
            path in signed
            or bool(_DECISION.match(head_of(path)))
            # `forensics ocr --out` writes an image's text beside its .json.
            or (path.endswith(".txt") and f"{path.removesuffix('.txt')}.json" in signed)
            or bool(_OUR_NAMES.fullmatch(PurePath(path).name))
            or os.path.realpath(path) in written
        )

    return [file for file in files if not is_own(file.path)]
