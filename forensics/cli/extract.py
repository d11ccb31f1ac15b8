"""`forensics extract`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from forensics.cli import options
from forensics.cli.command import command
from forensics.cli.running import run_to_lines
from forensics.model.progress import Progress
from forensics.recognition.options import ReadOptions

if TYPE_CHECKING:
    from forensics.documents.extract import ExtractResult
    from forensics.model.finding import Basis


@command
@options.paths
@options.path("--out", metavar="FILE", help="Save the findings as .csv or .json.")
@click.option(
    "--kind", "kinds", multiple=True, metavar="KIND", help="Keep these kinds. Repeat it, or use commas."
)
@click.option(
    "--basis", type=click.Choice(("observed", "claimed")), help="Keep only observations, or only claims."
)
@options.flag("--all", "show_all", help="Print every finding, and take every chat in an app's own folder.")
@options.reading
@options.patterns
@options.tokenizer_dir
@options.flag("--download-tokenizer", help="Fetch tiktoken's vocabulary (3.6 MB) once, for exact counts.")
@options.as_json
def extract(
    paths: tuple[Path, ...],
    out: Path | None,
    kinds: tuple[str, ...],
    basis: "Basis | None",
    show_all: bool,
    reading: ReadOptions,
    patterns: Path | None,
    tokenizer_dir: Path | None,
    download_tokenizer: bool,
    as_json: bool,
) -> None:
    """List the tool calls, cuts, cutpoints and leaks in screenshots, transcripts and pasted text.

    Example:
      forensics extract samples/study
      forensics extract run.jsonl --kind cutpoint,truncation --out findings.csv
    """
    from forensics.api.extract import extract
    from forensics.findings.tokens import download_vocabulary

    def operation(progress: Progress) -> "ExtractResult":
        if download_tokenizer:
            download_vocabulary()
        return extract(
            paths,
            kinds=[kind.strip() for listed in kinds for kind in listed.split(",")],
            basis=basis,
            out=out,
            options=reading,
            patterns=patterns,
            tokenizer_dir=tokenizer_dir,
            progress=progress,
            all_chats=show_all,
            for_display=not as_json,
        )

    def show(result: "ExtractResult") -> Iterable[str]:
        from forensics.report.terminal.extract import lines

        return lines(result, everything=show_all or bool(kinds), filtered=bool(kinds or basis))

    run_to_lines(operation, show, as_json)
