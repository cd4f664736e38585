import random

import pytest
from sklearn.metrics import cohen_kappa_score

from datamodules.analysis.kappa import cohen_kappa, fleiss_kappa


@pytest.mark.parametrize("seed", range(5))
def test_cohens_kappa_equals_scikit_learns(seed):
    rng = random.Random(seed)
    first = rng.choices("abcd", weights=(5, 3, 1, 1), k=60)
    second = [label if rng.random() < seed / 5 else rng.choice("bcde") for label in first]
    pairs = list(zip(first, second, strict=True))
    assert cohen_kappa(pairs) == pytest.approx(cohen_kappa_score(first, second))


def test_fleiss_kappa_of_a_worked_example():
    # Agreeing pairs per item: 1, 1/3, 1 and 0, so 84/144 are observed.
    # The labels' shares are 6/12, 5/12 and 1/12, so (36 + 25 + 1)/144 are expected.
    assert fleiss_kappa(["aaa", "aab", "bbb", "abc"]) == pytest.approx((84 - 62) / (144 - 62))


def test_fleiss_kappa_weighs_items_alike_whatever_their_number_of_labels():
    # Observed: (1 + 1/3) / 2. Shares: a (1 + 1/3) / 2, b 1/3, so 5/9 are expected. "c" has no partner.
    assert fleiss_kappa(["aa", "abb", "c", ""]) == pytest.approx((2 / 3 - 5 / 9) / (1 - 5 / 9))


@pytest.mark.parametrize("kappa", [cohen_kappa, fleiss_kappa])
@pytest.mark.parametrize("items", [[], [("a", "a"), ("a", "a")]])
def test_kappa_is_undefined_without_two_labels(kappa, items):
    assert kappa(items) is None
