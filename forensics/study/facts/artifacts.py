"""The files that a run wrote, and the size of the main one where a command's output gives it."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence

from forensics.study.facts.activity import Action

_LONGEST_OUTPUT_CHARS = 20_000
_HEADERS_FILE = re.compile(r"header|\.hdrs?$", re.IGNORECASE)
_WC_FLAGS = {"--lines": "l", "--words": "w", "--chars": "m", "--bytes": "c"}
_BARE_NUMBER = re.compile(r"^(?:output:)? *(\d+) *$", re.MULTILINE)
_LABELLED_SIZE = re.compile(
    r"(?<![\w-])(?:(?:total|file|size|utf-?8|body|raw|downloaded)[ _]?)?"
    r"(?:bytes|byte[ _]?(?:count|length|size)|size_download)\\?['\"]?\s*[:= ]\s*(\d+)(?![\d,.]\d)",
    re.IGNORECASE,
)


def files_written(actions: Sequence[Action], got_nothing: Collection[Action]) -> tuple[str, ...]:
    """The page that it saved comes first, and saved headers last."""
    ranks: dict[str, tuple[bool, bool]] = {}
    for action in actions:
        # A later step of the command may fail after the download has worked.
        has_more_steps = action.fetches_by_shell and action.command and len(action.command.steps) > 1
        if action not in got_nothing and (has_more_steps or not action.failed):
            for name in action.writes:
                ranks.setdefault(name, (bool(_HEADERS_FILE.search(name)), not action.fetches_by_shell))
    return tuple(sorted(ranks, key=ranks.__getitem__))


def size_in_bytes(name: str, actions: Sequence[Action], written: Collection[str]) -> int | None:
    """By the last command that measured it since it was last written."""
    size = None
    base = posixpath.basename(name)
    others = [other for other in written if other != name and not _HEADERS_FILE.search(other)]
    for action in actions:
        size = None if name in action.writes else size
        if action.output and base in action.event.text:
            output = action.output.text[:_LONGEST_OUTPUT_CHARS]
            is_alone = not any(posixpath.basename(other) in action.event.text for other in others)
            size = next(_sizes(action, actions, base, output, is_alone), size)
    return size


def _sizes(
    action: Action, actions: Sequence[Action], base: str, output: str, is_alone: bool
) -> Iterator[int]:
    """The surest first. The calls of one script share an output."""
    commands = (each.command for each in actions if each.event is action.event and each.command)
    steps = [step for command in commands for step in command.steps]
    own = [step for step in steps if base in map(posixpath.basename, step[1:])]
    path = rf"(?:\S*/)?{re.escape(base)}(?=$|\\n)"
    counts = [_wc_columns(step) for step in own if step[0] == "wc"]
    lines = re.findall(rf"(?:^|output: |\\n) *((?:\d+ +)+){path}", output, re.MULTILINE)
    if len(lines) == len(counts):
        for columns, numbers in zip(counts, map(str.split, lines), strict=True):
            # Given both -c and -m, the wc of macOS prints one number for the two.
            if len(numbers) == len(columns) and "c" in columns:
                yield int(numbers[columns.index("c")])
    if listed := re.search(
        rf"^(?:output: )?-[rwx-]{{9}}\S* +\d+ +\S+ +\S+ +(\d+) .* {path}", output, re.MULTILINE
    ):
        yield int(listed[1])
    measures = [step for step in steps if step[0] in ("wc", "stat")]
    bare = _BARE_NUMBER.findall(output)
    if len(bare) == len(measures):
        yield from (
            int(n) for step, n in zip(measures, bare, strict=True) if step in own and _gives_bytes(step)
        )
    labelled = set(_LABELLED_SIZE.findall(output))
    # What curl counts is what crossed the network, which may have been compressed.
    if is_alone and len(labelled) == 1 and "--compressed" not in action.event.text:
        yield int(labelled.pop())


def _wc_columns(step: Sequence[str]) -> list[str]:
    """In the order printed."""
    flags = "".join(_WC_FLAGS.get(word, word[1:]) for word in step if word.startswith("-")) or "lwc"
    return [flag for flag in "lwmc" if flag in flags]


def _gives_bytes(step: Sequence[str]) -> bool:
    if step[0] == "wc":
        return _wc_columns(step) == ["c"]
    return any(word.endswith(("%z", "%s")) for word in step)
