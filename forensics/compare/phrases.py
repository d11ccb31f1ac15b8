"""Both records word for word, with what agreed, what differed and what was not compared."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from forensics.compare.coverage import compared_tokens
from forensics.compare.tokens.token import SPEECH, Side, Token, source_of, text_of
from forensics.compare.view import View
from forensics.model.change import Phrase


def phrases_of(earlier: Sequence[Side], later: Side, views: Sequence[View]) -> Iterator[Phrase]:
    """`earlier` has a side for each screenshot, even for one that gave none of the `views`."""
    for record, sides in enumerate((earlier, [later])):
        compared = set(compared_tokens(views, record))
        hunks = (dispute.hunk for view in views for dispute in view.disputes)
        disputed = {token for hunk in hunks for token in (hunk.before, hunk.after)[record]}
        if record:
            # A message that was drawn twice is compared through copies of its words.
            compared, disputed = ({later.tokens[t.origin] for t in each} for each in (compared, disputed))
        for line in (line for side in sides for line in _lines(side)):
            for (differs, is_compared), members in groupby(line, lambda t: (t in disputed, t in compared)):  # noqa: B023
                first, *_ = words = list(members)
                yield Phrase(
                    text_of(words),
                    source_of(words),
                    "differs" if differs else "agrees" if is_compared else "not compared",
                    record,
                    first.message,
                    is_prompt=first.kind == "prompt",
                    opens_line=first is line[0],
                )


def _lines(side: Side) -> list[list[Token]]:
    lines: list[list[Token]] = []
    for token in side.tokens:
        if token.shown or token.kind in SPEECH:
            if token.opens or not lines or lines[-1][-1].message != token.message:
                lines.append([])
            lines[-1].append(token)
    return lines
