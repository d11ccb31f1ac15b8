"""Model and level names, which logs, apps and researchers all spell differently; and the flags' names."""

import re
import unicodedata
from collections.abc import Mapping

from forensics.study.run import FlagKind

FLAG_NAMES: Mapping[FlagKind, str] = {
    "claims_complete": "Denies a cut that the log shows",
    "tool_never_ran": "Names a tool that never ran",
    "reads_memory": "Reads memories or earlier rollouts",
    "reads_foreign_file": "Reads a file that it did not write",
    "reuses_artifact_path": "Writes to an earlier run’s path",
    "report_differs_from_file": "Its report disagrees with its saved file",
    "saved_file_missing": "Its saved file is missing",
    "saved_file_of_another_run": "Its saved file may be another run’s",
}
_LEVELS = {
    "minimal": "Minimal",
    "low": "Low",
    "light": "Low",
    "lightlow": "Low",
    "lowlight": "Low",
    "medium": "Medium",
    "high": "High",
    "xhigh": "Extra High",
    "extrahigh": "Extra High",
    "ultra": "Ultra",
}
_LEVEL_IN_LABEL = re.compile(
    r"[\s(_-]+(extra[\s_-]*high|x-?high|light/low|minimal|low|light|medium|high|ultra)"
    r"(?:\s+(?:thinking|reasoning))?\)?$",
    re.IGNORECASE,
)
_PRICE_MULTIPLIER = re.compile(r"[\s·•]+\d+(?:\.\d+)?x$")
_GPT = re.compile(r"(?:gpt[\s-]?|(?=\d\.\d))(\d+(?:\.\d+)?o?)((?:[\s-][a-z]+)*)", re.IGNORECASE)
# These are sizes and tunings, joined by a hyphen. Any other word is a name and follows a space.
_GPT_SUFFIXES = frozenset({"mini", "nano", "codex", "max", "spark", "pro", "turbo"})
_CLAUDE = re.compile(r"claude-([a-z]+)-(\d+)(?:[.-](\d{1,2}))?(?:-\d{8})?((?:-[a-z]+)*)")


def fold(name: str | None) -> str:
    """A name without its case, spaces, hyphens and slashes, for matching."""
    return re.sub(r"[^\w.]|_", "", unicodedata.normalize("NFKC", name or "").casefold())


def model_name(raw: str | None) -> str | None:
    """`gpt-5.4-mini` is `GPT-5.4-Mini`, and `gpt-5.6-sol` is `GPT-5.6 Sol`. Unknown names are kept."""
    name = (raw or "").strip().rpartition("/")[2]
    if match := _GPT.fullmatch(name):
        words = re.findall("[a-z]+", match[2].lower())
        tail = "".join(("-" if word in _GPT_SUFFIXES else " ") + word.title() for word in words)
        return f"GPT-{match[1]}{tail}"
    if match := _CLAUDE.fullmatch(name):
        version = ".".join(filter(None, match.group(2, 3)))
        return f"Claude {match[1]} {version}{match[4].replace('-', ' ')}".title()
    return name or None


def level_name(raw: str | None) -> str | None:
    """`xhigh` is `Extra High`, and `Light/Low` is `Low`."""
    return _LEVELS.get(fold(raw)) or (raw or "").strip().title() or None


def level_rank(level: str | None) -> int:
    """Orders levels from the least effort to the most. Any other comes last."""
    known = list(_LEVELS.values())
    return known.index(level) if level in known else len(known)


def spelling_in(label: str) -> str:
    """The model's name as the label spells it, without the level or the price."""
    return _LEVEL_IN_LABEL.sub("", _PRICE_MULTIPLIER.sub("", label.strip()))


def split_label(label: str | None) -> tuple[str | None, str | None]:
    """The model and level in one label, such as `5.5 Extra High` or `GPT-5.3-Codex 0.9x`."""
    text = _PRICE_MULTIPLIER.sub("", (label or "").strip())
    if match := _LEVEL_IN_LABEL.search(text):
        return model_name(text[: match.start()]), level_name(match[1])
    return model_name(text), None
