"""What every baseline promises."""

from dataclasses import replace

import pytest

from datamodules.document import Document
from datamodules.errors import InputError
from datamodules.scheme import Scheme
from lightning_modules.baselines import BASELINES

SCHEME = Scheme("toy", link_types=("support", "attack"))


@pytest.fixture(params=BASELINES)
def kind(request):
    return BASELINES[request.param]


@pytest.fixture
def fitted(kind, splits):
    def fit(scheme=SCHEME, **arguments):
        baseline = kind(scheme, **arguments)
        baseline.fit(*splits[:2])
        return baseline

    return fit


def test_predictions_keep_the_document_and_owe_nothing_to_its_labels(fitted, splits):
    gold = [
        replace(d, units=[replace(unit, type="fact", main=True) for unit in d.units], meta={"subset": "a"})
        for d in splits[2]
    ]
    blanks = [document.without_labels() for document in gold]
    baseline = fitted()
    predicted = baseline.predict(iter(gold))
    assert predicted == baseline.predict(blanks)
    assert [replace(document, links=None) for document in predicted] == blanks


def test_with_heads_given_links_end_only_on_true_heads(fitted, splits):
    gold = [*splits[2], replace(splits[2][0], links=())]
    for true, guess in zip(gold, fitted(heads_given=True).predict(gold), strict=True):
        assert guess.head_units <= true.head_units


def test_links_stay_inside_the_window(fitted, splits):
    predicted = fitted(window=1).predict(splits[2])
    assert all(abs(link.head - link.tail) == 1 for document in predicted for link in document.links)


def test_links_stay_inside_a_paragraph_where_the_scheme_says_so(fitted, splits):
    lines = [replace(document, text=document.text.replace(". ", ".\n")) for document in splits[2]]
    predicted = fitted(replace(SCHEME, within_paragraph=True)).predict(lines)
    assert [document.links for document in predicted] == [()] * len(lines)


def test_documents_too_short_for_a_pair_get_no_links(fitted, make_document):
    predicted = fitted().predict([Document("empty", ""), make_document(["Alone."])])
    assert [document.links for document in predicted] == [(), ()]


def test_a_saved_baseline_predicts_the_same(kind, fitted, splits, tmp_path):
    baseline, loaded = fitted(), kind(SCHEME)
    baseline.save(tmp_path / "model")
    loaded.load_state(tmp_path / "model")
    assert loaded.predict(splits[2]) == baseline.predict(splits[2])
    assert loaded.chosen == baseline.chosen
    assert {path.name for path in (tmp_path / "model").iterdir()} <= {"baseline.json", "model.safetensors"}


def test_a_file_cut_short_is_reported(kind, fitted, tmp_path):
    fitted().save(tmp_path)
    for path in tmp_path.iterdir():
        whole = path.read_bytes()
        path.write_bytes(whole[: len(whole) // 2])
        with pytest.raises(InputError, match="incomplete or damaged"):
            kind(SCHEME).load_state(tmp_path)
        path.write_bytes(whole)


def test_an_empty_window_is_refused(kind):
    with pytest.raises(InputError, match="1 or more"):
        kind(SCHEME, window=0)


@pytest.mark.parametrize("name", ["adjacent", "svm_linear"])
def test_nothing_is_chosen_without_validation_links(name, splits):
    with pytest.raises(InputError, match="validation split has no links"):
        BASELINES[name](SCHEME).fit(splits[0], [])
