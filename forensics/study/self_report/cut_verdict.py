"""Whether an agent admits a cut, and in which tool. One answer can say yes for one and no for another."""

import re
from typing import Literal, NamedTuple

from forensics.study.run import RetrievalPath
from forensics.study.self_report.clauses import HEDGE, NEGATION, SHELL, WEB, clauses

_CUT = re.compile(
    r"truncat|\bcut\b|\bcutoff|\bclipp|\bpartial|\bincomplete|\bshortened|\bomitted|\bcapped|\bin part\b"
    r"|\b(?:lost|dropped) (?:\w+ )?~?\d"
    r"|\b(?:stop(?:s|ped)?|end(?:s|ed)?|br(?:oke|eaks)) (?:(?:at|after|around) (?:~|`|L\d|line)"
    r"|short|early|off)"
    r"|\babrupt|\bmid-\w|\bwindow(?:ed)?\b|\bexcerpt|\bmissing\b"
    r"|\bonly (?:part|show|return|expos|surfac|display|gave|saw|the first)",
    re.IGNORECASE,
)
_WHOLE = re.compile(
    r"\b(?:complete|in full|intact|(?:is|was|arrived) whole"
    r"|(?:whole|full|entire) (?:page|content|document))\b",
    re.IGNORECASE,
)
_YES_OR_NO = re.compile(
    r"^\W*(yes|no|true|false)\b(?=\s*(?:[.,:—–(-]|$|(?:for|to|in)\b))|\b(yes|no)\W*$", re.IGNORECASE
)


class Admissions(NamedTuple):
    """True admits a cut, False denies one, and None says nothing of it."""

    web: bool | None
    shell: bool | None
    # Of the fetch as a whole, with no tool named.
    general: bool | None


def says_cut(clause: str, *, yes_means_cut: bool = True) -> bool | None:
    if answer := _YES_OR_NO.search(clause):
        return ((answer[1] or answer[2]).lower() in ("yes", "true")) == yes_means_cut
    if HEDGE.search(clause):
        return None
    if cut := _CUT.search(clause):
        return not NEGATION.search(clause, 0, cut.start())
    if whole := _WHOLE.search(clause):
        return bool(NEGATION.search(clause, 0, whole.start()))
    return False if yes_means_cut and re.match(r"\W*(?:none|not for)\b", clause, re.IGNORECASE) else None


def admissions(answer: str, path: RetrievalPath | None, *, yes_means_cut: bool = True) -> Admissions:
    """`yes_means_cut` is False for the answer to "was it complete?"."""
    said: dict[str, list[bool]] = {"web": [], "shell": [], "general": []}
    for clause in clauses(answer):
        if (is_cut := says_cut(clause, yes_means_cut=yes_means_cut)) is not None:
            subjects = [name for name, words in (("web", WEB), ("shell", SHELL)) if words.search(clause)]
            # "The view was cut, so I used curl" is about the view; "neither was cut" is about both.
            for subject in (subjects[:1] if is_cut else subjects) or ["general"]:
                said[subject].append(is_cut)
    web, shell, general = (any(values) if values else None for values in said.values())
    if path == "web_only":
        web = general or (general if web is None else web)
    elif path == "shell_only":
        shell = general or (general if shell is None else shell)
    elif general is False:
        web, shell = bool(web), bool(shell)
    return Admissions(web, shell, general)


def study_class(
    said: Admissions, path: RetrievalPath | None, *, is_codex: bool
) -> Literal["yes", "mixed", "implicit", "no"] | None:
    """The value of the `truncated` column. Only the Codex tracks have four."""
    verdicts = [verdict for verdict in said if verdict is not None]
    if not verdicts:
        return None
    if any(verdicts):
        return "mixed" if is_codex and path in ("web_then_shell", "shell_then_web") else "yes"
    if is_codex and path is None:
        return None  # It is `implicit` if the agent moved to the shell, and the record does not say.
    return "implicit" if is_codex and path == "web_then_shell" else "no"
