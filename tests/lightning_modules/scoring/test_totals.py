"""Every measure against scikit-learn, on lists that name each pair or unit."""

from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from datamodules.document import Document, Link, Unit
from datamodules.scheme import Scheme
from lightning_modules.scoring.totals import scores

COARSE = {"aim": "plan", "method": "plan", "result": "outcome"}
SCHEME = Scheme("toy", unit_types=tuple(COARSE), link_types=("support", "attack"), coarse_types=COARSE)
LINK_CLASSES = ["none", "support", "attack"]
quick = settings(derandomize=True, deadline=None, max_examples=40)


def document(size, links, types=None, main=None):
    units = [Unit(i, i + 1, types[i] if types else None, main=i == main) for i in range(size)]
    return Document("d", "x" * size, units, None if links is None else [Link(*link) for link in links])


@st.composite
def documents(draw, size, tree, link_types):
    if tree:
        order = draw(st.permutations(range(size)))
        pairs = [(draw(st.sampled_from(order[:i])), order[i]) for i in range(1, size)]
    else:
        pairs = draw(st.lists(st.sampled_from(list(permutations(range(size), 2))), unique=True))
    links = [(*pair, draw(st.sampled_from(link_types))) for pair in pairs]
    types = [draw(st.sampled_from(SCHEME.unit_types)) for _ in range(size)]
    return document(size, links, types, draw(st.integers(0, size - 1)))


@st.composite
def splits(draw, tree):
    sizes = draw(st.lists(st.integers(2, 6), min_size=1, max_size=4))
    gold = [draw(documents(size, tree, SCHEME.link_types)) for size in sizes]
    return gold, [draw(documents(size, tree, (*SCHEME.link_types, "foreign"))) for size in sizes]


def reference(gold, predicted, items, label, classes, average):
    rows = [
        (label(true, item), label(guess, item))
        for true, guess in zip(gold, predicted, strict=True)
        for item in items(true)
    ]
    if not rows:
        return None
    return pytest.approx(f1_score(*zip(*rows, strict=True), labels=classes, average=average, zero_division=0))


def units(doc):
    return range(len(doc.units))


def link_type(doc, pair):
    return next((link.type for link in doc.links if (link.head, link.tail) == pair), "none")


def direction(doc, pair):
    i, j = pair
    return (
        "forw" if link_type(doc, (j, i)) != "none" else "back" if link_type(doc, (i, j)) != "none" else "none"
    )


@quick
@given(splits(tree=False))
def test_relation_scores_equal_scikit_learn(split):
    def every(doc):
        return permutations(units(doc), 2)

    def onto_true_heads(doc):
        return [pair for pair in every(doc) if any(link.head == pair[0] for link in doc.links)]

    def linked(doc, pair):
        return link_type(doc, pair) != "none"

    found = scores(*split, SCHEME, ["relation"])
    assert found["relation/strict_macro_f1"] == reference(*split, every, link_type, LINK_CLASSES, "macro")
    assert found["relation/link_f1"] == reference(*split, every, linked, [True], "macro")
    assert found.get("relation/paper_macro_f1") == reference(
        *split, onto_true_heads, link_type, LINK_CLASSES, "macro"
    )


@quick
@given(splits(tree=True))
def test_sciarg_scores_equal_scikit_learn(split):
    def ordered(doc):
        return list(combinations(units(doc), 2))

    def released(doc):
        return [*ordered(doc), ordered(doc)[-1][::-1]]

    def relation(doc, unit):
        return next((link.type for link in doc.links if link.tail == unit), "none")

    directions = ["none", "back", "forw"]
    assert scores(*split, SCHEME, ["direction", "relation_type", "unit_type", "main_unit"]) == {
        "direction/macro_f1": reference(*split, ordered, direction, directions, "macro"),
        "direction/released_macro_f1": reference(*split, released, direction, directions, "macro"),
        "relation_type/weighted_f1": reference(*split, units, relation, None, "weighted"),
        "unit_type/weighted_f1": reference(*split, units, lambda d, i: d.units[i].type, None, "weighted"),
        "unit_type/coarse_weighted_f1": reference(
            *split, units, lambda d, i: COARSE[d.units[i].type], None, "weighted"
        ),
        "main_unit/macro_f1": reference(*split, units, lambda d, i: d.units[i].main, None, "macro"),
    }


def test_a_score_with_nothing_to_count_is_left_out():
    tasks = ["relation", "unit_type", "main_unit"]
    guess = document(2, [(0, 1, "support")], ["aim", "aim"], main=0)
    assert scores([], [], SCHEME, tasks) == {}
    assert scores([document(2, None)], [guess], SCHEME, tasks) == {}
    assert set(scores([document(2, [])], [guess], SCHEME, tasks)) == {
        "relation/strict_macro_f1",
        "relation/link_f1",
    }


def test_links_without_types_get_link_f1_alone():
    untyped = [document(2, [(0, 1)])]
    assert scores(untyped, untyped, Scheme("bare"), ["relation", "relation_type"]) == {"relation/link_f1": 1}


@pytest.mark.parametrize("links", [[(0, 1), (1, 0)], [(1, 0), (0, 1)]])
def test_links_both_ways_have_no_right_direction(links):
    found = scores([document(2, [(0, 1)])], [document(2, links)], SCHEME, ["direction"])
    assert found == {"direction/macro_f1": 0, "direction/released_macro_f1": 0}
