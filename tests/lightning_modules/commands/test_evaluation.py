import json
import shutil

import pytest

from datamodules.formats import write_documents
from lightning_modules.reporting.records import read_records
from lightning_modules.run import main


def scores(folder, prefix):
    metrics = json.loads((folder / "metrics.json").read_text())
    return {key: value for key, value in metrics.items() if key.startswith(prefix)}


@pytest.mark.parametrize(("command", "prefix"), [("test", "test/"), ("validate", "val/")])
def test_a_moved_model_scores_the_same_without_its_encoder(fit, tiny_encoder, tmp_path, command, prefix):
    encoder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    fit(tmp_path / "run", "--model.encoder", encoder)
    shutil.rmtree(encoder)
    moved = shutil.move(tmp_path / "run/model", tmp_path / "elsewhere")
    assert main([command, "--model_dir", str(moved), "--out", str(tmp_path / "out")]) == 0
    assert scores(tmp_path / "out", prefix) == scores(tmp_path / "run", prefix) != {}
    assert {path.suffix for path in moved.iterdir()} == {".json", ".safetensors", ".md"}


def test_a_report_knows_the_seed_of_a_tested_model(sample_run, tmp_path):
    assert main(["test", "--model_dir", str(sample_run), "--out", str(tmp_path)]) == 0
    assert [record.seed for record in read_records([tmp_path])] == [1]


def test_another_corpus_is_scored_on_the_tasks_it_shares_and_by_subset(sample_run, make_document, tmp_path):
    documents = [
        make_document("abc", [(0, 1, "support"), (0, 2, "attack")], ["x", "y", "y"], id=i) for i in "12"
    ]
    documents[0].meta["subset"] = "first"
    write_documents(documents, "jsonl", tmp_path / "own.jsonl")
    flags = ["--config", "custom", "--data.test", str(tmp_path / "own.jsonl"), "--out", str(tmp_path / "out")]
    assert main(["test", "--model_dir", str(sample_run), *flags]) == 0
    tasks = {key.rpartition("/")[0] for key in scores(tmp_path / "out", "test/")}
    assert tasks == {
        f"test/{part}{task}" for part in ("", "first/") for task in ("direction", "relation_type")
    }


@pytest.mark.parametrize("name", ["argweave.json", "model.safetensors", "config.json", "tokenizer.json"])
@pytest.mark.parametrize("damage", ["missing", "truncated"])
def test_a_damaged_model_is_named(refused, sample_run, tmp_path, name, damage):
    model = shutil.copytree(sample_run / "model", tmp_path / "model")
    if damage == "missing":
        (model / name).unlink()
    else:
        (model / name).write_bytes((model / name).read_bytes()[:100])
    assert str(model) in refused("test", "--model_dir", model)


def test_a_model_from_a_later_release_asks_for_an_upgrade(refused, sample_run, tmp_path):
    manifest = shutil.copytree(sample_run / "model", tmp_path / "model") / "argweave.json"
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "format_version": 99}))
    assert "Upgrade argweave" in refused("test", "--model_dir", manifest.parent)


def test_the_best_checkpoint_scores_as_the_saved_model_does(sample_run, tmp_path):
    assert (
        main(["test", "--ckpt_path", str(sample_run / "checkpoints/best.ckpt"), "--out", str(tmp_path)]) == 0
    )
    assert scores(tmp_path, "test/") == scores(sample_run, "test/")


def test_an_own_model_tests_later_over_its_own_classes_without_its_training_file(
    fit, make_document, tmp_path
):
    train = [make_document([f"a {i}", "b", "c"], [(0, 1, "pro"), (2, 1, "con")], id=str(i)) for i in range(4)]
    write_documents(train, "jsonl", tmp_path / "train.jsonl")
    write_documents([make_document("ab", [(0, 1, "pro")])], "jsonl", tmp_path / "test.jsonl")
    test = ["--data.test", str(tmp_path / "test.jsonl")]
    fit(tmp_path / "run", "--data.train", tmp_path / "train.jsonl", *test, configs=["custom", "adjacent"])
    (tmp_path / "train.jsonl").unlink()
    assert main(["test", "--model_dir", str(tmp_path / "run"), *test, "--out", str(tmp_path / "out")]) == 0
    assert scores(tmp_path / "out", "test/") == scores(tmp_path / "run", "test/")


def test_misuse_is_refused(refused, sample_run):
    assert "--model_dir DIR" in refused("test")
    assert "keeps its settings" in refused("test", "--model_dir", sample_run, "--model.window", 3)
    assert "in use" in refused("test", "--model_dir", sample_run, "--out", sample_run)
