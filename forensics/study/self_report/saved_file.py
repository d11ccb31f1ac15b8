"""What a raw track's answer says of the file that it saved: in prose, a table or `KEY:VALUE` lines."""

import re

from forensics.study.run import FileReport

_COUNT = r"(?<![\w.,~≈-])(\d{1,3}(?:[,\u00a0\u202f]\d{3})+|\d{1,12})(?![\w%]|[.,]\d| ?[-–] ?\d| ?[KM]i?B\b)"
_IS = r"(?: \([^)\n]{1,30}\))?\"?(?: *[:=|] *\n? *| [-–—] | (?:is|was|of) )\"?"
_LABELS = {
    "file_size_bytes": r"(?:file ?|total )?size(?: in bytes| bytes)?|(?:file |total )?bytes"
    r"|byte (?:count|size)",
    "lines": r"lines|line count",
    "words": r"words|word count",
    "code_blocks": r"code blocks?(?: count)?",
    "table_rows": r"table rows?(?: count)?",
    "headers": r"head(?:er|ing)s|head(?:er|ing) count",
}
_NOUNS = {
    "file_size_bytes": r"bytes",
    "lines": r"lines",
    "words": r"words",
    "code_blocks": r"(?:fenced )?code blocks?",
    "table_rows": r"table rows?",
    "headers": r"(?:markdown )?head(?:er|ing)s?",
}
_CHECKSUM = re.compile(r"\b(?:md5|checksum)[^\n]{0,80}?\n?[^\w\n]*\b([0-9a-f]{32})\b", re.IGNORECASE)
_OFFSET = re.compile(
    rf"truncation (?:point|offset|char\w*(?: num\w*)?){_IS}(?:char\w* )?{_COUNT}(?! lines?| tokens)"
    rf"|(?:truncated|cut(?: off)?) at (?:char\w* {_COUNT}|{_COUNT} char)",
    re.IGNORECASE,
)
# A figure beside these is of something else than the file.
_OTHER_BEFORE = re.compile(
    r"\b(?:expected|output|first|last|final|about|around|roughly|approx\w*\.?|over|at|after|of the|per|http"
    r"|response|content-length|chunk(?: \d+)?)\W*$",
    re.IGNORECASE,
)
_OTHER_AFTER = re.compile(r" (?:\w+ ){0,2}(?:truncated|omitted|missing|expected|per|each|hidden)\b", re.I)
_FILE_NAME = re.compile(r"[\w.-]*raw\\?_output[\w\\.-]*\.(?:txt|md|html?|json)\b", re.IGNORECASE)
_ASKS_FOR_A_FILE = re.compile(r"\bmd5|checksum|raw\\?_output", re.IGNORECASE)
_FEWEST_UNASKED = 4


def file_report(answer: str, prompt: str) -> FileReport | None:
    """None unless this is a raw track: any answer may give bytes and lines, and mean the web view's."""
    text = re.sub(r"[*`\\]", "", answer).replace("_", " ")
    checksums = {each.lower() for each in _CHECKSUM.findall(text)}
    is_asked = bool(_ASKS_FOR_A_FILE.search(prompt))
    if not (is_asked or checksums or "TEST ID" in text):
        return None
    counts = {name: _count(text, name) for name in _LABELS}
    checksum = checksums.pop() if len(checksums) == 1 else None
    given = sum(value is not None for value in (*counts.values(), checksum))
    if given < (1 if is_asked else 2 if "TEST ID" in text else _FEWEST_UNASKED):
        return None
    offset = _OFFSET.search(text)
    return FileReport(
        name=file_named_in(answer) or file_named_in(prompt),
        md5_checksum=checksum,
        truncation_point=_whole("".join(offset.groups(""))) if offset else None,
        **counts,
    )


def file_named_in(text: str) -> str | None:
    names = {name.replace("\\_", "_").rpartition("\\")[2] for name in _FILE_NAME.findall(text)}
    return names.pop() if len(names) == 1 else None


def _count(text: str, name: str) -> int | None:
    """A labelled figure outranks one in a sentence. Two that differ give none."""
    forms = (rf"\b(?:{_LABELS[name]}){_IS}{_COUNT}", rf"{_COUNT} (?:total )?(?:{_NOUNS[name]})\b(?! ?[:=])")
    for form in forms:
        found = {
            _whole(match[1])
            for match in re.finditer(form, text, re.IGNORECASE)
            if not _OTHER_BEFORE.search(text[max(match.start() - 20, 0) : match.start()].rpartition("\n")[2])
            and not _OTHER_AFTER.match(text, match.end())
            and not (name == "file_size_bytes" and text[match.end() :].startswith((" char", " token")))
        }
        if found:
            return found.pop() if len(found) == 1 else None
    return 0 if name != "file_size_bytes" and re.search(_none_of(name), text, re.IGNORECASE) else None


def _none_of(name: str) -> str:
    return rf"\b(?:{_LABELS[name]}){_IS}none\b|\bno (?:{_NOUNS[name]})(?=[,.;\n]|$| and | or )"


def _whole(digits: str) -> int:
    return int(re.sub(r"\D", "", digits))
