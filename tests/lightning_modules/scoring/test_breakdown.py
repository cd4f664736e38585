import numpy as np
import pytest
from scipy.stats import binom
from sklearn.metrics import precision_recall_fscore_support

from datamodules.document import Document, Link, Unit
from datamodules.scheme import Scheme
from lightning_modules.scoring.breakdown import breakdown
from lightning_modules.scoring.tasks import measures

SCHEME = Scheme("toy", unit_types=("a", "b", "c"), link_types=("support",))
RELATION = measures(SCHEME, ["relation"])


def linked(name, size, pairs, **meta):
    links = None if pairs is None else [Link(*pair, "support") for pair in pairs]
    return Document(name, "x" * size, [Unit(i, i + 1) for i in range(size)], links, meta)


def test_class_figures_equal_scikit_learn():
    true, guessed = np.random.default_rng(0).choice(SCHEME.unit_types, size=(2, 50)).tolist()
    gold, predicted = (
        [Document("d", "x" * 50, [Unit(i, i + 1, label) for i, label in enumerate(labels)])]
        for labels in (true, guessed)
    )
    classes = breakdown(gold, predicted, measures(SCHEME, ["unit_type"]))["classes"]["unit_type/weighted_f1"]
    expected = precision_recall_fscore_support(true, guessed)
    for name, values in zip(["precision", "recall", "f1", "support"], expected, strict=True):
        assert [classes[label][name] for label in "abc"] == pytest.approx(values)


def test_links_are_counted_by_the_side_and_distance_of_the_tail():
    gold = [linked("a", 30, [(0, 1), (1, 2), (9, 4), (0, 20), (0, 21)]), linked("unlabelled", 2, None)]
    predicted = [linked("a", 30, [(0, 1), (9, 3), (0, 21), (1, 29)]), linked("unlabelled", 2, [(0, 1)])]
    distances = breakdown(gold, predicted, RELATION)["distances"]
    assert [(name, row["support"], row["precision"], row["recall"]) for name, row in distances.items()] == [
        ("6-10 before", 0, 0, 0),
        ("3-5 before", 1, 0, 0),
        ("1 after", 2, 1, 0.5),
        ("11-20 after", 1, 0, 0),
        ("21+ after", 1, 0.5, 1),
    ]


@pytest.fixture
def coin_tosses():
    """One true and one predicted link a document, so link F1 is the share of documents that are right."""
    gold = [linked(str(i), 2, [(0, 1)], subset="easy" if i < 70 else "hard") for i in range(100)]
    return gold, [linked(str(i), 2, [(0, 1) if i < 70 else (1, 0)]) for i in range(100)]


def test_the_interval_of_a_share_is_the_binomial_one(coin_tosses):
    interval = breakdown(*coin_tosses, RELATION, resamples=3000)["intervals"]["relation/link_f1"]
    assert interval == pytest.approx(np.array(binom.interval(0.95, 100, 0.7)) / 100, abs=0.011)


def test_intervals_depend_on_the_seed_and_not_on_order_or_repeats_by_annotators(coin_tosses):
    gold, predicted = coin_tosses
    first = breakdown(gold, predicted, RELATION, resamples=50)["intervals"]
    assert breakdown(gold[::-1] * 2, predicted[::-1] * 2, RELATION, resamples=50)["intervals"] == first
    assert breakdown(gold, predicted, RELATION, resamples=50, seed=1)["intervals"] != first


def test_a_class_that_a_resample_lacks_does_not_lower_the_interval():
    gold = [linked("rare", 3, [(0, 1)]), *(linked(str(i), 2, []) for i in range(9))]
    assert list(breakdown(gold, gold, RELATION, resamples=100)["intervals"].values()) == [[1, 1]] * 3


def test_one_document_or_no_resamples_gives_no_interval(coin_tosses):
    gold, predicted = coin_tosses
    assert breakdown(gold[:1], predicted[:1], RELATION)["intervals"] == {}
    assert breakdown(gold, predicted, RELATION, resamples=0)["intervals"] == {}


def test_subsets_are_scored_apart_and_together(coin_tosses):
    result = breakdown(*coin_tosses, RELATION, resamples=0)
    assert result["relation/link_f1"] == pytest.approx(0.7)
    assert {name: row["relation/link_f1"] for name, row in result["subsets"].items()} == {
        "easy": 1,
        "hard": 0,
    }


def test_a_long_document_is_scored_without_listing_its_pairs():
    size = 20_000  # 400 million pairs
    chain = [linked("long", size, [(i, i + 1) for i in range(size - 1)])]
    classes = breakdown(chain, chain, RELATION)["classes"]["relation/strict_macro_f1"]
    assert classes["none"]["support"] == (size - 1) ** 2
