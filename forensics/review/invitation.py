"""The command that opens a result's questions."""

import os
import shlex
from collections.abc import Iterable

from forensics.inputs.files import PathArgument
from forensics.recognition.options import ReadOptions
from forensics.review.decisions import DEFAULT_FILE, Decisions


def review_command(arguments: Iterable[PathArgument], options: ReadOptions, decisions: Decisions) -> str:
    """It repeats the options that change a reading, since another reading poses other questions."""
    file = decisions.file and decisions.file.path
    flags = {
        "--decisions": None if file == str(DEFAULT_FILE) else file,
        "--engine": None if options.engine == ReadOptions().engine else options.engine,
        "--region": options.region and ",".join(map(str, options.region)),
        "--model-dir": options.model_dir,
        "--patterns": options.patterns,
    }
    given = (part for flag, value in flags.items() if value for part in (flag, str(value)))
    return shlex.join(["forensics", "review", *(os.fspath(each) for each in arguments), *given])
