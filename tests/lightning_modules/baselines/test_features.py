from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from lightning_modules.baselines.features import Features, group_scale
from lightning_modules.baselines.indicators import indicator_types
from lightning_modules.baselines.tagging import tag

SENTENCES = [
    "I think the rules help children.",
    "However, nobody asked.",
    "Therefore a child needs this rule.",
]


def test_a_worked_pair_has_every_feature_of_the_papers_table(make_document):
    features = Features(lemmas=["help", "need", "child", "ask"], tags=["NN1", "NN2"])
    groups = features.groups(make_document(SENTENCES), np.array([[2, 0]]))
    found = {name: (g.toarray() if hasattr(g, "toarray") else g)[0].tolist() for name, g in groups.items()}
    assert found == {
        "head lemmas": [0, 1, 1, 0],
        "tail lemmas": [1, 0, 1, 0],
        "head tags": [1, 0],
        "tail tags": [0, 1],
        "tokens": pytest.approx(np.log1p([7, 7])),
        "units between": pytest.approx(np.log1p([1])),
        "near": [0, 1, 0, 0, 0, 0],
        "order": [0, 1],
        "head indicators": [1, 0, 0, 0],
        "tail indicators": [0, 0, 1, 0],
        "indicators between": [0, 0, 0, 1],
        "shared nouns": pytest.approx([np.log1p(2), 1]),
    }


def test_indicators_between_are_those_of_the_text_between(make_document):
    document = make_document([*SENTENCES, "Fine."], separator=" because ")
    pairs = np.array(list(permutations(range(4), 2)))
    expected = [
        indicator_types(document.text[document.units[min(p)].end : document.units[max(p)].start])
        for p in pairs
    ]
    assert Features([], []).groups(document, pairs)["indicators between"].tolist() == expected


def test_indicators_are_whole_words_in_any_case():
    assert indicator_types("A soft button, a thusly.") == [False] * 4
    assert indicator_types("AS A\nRESULT, e.g. this") == [True, True, False, False]


def test_the_vocabulary_is_the_500_most_frequent_lemmas(make_document):
    numbers = [str(number) for number in range(1000, 1600)]
    document = make_document([" ".join(numbers), " ".join(numbers[100:])])
    assert set(Features.learn([document]).lemmas) == set(numbers[100:])


def test_scaling_gives_each_group_an_equal_share_of_the_variance(splits):
    document = replace(splits[0][0], links=None)
    matrix, widths = Features.learn([document]).matrix(document, np.array(list(permutations(range(5), 2))))
    variances = (matrix.toarray() * group_scale(matrix, widths)).var(axis=0)
    totals = [part.sum() for part in np.split(variances, np.cumsum(widths)[:-1])]
    assert totals == pytest.approx([1 / len(widths)] * len(widths))


@pytest.mark.parametrize(
    ("text", "tokens"), [("", 0), ("a" * 5000, 1), ("the " * 1200, 1200), ("Don’t 😀", 3)]
)
def test_odd_units_are_tagged(text, tokens):
    assert tag(text).tokens == tokens
