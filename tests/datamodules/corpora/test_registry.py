import pytest

from datamodules.corpora import CORPORA, SPLITS, open_corpus
from datamodules.errors import InputError


@pytest.mark.parametrize("name", CORPORA)
def test_opening_a_corpus_touches_no_file(name, data):
    corpus = open_corpus(name)
    assert corpus.name == name
    assert corpus.credit
    assert not data.exists()


@pytest.mark.parametrize(
    ("name", "options", "advice"),
    [
        ("cdpc", {}, "Did you mean cdcp"),
        ("cdcp", {"annotated_only": True}, "has no options"),
        ("abstrct", {"partial_attack": True}, "Did you mean partial_attacks"),
        ("echr", {"annotated_only": "no"}, "true or false"),
    ],
)
def test_a_wrong_name_or_option_gets_advice(name, options, advice):
    with pytest.raises(InputError, match=advice):
        open_corpus(name, **options)


@pytest.mark.parametrize("name", ["sample", "cdcp"])
def test_an_unknown_split_lists_the_splits(name, data):
    with pytest.raises(InputError, match="test, train, val"):
        open_corpus(name).documents("dev")


def test_the_sample_needs_no_data_folder_and_owns_up_to_its_origin(data):
    sample = open_corpus("sample")
    ids = [document.id for split in SPLITS for document in sample.documents(split)]
    assert len(set(ids)) == len(ids) >= 48
    assert "model-written" in sample.credit
    assert sample.scheme == CORPORA["sciarg_cl"].scheme
