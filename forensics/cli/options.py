"""Arguments that several commands share."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from forensics.errors import ForensicsError
from forensics.model.source import Box
from forensics.recognition.options import EngineName, ReadOptions

Function = Callable[..., None]
Decorator = Callable[[Function], Function]


class _Path(click.Path):
    """A shell leaves `~` alone in quotes, and after `--out=`."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)  # noqa: PTH111


# readable=False: an unreadable file is one problem in a batch, not a usage error.
PATH = _Path(path_type=Path, readable=False)


def flag(*names: str, help: str) -> Decorator:
    return click.option(*names, is_flag=True, help=help)


def path(*names: str, metavar: str, help: str, default: str | None = None) -> Decorator:
    return click.option(*names, type=PATH, metavar=metavar, default=default, show_default=True, help=help)


paths = click.argument("paths", nargs=-1, required=True, type=PATH, metavar="PATH...")
optional_paths = click.argument("paths", nargs=-1, type=PATH, metavar="[PATH...]")
as_json = flag("--json", "as_json", help="Print one JSON document.")
model_dir = path("--model-dir", metavar="DIR", help="A folder with a PP-OCR recogniser (.onnx).")
tokenizer_dir = path("--tokenizer-dir", metavar="DIR", help="A folder with o200k_base.tiktoken.")
patterns = path("--patterns", metavar="DIR", help="A folder of your own rules, added to ours.")
store = path("--store", metavar="DIR", default="results/sealed", help="The store's folder.")
decisions = path(
    "--decisions", metavar="FILE", help="What a person decided. Default: results/decisions.jsonl."
)
all_chats = flag("--all", "all_chats", help="Take every chat in an app's own folder, and not only the tests.")
tests = click.option("--test", "tests", multiple=True, metavar="ID", help="Runs of this test.")
since = click.option(
    "--since",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="DATE",
    help="Test runs from this day on, such as 2026-07-21.",
)
whole_pictures = flag("--whole-pictures", help="Show all of each capture, and not only the conversation.")


def reading(function: Function) -> Function:
    """The options of every command that reads images. It gets them as `reading`, a `ReadOptions`."""

    @click.option(
        "--engine",
        type=click.Choice(get_args(EngineName)),
        default=ReadOptions().engine,
        show_default=True,
        help="The OCR engine.",
    )
    @click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="Workers. Default: one a core.")
    @flag("--no-cache", help="Neither read nor write the OCR cache.")
    @click.option("--region", metavar="L,T,R,B", help="Where the conversation is, in pixels.")
    @model_dir
    @wraps(function)
    def with_options(
        engine: EngineName,
        jobs: int | None,
        no_cache: bool,
        region: str | None,
        model_dir: Path | None,
        **others: Any,
    ) -> None:
        function(reading=ReadOptions(engine, jobs, not no_cache, _parse_region(region), model_dir), **others)

    return with_options


def _parse_region(text: str | None) -> Box | None:
    if text is None:
        return None
    try:
        box = Box(*map(int, text.split(",")))
    except (TypeError, ValueError):
        box = None
    if box is None or min(box) < 0 or box.width <= 0 or box.height <= 0:
        raise ForensicsError(
            f"--region {text} is no box. Give left,top,right,bottom, such as 480,60,1840,1300."
        )
    return box
