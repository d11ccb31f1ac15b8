"""The cutpoints that prose claims. One sentence can list several, and the page's last line is not one."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from forensics.findings.passage import Passage
from forensics.findings.rules import Hit, Rules, sentence_around

# Most sentences name no further line, and are spared the long rule.
_LINE = re.compile(r"(?i)L(?:ine\D{0,14})?\d|\b(?:and|or)\s\d")
_REACH = 200


def claimed_cutpoints(
    hits: Sequence[Hit], totals: Collection[int], passage: Passage, rules: Rules
) -> Iterator[Hit]:
    """`totals` are the page lengths that the same passage gives."""
    # Lines count from 0, but people also count from 1.
    last_lines = {*totals, *(total - 1 for total in totals)}
    for hit in hits:
        if not hit.rule.built_in:
            yield from [hit] if hit.value not in last_lines else []
            continue
        for each in _with_further_lines(hit, passage, rules):
            if each.value not in last_lines and not _is_the_pages_end(each, totals, passage, rules):
                yield each


def _with_further_lines(hit: Hit, passage: Passage, rules: Rules) -> Iterator[Hit]:
    """A sentence says "stopped" once, and goes on to name where other views did."""
    yield hit
    # One rule reads on past its line, up to the first digit of the next.
    end = passage.text.rfind("/L", *hit.span) if hit.rule.id == "prose.line-of-total" else hit.span[1]
    while (
        end >= 0
        and _LINE.search(passage.text, end, end + _REACH)
        and (further := rules["prose.further-line"].pattern.match(passage.text, end))
    ):
        end = further.end()
        yield replace(hit, span=(hit.span[0], end), value=int(further["value"]), groups={})


def _is_the_pages_end(hit: Hit, totals: Collection[int], passage: Passage, rules: Rules) -> bool:
    # The rules know the line's place in its sentence by this mark.
    sentence = "¶".join(sentence_around(passage.text, hit.span[1], hit.span[1]))

    def says(rule_id: str) -> bool:
        return rules[rule_id].pattern.search(sentence) is not None

    page_goes_on = isinstance(hit.value, int) and any(total > hit.value for total in totals)
    is_end = says("prose.paged-to-end") or (not page_goes_on and says("prose.page-ends"))
    return is_end and not says("prose.ends-too-soon")
