from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datamodules import Document, Link, Unit
from datamodules.analysis.validation import problems
from datamodules.corpora import open_corpus
from datamodules.scheme import Scheme
from lightning_modules.decoding import best_parents, decode_links


@st.composite
def arc_tables(draw, most=5):
    units = draw(st.integers(1, most))
    reach = draw(st.integers(1, units))
    pairs = [(h, t) for h in range(units) for t in range(units) if 0 < abs(h - t) <= reach]
    scores = draw(st.lists(st.none() | st.integers(-9, 9), min_size=len(pairs), max_size=len(pairs)))
    return units, {pair: score for pair, score in zip(pairs, scores, strict=True) if score is not None}


def acyclic(parents):
    for unit in range(len(parents)):
        for _ in parents:
            unit = None if unit is None else parents[unit]
        if unit is not None:
            return False
    return True


@settings(derandomize=True, deadline=None, max_examples=400)
@given(arc_tables(), st.booleans())
def test_the_best_forest_equals_brute_force(table, one_root):
    units, scores = table

    def worth(parents):
        total = sum(scores[head, tail] for tail, head in enumerate(parents) if head is not None)
        return (-list(parents).count(None) if one_root else 0, total)

    choices = [[None, *(h for h, t in scores if t == tail)] for tail in range(units)]
    found = best_parents(units, [(*pair, score) for pair, score in scores.items()], one_root)
    assert acyclic(found)
    assert worth(found) == max(worth(parents) for parents in product(*choices) if acyclic(parents))


@settings(derandomize=True, deadline=None, max_examples=100)
@given(arc_tables(most=9), st.sampled_from(["ampere", "essays", "cdcp"]), st.randoms(use_true_random=False))
def test_decoded_links_pass_the_schemes_own_check(table, corpus, random):
    units, scores = table
    scheme = open_corpus(corpus).scheme
    types = scheme.unit_types or ("fact", "evaluation", "request")
    text = "".join(random.choice(["a ", "a ", "a\n"]) for _ in range(units))
    spans = [Unit(2 * index, 2 * index + 1, random.choice(types)) for index in range(units)]
    candidates = [(Link(*pair, "support"), score) for pair, score in scores.items()]
    links = decode_links(Document("d", text, spans), scheme, candidates)
    assert problems(Document("d", text, spans, links), scheme) == []


@pytest.mark.parametrize(
    ("structure", "expected"),
    [("graph", {(0, 1), (1, 0), (2, 1)}), ("forest", {(1, 0), (2, 1)}), ("tree", {(1, 0), (2, 1), (2, 3)})],
)
def test_each_structure_keeps_the_best_links_that_it_allows(make_document, structure, expected):
    margins = {(0, 1): 3, (1, 0): 2, (2, 1): 2, (2, 3): -1}
    candidates = [(Link(*pair), margin) for pair, margin in margins.items()]
    links = decode_links(make_document("abcd"), Scheme("s", structure=structure), candidates)
    assert {(link.head, link.tail) for link in links} == expected


def test_a_very_long_document_of_nested_cycles_decodes_to_one_chain():
    units = 20_000
    arcs = [(i, i + 1, 1.0) for i in range(units - 1)] + [(i + 1, i, 0.9) for i in range(units - 1)]
    assert best_parents(units, arcs, one_root=True) == [None, *range(units - 1)]
