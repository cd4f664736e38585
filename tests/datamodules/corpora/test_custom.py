from dataclasses import replace

import pytest

from datamodules import InputError
from datamodules.corpora import open_corpus
from datamodules.formats import FORMATS, write_documents
from lightning_modules.heads import head_weights
from lightning_modules.settings import ModelSettings


@pytest.fixture
def custom(tmp_path):
    def corpus(documents, **options):
        write_documents(
            [replace(d, id=str(i)) for i, d in enumerate(documents)], "jsonl", tmp_path / "own.jsonl"
        )
        return open_corpus("custom", train=str(tmp_path / "own.jsonl"), **options)

    return corpus


@pytest.mark.parametrize(
    ("labels", "structure", "heads"),
    [
        ({"types": "xyx"}, "graph", ["unit_type"]),
        ({"main": 0}, "graph", ["main_unit"]),
        ({"links": [(0, 1, "pro"), (1, 2, "con")]}, "tree", ["direction", "relation_type"]),
        ({"links": [(0, 1, None), (1, 2, None)]}, "tree", ["direction"]),
        ({"links": [(0, 1, None)]}, "forest", ["relation"]),
        ({"links": [(0, 1, "pro"), (2, 1, "pro")], "types": "xyx"}, "graph", ["unit_type", "relation"]),
    ],
)
def test_the_labels_decide_the_structure_and_the_heads(custom, make_document, labels, structure, heads):
    scheme = custom([make_document("abc", **labels)]).scheme
    assert (scheme.structure, list(head_weights(ModelSettings(), scheme))) == (structure, heads)


def test_a_zero_weight_takes_one_head_from_the_automatic_choice(custom, make_document):
    scheme = custom([make_document("abc", types="xyx", main=0)]).scheme
    assert list(head_weights(ModelSettings(heads={"main_unit": 0}), scheme)) == ["unit_type"]


def test_links_must_be_typed_in_all_files_or_in_none(custom, make_document, tmp_path):
    write_documents([make_document("ab", [(0, 1, None)])], "jsonl", tmp_path / "val.jsonl")
    corpus = custom([make_document("ab", [(0, 1, "pro")])], val=str(tmp_path / "val.jsonl"))
    corpus.documents("train")
    with pytest.raises(InputError, match="Give types to both"):
        corpus.documents("val")


def test_a_named_scheme_gives_the_rules_and_the_data_the_labels(custom, make_document, caplog):
    scheme = custom([make_document("ab", [(0, 1, "pro")], ["fact", "request"])], scheme="ampere").scheme
    assert (scheme.structure, scheme.link_types) == ("forest", ("pro",))
    assert ("fact", "request") in scheme.forbidden
    assert "break the scheme" in caplog.text


def test_a_tenth_is_held_out_and_no_text_is_on_both_sides(custom, make_document):
    corpus = custom([make_document([f"t{i % 20}", "b"], main=0) for i in range(40)] + [make_document("ab")])
    train, val = ({d.text for d in corpus.documents(split)} for split in ("train", "val"))
    assert (len(train), len(val), train & val) == (18, 2, set())
    assert corpus.left_out == {"documents without labels": 1}


def test_data_that_cannot_train_is_refused(custom, make_document):
    with pytest.raises(InputError, match="no document has labels"):
        custom([make_document("ab")]).documents("train")
    with pytest.raises(InputError, match=r"--data\.val"):
        custom([make_document("ab", main=0)]).documents("train")
    with pytest.raises(InputError, match="means no link"):
        custom([make_document("ab", [(0, 1, "none")])]).documents("train")


@pytest.mark.parametrize("to", ["jsonl", "brat", "csv", "aif", "label_studio"])
def test_fit_trains_on_every_format(fit, tmp_path, to):
    path = tmp_path / f"own{FORMATS[to].suffix or ''}"
    write_documents(open_corpus("sample").documents("test"), to, path)
    metrics = fit(tmp_path / "run", "--data.train", path, configs=["custom"])
    assert {"val/direction/macro_f1", "val/relation_type/weighted_f1"} <= metrics.keys()
    assert not any(key.startswith("test/") for key in metrics)
