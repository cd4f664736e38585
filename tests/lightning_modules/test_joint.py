import json
from dataclasses import replace

import pytest
import torch

from datamodules import InputError, Unit
from datamodules.corpora import open_corpus
from datamodules.formats import read_documents, write_documents
from lightning_modules import Parser, saved_model
from lightning_modules.run import main

TEXTS = [document.text for document in open_corpus("sample").documents("test")]


@pytest.fixture(scope="module")
def joint_run(fit, tmp_path_factory):
    """The sample, and a second scheme in which its links are a free graph of one type."""
    folder = tmp_path_factory.mktemp("joint")
    for split in ("train", "test"):
        documents = [
            replace(
                d,
                units=[Unit(u.start, u.end) for u in d.units],
                links=[replace(k, type="backs") for k in d.links],
            )
            for d in open_corpus("sample").documents(split)[:20]
        ]
        write_documents(documents, "jsonl", folder / f"{split}.jsonl")
    files = {split: str(folder / f"{split}.jsonl") for split in ("train", "test")}
    mine = {"name": "mine", "data": {"corpus": "custom", "options": {"scheme": "graph"}, **files}}
    fit(folder / "run", "--joint.corpora", json.dumps([mine]), "--trainer.max_epochs=3")
    return folder / "run"


def test_each_corpus_is_scored_with_its_own_heads_and_learns(joint_run):
    metrics = json.loads((joint_run / "metrics.json").read_text())
    assert metrics["test/sample/direction/macro_f1"] == metrics["test/direction/macro_f1"] > 0.5
    assert metrics["test/mine/relation/link_f1"] > 0.3
    assert metrics["val/score"] == pytest.approx(
        (metrics["val/sample/score"] + metrics["val/mine/score"]) / 2
    )
    assert not any("mine/unit_type" in key or "sample/relation/" in key for key in metrics)
    assert len({id(member.encoder) for member in saved_model.load(joint_run).system.members}) == 1


@pytest.mark.parametrize(
    ("flags", "corpus", "file"),
    [([], "sample", "predictions"), (["--scheme=mine"], "mine", "predictions-mine")],
)
def test_the_saved_model_scores_the_same_again(joint_run, tmp_path, flags, corpus, file):
    assert main(["test", f"--model_dir={joint_run}", *flags, f"--out={tmp_path}"]) == 0
    metrics, again = (json.loads((run / "metrics.json").read_text()) for run in (joint_run, tmp_path))
    assert again == {key: metrics[key.replace("/", f"/{corpus}/", 1)] for key in again}
    assert (tmp_path / "predictions.jsonl").read_text() == (joint_run / f"{file}.jsonl").read_text()


def test_roles_and_links_come_from_one_pass(joint_run):
    roles, links = (Parser.load(joint_run, scheme=name).parse(TEXTS) for name in ("sciarg", "mine"))
    calls = []
    parser = Parser.load(joint_run, scheme="sciarg", links="mine")
    with torch.nn.modules.module.register_module_forward_hook(
        lambda module, *_: calls.append(type(module).__name__)
    ):
        both = parser.parse(TEXTS[:3])
    assert calls.count("Encoder") == 1
    both = parser.parse(TEXTS)
    assert [d.units for d in both] == [d.units for d in roles]
    assert [d.links for d in both] == [d.links for d in links]
    assert {link.type for d in both for link in d.links} == {"backs"}


def test_predict_chooses_the_scheme(joint_run, sample_run, tmp_path):
    out = tmp_path / "out.jsonl"
    assert (
        main(["predict", "--corpus=sample", f"--model_dir={joint_run}", "--scheme=mine", f"--out={out}"]) == 0
    )
    assert not any(unit.type for document in read_documents([out]) for unit in document.units)
    with pytest.raises(InputError, match="mine, sample, sciarg"):
        Parser.load(joint_run, scheme="cdcp")
    with pytest.raises(InputError, match="joint model"):
        Parser.load(sample_run, links="mine")


def test_the_saved_config_repeats_the_run(joint_run, tmp_path):
    assert main(["fit", f"--config={joint_run}/config.yaml", f"--out={tmp_path}"]) == 0
    assert (tmp_path / "predictions-mine.jsonl").read_text() == (
        joint_run / "predictions-mine.jsonl"
    ).read_text()
