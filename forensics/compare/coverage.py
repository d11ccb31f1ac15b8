"""How much was compared, and what was left out and why."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from forensics.compare.ownership.exclusions import TIMER
from forensics.compare.tokens.token import SPEECH, Side, Token, source_of, text_of
from forensics.compare.view import View
from forensics.model.change import Uncompared

_QUOTED_WORDS = 40


def compared_tokens(views: Sequence[View], side: int) -> list[Token]:
    """Of the earlier record for a `side` of 0, and of the later for 1."""
    hunks = [hunk for view in views for hunk in (*view.alike, *(dispute.hunk for dispute in view.disputes))]
    judged = [token for hunk in hunks for token in (hunk.before, hunk.after)[side]]
    return [*(pair[side] for view in views for pair in view.agreed), *judged]


def share_of(tokens: Sequence[Token], compared: set[int]) -> float:
    speech = [token for token in tokens if token.kind in SPEECH]
    return sum(token.index in compared for token in speech) / max(len(speech), 1)


def answer_share(views: Sequence[View], side: Side, compared: set[int]) -> float:
    """The compared share of the final answer in the most compared turn, or of that turn if it has none."""
    if side.medium == "paste":
        # A paste does not mark its answer, so also try the text after the last prompt that was matched.
        prompts = [other.origin for view in views for one, other in view.agreed if one.kind == "prompt"]
        return max(share_of(side.tokens[start:], compared) for start in (0, max(prompts, default=-1) + 1))
    turns = Counter(side.tokens[index].turn for index in sorted(compared))
    turn = max(turns, key=turns.__getitem__, default=None)
    tokens = [token for token in side.tokens if token.turn == turn]
    return share_of([token for token in tokens if token.is_final] or tokens, compared)


def left_out(views: Sequence[View], after: Side, compared: set[int]) -> Iterator[Uncompared]:
    """First what the earlier record shows and could not be used, then the later record's unchecked words."""
    reasons: dict[int, str] = {}
    for view in views:
        own = set(view.matching.before.tokens)
        why = {token: token.hidden for token in view.matching.before.tokens if token.shown and token.hidden}
        reasons |= {other.origin: why[one] for one, other in view.matching.token_pairs if one in why}
        for exclusion in view.excluded:
            if exclusion.tokens[0] not in own:
                reasons |= dict.fromkeys((token.origin for token in exclusion.tokens), exclusion.reason)
            elif exclusion.reason != TIMER:
                why |= dict.fromkeys(exclusion.tokens, exclusion.reason)
        yield from _stretches(view.matching.before.tokens, why)
    unseen = (
        "not in the screenshots"
        if views and views[0].matching.before.medium == "screen"
        else "in one record only"
    )
    missed = [token for token in after.tokens if token.kind in SPEECH and token.index not in compared]
    yield from _stretches(after.tokens, {token: reasons.get(token.index, unseen) for token in missed})


def _stretches(tokens: Sequence[Token], reasons: Mapping[Token, str]) -> Iterator[Uncompared]:
    for (reason, _, _), members in groupby(tokens, key=lambda t: (reasons.get(t), t.message, t.source.path)):
        if reason:
            stretch = list(members)
            text = text_of(stretch[:_QUOTED_WORDS]) + " …" * (len(stretch) > _QUOTED_WORDS)
            yield Uncompared(text, source_of(stretch), reason)
