"""What release 0.1 stored must open in every later one. Never write these fixtures again: add new ones.

The encoder is random and a few kilobytes in size. The documents are model-written and model-labelled.
"""

import json
import shutil
from pathlib import Path

import pytest

from datamodules.corpora import open_corpus
from datamodules.document import Judged
from datamodules.formats import read_documents
from lightning_modules import Parser
from lightning_modules.checkpoints import read_checkpoint
from lightning_modules.reporting.records import read_records
from lightning_modules.run import main


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "fixtures/v1", tmp_path / "v1"))


def test_documents():
    whole, partial = read_documents(["documents.jsonl"])
    assert whole == open_corpus("sample").documents("test")[0]
    assert partial.judged == Judged(frozenset({1}), frozenset({(0, 2)}))


def test_a_saved_model_predicts_what_it_did():
    shutil.rmtree("encoder")
    predicted = Parser.load("run").parse(read_documents(["documents.jsonl"]))
    for now, then in zip(predicted, read_documents(["predictions.jsonl"]), strict=True):
        assert [(u.type, u.main) for u in now.units] == [(u.type, u.main) for u in then.units]
        assert [(k.head, k.tail, k.type) for k in now.links] == [(k.head, k.tail, k.type) for k in then.links]
        assert [x.prob for x in now.units + now.links] == pytest.approx(
            [x.prob for x in then.units + then.links], abs=2e-4
        )


def test_a_checkpoint_scores_what_it_did_and_resumes():
    assert main(["test", "--ckpt_path=run/checkpoints/last.ckpt", "--out=test"]) == 0
    now, then = (json.loads(Path(folder, "metrics.json").read_text()) for folder in ("test", "run"))
    assert now == pytest.approx({key: value for key, value in then.items() if key.startswith("test/")})
    assert (
        main(["fit", "--config=run/config.yaml", "--trainer.max_epochs=2", "--ckpt_path=last", "--out=run"])
        == 0
    )
    assert read_checkpoint("run/checkpoints/last.ckpt")["global_step"] == 4


def test_a_setting_that_a_stored_run_lacks_is_off_in_it(refused):
    resume = ["fit", "--config=run/config.yaml", "--trainer.max_epochs=2", "--model.cues=true"]
    assert "model.cues False, not True" in refused(*resume, "--ckpt_path=last", "--out=run")
    assert "cues False, not True" in refused(*resume, "--ckpt_path=run/checkpoints/last.ckpt", "--out=new")


def test_a_stored_run_is_averaged_with_a_new_seed_of_it():
    assert main(["fit", "--config=run/config.yaml", "--seed_everything=2", "--out=new"]) == 0
    old, new = read_records(["run", "new"])
    assert old.name() == new.name()
