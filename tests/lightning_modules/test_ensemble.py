import json

import numpy as np
import pytest

from datamodules.analysis.validation import problems
from datamodules.corpora import open_corpus
from datamodules.formats import read_documents
from lightning_modules import Parser, saved_model
from lightning_modules.run import main

SAMPLE = open_corpus("sample")


@pytest.fixture(scope="module")
def second_run(fit, tmp_path_factory):
    out = tmp_path_factory.mktemp("second")
    fit(out, "--seed_everything=2", "--model.width=16", "--trainer.logger=false")
    return out


def test_a_units_type_is_the_likeliest_under_the_mean_log_probability(sample_run, second_run):
    documents = SAMPLE.documents("test")
    scored = [saved_model.load(run).system.score(documents) for run in (sample_run, second_run)]
    predicted = Parser.load([sample_run, second_run]).parse(documents)
    for document, (_, first), (_, second) in zip(predicted, *scored, strict=True):
        best = np.argmax(first["unit_type"].units + second["unit_type"].units, axis=1)
        assert [unit.type for unit in document.units] == [SAMPLE.scheme.unit_types[row] for row in best]
        assert problems(document, SAMPLE.scheme) == []
    assert predicted != Parser.load(sample_run).parse(documents)


def test_test_and_predict_agree_on_an_ensemble(sample_run, second_run, tmp_path):
    models = ["--model_dir", str(sample_run), f"--model_dir={second_run}"]
    assert main(["test", *models, f"--out={tmp_path}/test"]) == 0
    assert main(["predict", "--corpus=sample", "--split=test", *models, f"--out={tmp_path}/p.jsonl"]) == 0
    assert list(read_documents([tmp_path / "test/predictions.jsonl"])) == list(
        read_documents([tmp_path / "p.jsonl"])
    )


def test_a_model_with_itself_is_that_model_and_others_must_match(fit, tmp_path, sample_run, refused):
    metrics = fit(tmp_path / "run", "--model.heads={relation: 1}", "--trainer.logger=false")
    assert main(["test", *[f"--model_dir={tmp_path}/run"] * 2, f"--out={tmp_path}/test"]) == 0
    assert json.loads((tmp_path / "test/metrics.json").read_text()).items() <= metrics.items()
    assert "differ in their heads" in refused(
        "test", "--model_dir", tmp_path / "run", "--model_dir", sample_run
    )
