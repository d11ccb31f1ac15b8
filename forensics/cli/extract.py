"""`forensics extract`."""

import atexit
import gc
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from forensics.cli import options
from forensics.cli.running import run
from forensics.model.progress import Progress
from forensics.recognition.options import ReadOptions

if TYPE_CHECKING:
    from rich.console import Console

    from forensics.documents.extract import ExtractResult


class Basis(StrEnum):
    OBSERVED = "observed"
    CLAIMED = "claimed"


Out = Annotated[
    Path | None,
    typer.Option("--out", metavar="FILE", readable=False, help="Save the findings as .csv or .json."),
]
Kinds = Annotated[
    list[str] | None,
    typer.Option("--kind", metavar="KIND", help="Keep these kinds. Repeat it, or use commas."),
]
BasisChoice = Annotated[Basis | None, typer.Option("--basis", help="Keep only observations, or only claims.")]
ShowAll = Annotated[
    bool, typer.Option("--all", help="Print every finding, and take every chat in an app's own folder.")
]
TokenizerDir = Annotated[
    Path | None, typer.Option("--tokenizer-dir", metavar="DIR", help="A folder with o200k_base.tiktoken.")
]
Download = Annotated[
    bool,
    typer.Option("--download-tokenizer", help="Fetch tiktoken's vocabulary (3.6 MB) once, for exact counts."),
]


def extract(
    paths: options.Paths,
    out: Out = None,
    kinds: Kinds = None,
    basis: BasisChoice = None,
    show_all: ShowAll = False,
    reading: ReadOptions = ReadOptions(),
    patterns: options.PatternsDir = None,
    tokenizer_dir: TokenizerDir = None,
    download_tokenizer: Download = False,
    as_json: options.AsJson = False,
) -> None:
    """List the tool calls, cuts, cutpoints and leaks in screenshots, transcripts and pasted text.

    Example:
      forensics extract samples/study
      forensics extract run.jsonl --kind cutpoint,truncation --out findings.csv
    """
    # A huge log makes millions of objects and no cycles, which the collector would search in vain,
    # and once more at exit.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)

    from forensics.api.extract import extract
    from forensics.findings.tokens import download_vocabulary

    def operation(progress: Progress) -> "ExtractResult":
        if download_tokenizer:
            download_vocabulary()
        return extract(
            paths,
            kinds=[kind.strip() for listed in kinds or () for kind in listed.split(",")],
            basis=basis.value if basis else None,
            out=out,
            options=reading,
            patterns=patterns,
            tokenizer_dir=tokenizer_dir,
            progress=progress,
            all_chats=show_all,
            for_display=not as_json,
        )

    def show(console: "Console", result: "ExtractResult") -> None:
        from forensics.report.terminal.extract import show

        show(console, result, everything=show_all or bool(kinds), filtered=bool(kinds or basis))

    run(operation, show, as_json)
