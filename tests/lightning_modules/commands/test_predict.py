import io
import json

import pytest

from datamodules.formats import FORMATS, read_documents
from lightning_modules.run import main

TEXT = "Tests are slow. Cache them."


@pytest.fixture
def predict(sample_run, capsys):
    def run(*arguments):
        capsys.readouterr()
        assert main(["predict", *map(str, arguments), "--model_dir", str(sample_run)]) == 0
        return capsys.readouterr().out

    return run


def test_every_kind_of_input_gives_the_same_prediction(predict, tmp_path, monkeypatch):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/a.txt").write_text(TEXT)
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": TEXT}))
    (tmp_path / "a.csv").write_text(f"id;Abstract\r\na;{TEXT}\r\n", encoding="utf-16")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    inputs = [tmp_path / "folder", tmp_path / "folder/a.txt", tmp_path / "a.jsonl", "-"]
    outputs = [predict(path) for path in inputs] + [predict(tmp_path / "a.csv", "--text_column", "abstract")]
    first, *others = ((d["text"], d["units"], d["links"]) for d in map(json.loads, outputs))
    assert len(first[2]) == 1
    assert others == [first] * 4


def test_the_test_split_is_predicted_as_in_the_run(predict, sample_run, tmp_path):
    predict("--corpus", "sample", "--split", "test", "--out", tmp_path / "out.jsonl")
    assert list(read_documents([tmp_path / "out.jsonl"])) == list(
        read_documents([sample_run / "predictions.jsonl"])
    )


@pytest.mark.parametrize("to", FORMATS)
def test_predictions_go_to_every_format(predict, tmp_path, to):
    (tmp_path / "a.txt").write_text(TEXT)
    out = tmp_path / f"out{FORMATS[to].suffix or ''}"
    predict(tmp_path / "a.txt", "--to", to, "--out", out)
    assert "Cache them." in (out / "a.txt" if out.is_dir() else out).read_text()


def test_the_page_shows_true_labels_only_where_the_input_has_them(predict, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    assert predict("--corpus", "sample", "--split", "test", "--to", "html").count('"gold":{') == 12
    assert '"gold":{' not in predict(tmp_path / "a.txt", "--to", "html")


def test_a_bad_line_leaves_the_old_output(refused, sample_run, tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"text": TEXT}) + "\n{broken\n")
    (tmp_path / "out.jsonl").write_text("kept")
    message = refused(
        "predict", tmp_path / "in.jsonl", "--model_dir", sample_run, "--out", tmp_path / "out.jsonl"
    )
    assert "in.jsonl, line 2" in message
    assert (tmp_path / "out.jsonl").read_text() == "kept"


@pytest.mark.parametrize(("source", "out"), [("a.txt", "a.txt"), (".", "a.txt"), (".", "."), ("a.txt", ".")])
def test_predictions_never_overwrite_their_input(refused, sample_run, tmp_path, source, out):
    (tmp_path / "a.txt").write_text(TEXT)
    assert "Choose another --out" in refused(
        "predict", tmp_path / source, "--model_dir", sample_run, "--out", tmp_path / out
    )


def test_a_missing_model_or_device_is_named(refused, sample_run, tmp_path):
    assert "no such folder" in refused("predict", "--corpus", "sample", "--model_dir", tmp_path / "nope")
    assert "holds no argweave model" in refused("predict", "--corpus", "sample", "--model_dir", tmp_path)
    assert "Use cpu" in refused(
        "predict", "--corpus", "sample", "--model_dir", sample_run, "--device", "abacus"
    )
