import itertools
import shutil
from dataclasses import replace

import pytest

from datamodules import Document, InputError, Unit
from datamodules.analysis.validation import problems
from datamodules.corpora import open_corpus
from lightning_modules import Parser


@pytest.fixture(scope="module")
def parser(sample_run):
    return Parser.load(sample_run)


def test_raw_text_is_split_with_exact_offsets_into_a_valid_tree(parser):
    (document,) = parser.parse(["Tests 🐢 are slow.\r\n\r\nCache them."])
    assert [document.unit_text(index) for index in range(2)] == ["Tests 🐢 are slow.", "Cache them."]
    assert problems(document, parser.scheme) == []
    assert len(document.links) == 1
    assert all(unit.type and 0 < unit.prob <= 1 for unit in document.units)


def test_given_units_are_kept_and_given_labels_are_not_read(parser):
    gold = open_corpus("sample").documents("test")[0]
    assert parser.parse([gold]) == parser.parse([gold.without_labels()])
    (document,) = parser.parse([Document("x", "One. Two, three.", [Unit(0, 9), Unit(10, 15)], meta={"k": 1})])
    assert [(unit.start, unit.end) for unit in document.units] == [(0, 9), (10, 15)]
    assert (document.id, document.meta) == ("x", {"k": 1})


def test_a_result_does_not_depend_on_its_batch(parser):
    def split(document):
        labels = [(u.type, u.main) for u in document.units], [replace(k, prob=None) for k in document.links]
        return (document.id, labels), [item.prob for item in (*document.units, *document.links)]

    documents = open_corpus("sample").documents("train")[:30]
    for document, in_batch in zip(documents, parser.parse(documents), strict=True):
        labels, probabilities = split(parser.parse([document])[0])
        assert split(in_batch) == (labels, pytest.approx(probabilities, abs=1.1e-4))


def test_empty_input_gives_empty_results(parser):
    assert parser.parse([]) == []
    assert [(d.units, d.links) for d in parser.parse(["", " \n"])] == [((), ())] * 2
    assert [len(d.units) for d in parser.parse(["", "One text."])] == [0, 1]


def test_a_bare_string_is_one_document(parser):
    assert len(parser.parse("Tests are slow.")) == 1


def test_an_endless_input_streams(parser):
    assert next(parser.stream(itertools.repeat("Tests are slow."))).text == "Tests are slow."


def test_a_hugging_face_name_loads(parser, sample_run, tmp_path, monkeypatch):
    # The hub client's own cache, filled as a download would fill it, and read offline.
    repository, commit = tmp_path / "models--team--abstracts", "0" * 40
    shutil.copytree(sample_run / "model", repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert Parser.load("team/abstracts").parse(["One. Two."]) == parser.parse(["One. Two."])
    with pytest.raises(InputError, match="Check the name and your network"):
        Parser.load("team/missing")


def test_the_model_card_has_data_licence_and_scores(sample_run):
    card = (sample_run / "model/README.md").read_text()
    corpus = open_corpus("sample")
    assert all(part in card for part in (corpus.credit, corpus.licence, "`test/direction/macro_f1` | 0."))
