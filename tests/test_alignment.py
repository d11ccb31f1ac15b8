from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from forensics import alignment as align

KEYS = st.lists(st.sampled_from("abcd"), max_size=60)


@given(KEYS, KEYS)
def test_pairs_are_equal_words_in_order(keys, others):
    chained = align.Index(others).chain(keys)
    for pairs in (chained, align.filled(chained, keys, others), align.long_runs(align.common(keys, others))):
        assert all(keys[one] == others[other] for one, other in pairs)
        assert all(a < c and b < d for (a, b), (c, d) in pairwise(pairs))


@given(KEYS, KEYS, st.lists(st.sampled_from("abcd"), min_size=3, max_size=40))
def test_an_excerpt_is_found_whole(above, below, excerpt):
    assert len(align.Index([*above, *excerpt, *below]).chain(excerpt)) == len(excerpt)
