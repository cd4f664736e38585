import sys
from dataclasses import replace

import pytest

from datamodules.errors import InputError
from datamodules.scheme import Scheme
from lightning_modules.baselines import BASELINES
from lightning_modules.scoring.totals import scores

SCHEME = Scheme("toy", link_types=("support", "attack"))


@pytest.mark.parametrize("name", ["svm_linear", "svm_rbf"])
@pytest.mark.parametrize("heads_given", [False, True])
def test_an_svm_learns_links_and_types_that_only_the_words_tell(name, heads_given, splits):
    train, val, test = splits
    svm = BASELINES[name](SCHEME, window=None, heads_given=heads_given)
    svm.fit(train, val)
    assert scores(test, svm.predict(test), SCHEME, ["relation"])["relation/strict_macro_f1"] > 0.9


def test_a_tree_scheme_gets_trees(splits):
    train, val, test = splits
    svm = BASELINES["svm_linear"](replace(SCHEME, structure="tree"))
    svm.fit(train, val)
    for document in svm.predict(test):
        assert len({link.tail for link in document.links}) == len(document.links) == len(document.units) - 1


def test_links_without_types_are_learnt(splits):
    train, val, test = (
        [replace(d, links=[replace(link, type=None) for link in d.links]) for d in split] for split in splits
    )
    svm = BASELINES["svm_linear"](Scheme("bare"))
    svm.fit(train, val)
    assert scores(test, svm.predict(test), svm.scheme, ["relation"])["relation/link_f1"] > 0.9


def test_what_training_leaves_out_is_counted(splits, monkeypatch):
    train, val, _ = splits
    monkeypatch.setattr(BASELINES["svm_rbf"], "most_pairs", 100)
    svm = BASELINES["svm_rbf"](SCHEME, window=2)
    svm.fit([*train, train[0].without_labels()], val)
    assert svm.left_out == {
        "documents without link labels": 1,
        "links outside the window": sum(abs(link.head - link.tail) > 2 for d in train for link in d.links),
        "unlinked pairs beyond the sample": 14 * len(train) - 100,
    }


def test_the_seed_decides_the_sample(splits, monkeypatch):
    monkeypatch.setattr(BASELINES["svm_rbf"], "most_pairs", 60)
    weights = []
    for seed in (0, 0, 1):
        svm = BASELINES["svm_rbf"](SCHEME, seed=seed)
        svm.fit(*splits[:2])
        weights.append(svm.machine.weights.tolist())
    assert weights[0] == weights[1] != weights[2]


def test_a_window_that_holds_no_link_is_reported(make_document):
    far = [make_document("abc", [(0, 2, "support")])]
    with pytest.raises(InputError, match="no training link lies inside the window"):
        BASELINES["svm_linear"](SCHEME, window=1).fit(far, far)


def test_a_missing_package_names_the_extra(splits, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    with pytest.raises(InputError, match=r"\.\[baselines\]"):
        BASELINES["svm_linear"](SCHEME).fit(*splits[:2])
