"""Loads and checks the TOML files of rules: ours, and a user's own."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any, cast, get_args

import regex

from forensics.errors import ForensicsError
from forensics.findings.rules import CREDENTIAL, LABEL, Example, Pattern, Place, Rule, Rules, RuleTimeout
from forensics.inputs.files import PathArgument, describe_os_error
from forensics.inputs.text import open_lines, read_whole, split_text
from forensics.labels import Label
from forensics.model.conversation import Event, EventKind
from forensics.model.source import Source

_PATTERN_KEYS = ("pattern", "near", "if_before", "unless_before", "unless_after")
_WORD_LISTS = ("where", "apps", "needs", "rejects")
_TYPES: dict[str, type] = {
    **dict.fromkeys(("id", "kind", "meaning", "value", *_PATTERN_KEYS), str),
    **dict.fromkeys((*_WORD_LISTS, "matches"), list),
    "own_line": bool,
    "fields": dict,
}
_TYPE_NAMES = {str: "a string", list: "a list", bool: "true or false", dict: "a table"}
_REQUIRED = ("id", "kind", "meaning", "pattern", "matches", "rejects")
# A finding has these keys already.
_RESERVED = frozenset(
    {"kind", "basis", "text", "source", "rule", "path", "line", "box", "pointer", "passage"}
)
_CREDENTIALS = "credentials.toml"
_TERM = regex.compile(r"\{\{(\w+)\}\}")


class _Broken(Exception):
    """What is wrong with one rule."""


class _CompiledOnUse:
    """Compiling all our patterns takes longer than reading most logs, which need few of them."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    @cached_property
    def _compiled(self) -> Pattern:
        return regex.compile(self.pattern, regex.MULTILINE)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        # Kept, so that later uses cost nothing.
        return self.__dict__.setdefault(name, getattr(self._compiled, name))


def load_rules(user_dir: PathArgument | None = None, *, check: bool = True) -> Rules:
    """Our rules, then those in `user_dir`. With `check`, each of the user's must pass its own examples."""
    if user_dir is None:
        return _our_rules()
    folder = Path(user_dir)
    try:
        paths = [folder] if folder.is_file() else _files_in(folder)
    except OSError as error:
        raise ForensicsError(describe_os_error(error), folder) from error
    if not paths:
        raise ForensicsError("holds no .toml file of rules. Check the path.", folder)
    rules = _load(_rule_files(), paths)
    for rule in rules:
        if check and not rule.built_in and (fault := next(faults_of(rule, rules), None)):
            raise ForensicsError(fault, rule.path)
    return rules


def faults_of(rule: Rule, rules: Rules) -> Iterator[str]:
    """Runs a rule's examples through the matcher, in each place where the rule applies."""
    kinds: dict[EventKind, None] = {
        "prose" if p in ("prose", "notes") else "tool_output": None for p in rule.where
    }
    # The context keys hold only in prose, so that is where a rule for both must reject.
    strictest: EventKind = "prose" if "prose" in kinds else "tool_output"

    def values(text: str, kind: EventKind) -> list[int | str | None]:
        if rule.kind == CREDENTIAL:
            return [text[start:end] for start, end in rule.secrets(text, text.lower())]
        return [hit.value for hit in rules.hits_of(rule, Event(kind, text, Source(rule.path)))]

    try:
        for example in rule.matches:
            for found in (values(example.text, kind) for kind in kinds):
                if not found or example.value not in (None, *found):
                    outcome = f"gives {found[0]!r}, not {example.value!r}, for" if found else "does not match"
                    yield f"rule {rule.id} {outcome} its example {example.text!r}. Mend one or the other."
                    break
        for text in rule.rejects:
            if values(text, strictest):
                yield f"rule {rule.id} matches {text!r}, which it must reject. Narrow its pattern."
    except RuleTimeout:
        yield f"rule {rule.id} takes too long on its own examples. Simplify its pattern."


@cache
def _our_rules() -> Rules:
    return _load(_rule_files(), [])


@cache
def credential_rules() -> Rules:
    """Ours. They are apart from the others, so that a command that prints only JSON never loads them."""
    return _load([_our_folder() / _CREDENTIALS], [])


def _rule_files() -> list[Path]:
    return [path for path in _files_in(_our_folder()) if path.name != _CREDENTIALS]


def _our_folder() -> Path:
    """Inside the package in a wheel, and beside it in a clone."""
    package = Path(__file__).resolve().parent.parent
    return package / "patterns" if (package / "patterns").is_dir() else package.parent / "patterns"


def _files_in(folder: Path) -> list[Path]:
    return sorted(p for p in folder.iterdir() if p.suffix.lower() == ".toml" and not p.name.startswith("."))


