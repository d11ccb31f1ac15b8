"""Tells whether two records are of one conversation. Reports of different runs can be nearly identical."""

import re
from collections import Counter
from collections.abc import Sequence

from forensics.compare.align.matching import share_found
from forensics.compare.tokens.token import SPEECH, Token, text_of
from forensics.compare.view import View
from forensics.compare.witnesses import Difference
from forensics.model.conversation import Conversation

_LEAST_SHARE = 0.4
# With fewer words of speech, a screenshot says nothing about which conversation it shows.
_TELLING_WORDS = 12
_SHARED_WORDS = 6
_RUN_NAME = re.compile(r"https?://|^\W*[A-Z]{1,4}-\d+\W*$")
_FIGURE = re.compile(r"\d{3}|\d[.,]\d")


def is_one_session(before: object, after: object) -> bool:
    if not (isinstance(before, Conversation) and isinstance(after, Conversation)):
        return False
    return before.session.id is not None and before.session.id == after.session.id


def is_foreign(view: View) -> bool:
    """Whether it shares too little with the later record for a difference to mean an edit."""
    if share_found(view.matching) >= _LEAST_SHARE or _shares_prompt_and_prose(view):
        return False
    # An archive can have lost most of what a screenshot shows, and a later screenshot can show less.
    recorded = sum(token.kind in SPEECH for token in view.matching.after.tokens)
    is_pictured = view.matching.after.medium == "screen"
    return len(view.agreed) < (min(20, 0.5 * recorded) if is_pictured else 0.7 * recorded) or not view.agreed


def _shares_prompt_and_prose(view: View) -> bool:
    """Runs of one test share their prompt, but an agent does not word its remarks alike twice."""
    kinds = Counter(other.kind for _, other in view.agreed if not other.is_final)
    return min(kinds["prompt"], kinds["prose"]) >= _SHARED_WORDS


def has_speech(view: View) -> bool:
    return sum(token.kind in SPEECH and not token.hidden for token in view.matching.ones) >= _TELLING_WORDS


def why_another_run(differences: Sequence[Difference], views: Sequence[View]) -> str | None:
    edits = [difference.hunk for difference in differences if difference.is_edit]
    renamed = [
        hunk
        for hunk in edits
        if hunk.before and hunk.after and any(token.kind == "prompt" for token in hunk.tokens)
        if any(_RUN_NAME.search(token.text) for token in hunk.after)
    ]
    if renamed and any(
        token.kind == "prose" for hunk in edits if hunk not in renamed for token in hunk.after
    ):
        before, after = (text_of(tokens)[:80] for tokens in (renamed[0].before, renamed[0].after))
        return f"one prompt has {before} where the other has {after}, and the answers differ too"
    differing = _figures(
        [token for hunk in edits if _figures(hunk.before) and hunk.below for token in hunk.after]
    )
    agreeing = _figures([other for view in views for _, other in view.agreed if other.kind == "prose"])
    if len(differing) >= 3 and len(differing) > len(agreeing):
        return f"{len(differing)} of the {len(differing) + len(agreeing)} figures that were compared differ"
    return None


def _figures(tokens: Sequence[Token]) -> set[str]:
    return {token.key for token in tokens if _FIGURE.search(token.text)}
