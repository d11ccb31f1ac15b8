"""What a logged shell command fetches, reads and writes. Commands are parsed, never run."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import dropwhile, pairwise

_LONGEST_COMMAND = 20_000
_URL = re.compile(r"https?://|\$\{?\w*url", re.IGNORECASE)
_FETCHERS = frozenset({"curl", "wget", "http", "xh", "lynx", "w3m", "invoke-webrequest", "iwr", "curl.exe"})
_FETCHING_CODE = re.compile(r"urlopen\(|urlretrieve\(|(?:requests|httpx|https?)\.get\(|\bfetch\(|Net::HTTP")
_READERS = frozenset({"cat", "head", "tail", "wc", "md5", "md5sum", "shasum", "sha256sum", "xxd", "nl"})
# Their first operand is a pattern or a script.
_SEARCHERS = frozenset({"sed", "rg", "grep", "awk", "jq"})
_TAKES_A_VALUE = re.compile(r"-[ABCegmt]|--(?:glob|type|include|exclude|max-count)")
_OUTPUT_OPTIONS = {
    "curl": re.compile(r"-[a-zA-Z]*[oD]|--output|--dump-header"),
    "wget": re.compile(r"-[a-zA-Z]*O|--output-document"),
}
# These make files whose names the command does not give.
_WRITES_UNNAMED = re.compile(
    r"\bcurl\b[^|;&]*\s(?:-[a-zA-Z]*O\b|--remote-name)|\b(?:wget|unzip|tar|gunzip|split|git|make|npm|pip)\b"
)
_FILE_NAME = re.compile(r"[\w~./\\: -]*[\w-]\.[A-Za-z]\w{0,7}|/[\w./-]+")
# Assignments, the shell's own words, and programs that only run another, with their time limit.
_BEFORE_A_PROGRAM = re.compile(
    r"\w+=.*|if|then|elif|else|do|while|until|[!{}]|time|env|command|exec|sudo|g?timeout|\d+s?", re.DOTALL
)
_PREPARES = frozenset({"cd", "set", "export", "mkdir", "mktemp", "rm", "trap", "echo", "printf", "for"})
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\})")
_LITERAL_ASSIGNMENT = re.compile(r"(\w+)=([^$`]{1,500})")
_SUBSTITUTION = re.compile(r"\$\((.+)\)", re.DOTALL)
_HERE_DOCUMENT = re.compile(r"<<-?\s*(['\"]?)(\w+)\1([^\n]*)\n.*?(?:\n\s*\2\b|\Z)", re.DOTALL)
_WRAPPER = re.compile(r"\S*\b(?:ba|z)?sh -l?c (['\"]?)(.*)\1", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Command:
    # Each simple command in it: the program's name, then its arguments, then any file on its input.
    steps: tuple[tuple[str, ...], ...]
    reads: tuple[str, ...]
    # All that it may have read: folders, globs and variables too, but never a search's pattern.
    looks_in: tuple[str, ...]
    writes: tuple[str, ...]
    fetches: bool
    writes_unnamed: bool
    # True if it sends output to a file, whether or not the file has a literal name.
    saves: bool

    @property
    def programs(self) -> tuple[str, ...]:
        return tuple(step[0] for step in self.steps)

    @property
    def main_program(self) -> str | None:
        """The one that fetches, else the first that does more than prepare."""
        return min(self.programs, key=lambda name: (name not in _FETCHERS, name in _PREPARES), default=None)


def may_fetch(text: str) -> bool:
    """Far quicker than parsing, and true of every command that fetches."""
    has_url = ("://" in text or "$" in text) and _URL.search(text)
    return bool(has_url or (("(" in text or "::" in text) and _FETCHING_CODE.search(text)))


# A command is asked about several times in a row: whether it fetches, and then what it does.
@lru_cache(maxsize=16)
def parse_command(text: str) -> Command:
    text = text[:_LONGEST_COMMAND].strip()
    if wrapped := _WRAPPER.fullmatch(text):
        text = wrapped[2]
    steps: list[tuple[str, ...]] = []
    reads: list[str] = []
    looks_in: list[str] = []
    writes: list[str] = []
    for words in _expanded(_simple_commands(_HERE_DOCUMENT.sub(r"\3", text))):
        redirected = [(sign, name) for sign, name in pairwise(words) if set(sign) <= set("<>&") and sign]
        writes += [name for sign, name in redirected if ">" in sign and not name.isdecimal()]
        fed = [name for sign, name in redirected if sign == "<"]
        reads += fed
        taken = {word for pair in redirected for word in pair}
        words = list(dropwhile(_BEFORE_A_PROGRAM.fullmatch, (word for word in words if word not in taken)))
        if words:
            program = words[0].rpartition("/")[2].lower()
            steps.append((program, *words[1:], *fed))
            reads += _operands_read(program, words[1:])
            looks_in += _operands_searched(program, words[1:])
            writes += _operands_written(program, words[1:])
    runs_fetcher = any(step[0] in _FETCHERS for step in steps)
    return Command(
        tuple(steps),
        _files(reads),
        (*reads, *looks_in),
        _files(writes),
        fetches=bool(_FETCHING_CODE.search(text) or (runs_fetcher and _URL.search(text))),
        writes_unnamed=bool(_WRITES_UNNAMED.search(text)),
        saves=any(name != "-" for name in writes),
    )


def _expanded(commands: list[list[str]]) -> Iterator[list[str]]:
    """With the variables that the command itself set filled in, and quoted `$(...)` as commands too."""
    values: dict[str, str] = {}
    for words in commands:
        words = [_VARIABLE.sub(lambda use: values.get(use[1] or use[2], use[0]), word) for word in words]
        for word in words:
            if inner := _SUBSTITUTION.search(word):
                yield from _simple_commands(inner[1])
        if len(words) == 1 and (assigned := _LITERAL_ASSIGNMENT.fullmatch(words[0])):
            values[assigned[1]] = assigned[2]
        yield words


def _simple_commands(text: str) -> list[list[str]]:
    lexer = shlex.shlex(text.replace("\\\n", " "), posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    commands: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word and set(word) <= set("();|&\n"):
                commands.append([])
            else:
                commands[-1].append(word)
    except ValueError:
        pass  # An unclosed quote: what came before it still stands.
    return commands


def _operands_read(program: str, arguments: list[str]) -> list[str]:
    operands = [word for word in arguments if not word.startswith("-")]
    if program in _SEARCHERS:
        # An option's value may come before the pattern, so only the last operand is surely a file.
        return operands[1:][-1:] if arguments[-2:-1] == operands[-2:-1] else []
    return operands if program in _READERS else []


def _operands_searched(program: str, arguments: list[str]) -> list[str]:
    if program not in _SEARCHERS or "--files" in arguments:
        return []
    pairs = pairwise(["", *arguments])
    operands = [
        word for last, word in pairs if not word.startswith("-") and not _TAKES_A_VALUE.fullmatch(last)
    ]
    return operands if "-e" in arguments else operands[1:]


def _operands_written(program: str, arguments: list[str]) -> list[str]:
    if option := _OUTPUT_OPTIONS.get(program):
        return [name for word, name in pairwise(arguments) if option.fullmatch(word)]
    operands = [word for word in arguments if not word.startswith("-")]
    return operands if program == "tee" else operands[1:][-1:] if program in ("cp", "mv") else []


def _files(names: list[str]) -> tuple[str, ...]:
    """Literal names only: a variable or a glob could be any file."""
    files = (name for name in names if _FILE_NAME.fullmatch(name) and not name.startswith(("/dev/", "http")))
    return tuple(dict.fromkeys(files))