def _load(our_paths: list[Path], user_paths: list[Path]) -> Rules:
    rules: dict[str, Rule] = {}
    terms: dict[str, str] = {}
    words: list[str] = []
    # Ours are compiled first, so that a user's terms cannot change them.
    for paths, built_in in ((our_paths, True), (user_paths, False)):
        files = {path: _read(path) for path in paths}
        for content in files.values():
            terms |= content.get("terms", {})
            words += content.get("ocr_words", [])
        for path, content in files.items():
            for number, entry in enumerate(content.get("rule", []), 1):
                try:
                    rule = _rule(entry, terms, path, built_in)
                    if rules.setdefault(rule.id, rule) is not rule:
                        raise _Broken(f"has the id of a rule in {rules[rule.id].path}. Choose another")
                except _Broken as fault:
                    raise ForensicsError(
                        f"rule {entry.get('id') or f'number {number}'} {fault}.", path
                    ) from None
    return Rules(list(rules.values()), words)


def _read(path: Path) -> dict[str, Any]:
    with open_lines(str(path)) as stream:
        lines = split_text(read_whole(stream, str(path)), str(path))
    try:
        content = tomllib.loads("\n".join(lines))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        message = (
            f"{_rule_at_fault(lines, error)}is not valid TOML: {error}. Put patterns in 'single quotes'."
        )
        raise ForensicsError(message, path) from None
    rules, terms, words = content.get("rule", []), content.get("terms", {}), content.get("ocr_words", [])
    sound = _is_list_of(rules, dict) and _is_list_of(words, str) and all(words) and isinstance(terms, dict)
    if (
        not sound
        or not _is_list_of(list(terms.values()), str)
        or content.keys() - {"rule", "terms", "ocr_words"}
    ):
        raise ForensicsError("may hold only [[rule]] tables, a [terms] table and an ocr_words list.", path)
    return content


def _rule_at_fault(lines: list[str], error: Exception) -> str:
    """A file that does not parse has no rules yet, so the id is looked for above the error's line."""
    place = regex.search(r"at line (\d+)", str(error))
    table = "\n".join(lines[: int(place[1]) if place else None]).rpartition("[[rule]]")[2]
    named = regex.search(r"""(?m)^\s*id\s*=\s*["'](.+?)["']""", table)
    return f"rule {named[1]} " if named else ""


def _is_list_of(value: object, item_type: type) -> bool:
    return isinstance(value, list) and all(isinstance(item, item_type) for item in value)


def _rule(entry: dict[str, Any], terms: Mapping[str, str], path: Path, built_in: bool) -> Rule:
    _check_shape(entry)
    keys: dict[str, Any] = entry | {key: tuple(entry[key]) for key in _WORD_LISTS if key in entry}
    keys |= {key: _compiled(key, entry[key], terms, built_in) for key in _PATTERN_KEYS if key in entry}
    keys["matches"] = tuple(map(_example, entry["matches"]))
    rule = Rule(**keys, path=str(path), built_in=built_in)
    if not rule.where or set(rule.where) - set(get_args(Place)):
        raise _Broken(f"has an unknown place in `where`. Choose from {', '.join(get_args(Place))}")
    if rule.kind == LABEL and rule.value not in get_args(Label):
        raise _Broken(f"needs one of these labels as its `value`: {', '.join(get_args(Label))}")
    groups = () if built_in else rule.pattern.groupindex
    if taken := _RESERVED & {*groups, *rule.fields} | {"value"} & rule.fields.keys():
        raise _Broken(f"uses the reserved name `{min(taken)}` for a group or field. Rename it")
    if not all(isinstance(value, str | int) for value in rule.fields.values()):
        raise _Broken("may have only strings, integers and booleans in `fields`")
    return rule


def _check_shape(entry: dict[str, Any]) -> None:
    for key, value in entry.items():
        if key not in _TYPES:
            raise _Broken(f"has the unknown key `{key}`. The keys are {', '.join(_TYPES)}")
        if not isinstance(value, _TYPES[key]):
            raise _Broken(f"needs {_TYPE_NAMES[_TYPES[key]]} for `{key}`")
        if key in _WORD_LISTS and not _is_list_of(value, str):
            raise _Broken(f"needs a list of strings for `{key}`")
    if missing := [key for key in _REQUIRED if not entry.get(key)]:
        raise _Broken(f"lacks `{missing[0]}`. Every rule needs {', '.join(_REQUIRED)}")


def _compiled(key: str, source: str, terms: Mapping[str, str], built_in: bool) -> Pattern:
    def expand(text: str, within: tuple[str, ...]) -> str:
        for name in _TERM.findall(text):
            if name not in terms or name in within:
                raise _Broken(f"uses the term {{{{{name}}}}}, which is undefined or defined by itself")
        return _TERM.sub(lambda term: f"(?:{expand(terms[term[1]], (*within, term[1]))})", text)

    if built_in:
        return cast(Pattern, _CompiledOnUse(expand(source, ())))
    try:
        return regex.compile(expand(source, ()), regex.MULTILINE)
    except (regex.error, ValueError, OverflowError, RecursionError) as error:
        raise _Broken(f"has a broken `{key}`: {error}") from None


def _example(entry: object) -> Example:
    match entry:
        case str():
            return Example(entry)
        case [str(text), int() | str() as value]:
            return Example(text, value)
    raise _Broken('needs each of `matches` to be "text" or ["text", value]')
