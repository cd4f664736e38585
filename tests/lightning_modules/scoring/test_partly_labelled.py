from dataclasses import replace
from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from datamodules import Document, Link, Unit
from datamodules.document import Judged
from datamodules.scheme import Scheme
from lightning_modules.scoring.totals import scores

PAIRS = list(permutations(range(4), 2))
BLANK = Document("d", "abcd", [Unit(i, i + 1) for i in range(4)])
one_way = st.lists(st.sampled_from(PAIRS), unique_by=frozenset).map(set)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(one_way, one_way, st.frozensets(st.integers(0, 3), max_size=3), st.frozensets(st.sampled_from(PAIRS)))
def test_only_judged_pairs_are_scored(true, guessed, units, pairs):
    gold, predicted = (
        replace(BLANK, links=[Link(*pair, "support") for pair in side]) for side in (true, guessed)
    )
    gold = gold.only(Judged(units, pairs))
    known = [pair for pair in PAIRS if pair in pairs or pair[1] in units]
    found = scores([gold], [predicted], Scheme("s", link_types=("support",)), ["relation", "direction"])

    def expected(rows, label, labels):
        sides = ([label(links, pair) for pair in rows] for links in (true, guessed))
        return (
            pytest.approx(f1_score(*sides, labels=labels, average="macro", zero_division=0)) if rows else None
        )

    def direction(links, pair):
        return 1 if pair in links else 2 if pair[::-1] in links else 0

    onto_heads = [pair for pair in known if pair[0] in gold.head_units]
    settled = [
        pair
        for pair in combinations(range(4), 2)
        if {pair, pair[::-1]} <= set(known) or {pair, pair[::-1]} & true & set(known)
    ]
    assert found.get("relation/strict_macro_f1") == expected(known, set.__contains__, [False, True])
    assert found.get("relation/paper_macro_f1") == expected(onto_heads, set.__contains__, [False, True])
    assert found.get("direction/macro_f1") == expected(settled, direction, [0, 1, 2])
