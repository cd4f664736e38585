import json
import shutil
from itertools import combinations

import pytest
import torch
import yaml
from pytorch_lightning import Callback
from safetensors.torch import load_file
from sklearn.metrics import f1_score
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from datamodules.corpora import open_corpus
from datamodules.formats.jsonl import to_dict
from lightning_modules.heads import HEADS
from lightning_modules.run import main


def metrics_of(run):
    return json.loads((run / "metrics.json").read_text())


def without_time(metrics):
    return {key: value for key, value in metrics.items() if key != "train/seconds"}


def label_lists(documents):
    labels = {"direction": [], "relation_type": [], "unit_type": [], "main_unit": []}
    for document in documents:
        parent = {link["tail"]: link for link in document["links"]}
        for index, unit in enumerate(document["units"]):
            labels["unit_type"].append(unit["type"])
            labels["main_unit"].append(unit.get("main", False))
            labels["relation_type"].append(parent[index]["type"] if index in parent else "none")
        arcs = {(link["tail"], link["head"]) for link in document["links"]}
        for i, j in combinations(range(len(document["units"])), 2):
            labels["direction"].append("forw" if (i, j) in arcs else "back" if (j, i) in arcs else "none")
    return labels


def test_the_four_scores_equal_scikit_learns_on_the_written_predictions(sample_run):
    true = label_lists(map(to_dict, open_corpus("sample").documents("test")))
    predicted = label_lists(map(json.loads, (sample_run / "predictions.jsonl").read_text().splitlines()))
    for task in true:
        average = "weighted" if task.endswith("type") else "macro"
        expected = f1_score(true[task], predicted[task], average=average)
        assert metrics_of(sample_run)[f"test/{task}/{average}_f1"] == pytest.approx(expected)


def test_score_agrees_with_the_runs_own_metrics(sample_run, tmp_path, capsys):
    gold = str(tmp_path / "gold.jsonl")
    assert main(["convert", "--corpus", "sample", "--split", "test", "--out", gold]) == 0
    assert main(["score", "--gold", gold, "--pred", str(sample_run / "predictions.jsonl"), "--json"]) == 0
    scored = json.loads(capsys.readouterr().out)
    tested = {key[5:]: value for key, value in metrics_of(sample_run).items() if key.startswith("test/")}
    assert len(tested) == 6
    assert {key: scored[key] for key in tested} == pytest.approx(tested)


def test_the_sample_teaches_even_a_random_encoder(sample_run):
    # Always guessing the commonest label gives below 0.1 and 0.3.
    assert metrics_of(sample_run)["test/unit_type/weighted_f1"] > 0.3
    assert metrics_of(sample_run)["test/direction/macro_f1"] > 0.5


def test_tensorboard_has_curves_matrices_examples_and_final_scores(sample_run):
    events = EventAccumulator(str(sample_run)).Reload()
    tags = events.Tags()
    for head in ("unit_type", "direction", "relation_type", "main_unit"):
        assert {f"train/{head}/loss", f"val/{head}/loss"} <= set(tags["scalars"])
        assert f"val/{head}/confusion" in tags["images"]
    assert {"train/tokens_per_second", "lr-AdamW/encoder", "lr-AdamW/heads"} <= set(tags["scalars"])
    assert len(events.Scalars("val/direction/macro_f1")) == 5
    (final,) = events.Scalars("final/test/direction/macro_f1")
    assert final.value == pytest.approx(metrics_of(sample_run)["test/direction/macro_f1"])
    assert b"predicted:" in events.Tensors("val/example_0/text_summary")[-1].tensor_proto.string_val[0]
    assert b"model/encoder" in events.PluginTagToContent("hparams")["_hparams_/session_start_info"]


def test_the_saved_config_repeats_the_run_and_another_seed_does_not(sample_run, tmp_path):
    config = str(sample_run / "config.yaml")
    assert main(["fit", "--config", config, "--out", str(tmp_path / "same")]) == 0
    assert main(["fit", "--config", config, "--seed_everything", "7", "--out", str(tmp_path / "other")]) == 0
    assert without_time(metrics_of(tmp_path / "same")) == without_time(metrics_of(sample_run))
    assert (tmp_path / "same/predictions.jsonl").read_text() == (sample_run / "predictions.jsonl").read_text()
    assert without_time(metrics_of(tmp_path / "other")) != without_time(metrics_of(sample_run))


class Meddler(Callback):
    """Wrecks the weights from one epoch on, or interrupts it."""

    def __init__(self, epoch: int, interrupt: bool = False, done: float = 0.0):
        self.epoch, self.interrupt, self.done = epoch, interrupt, done

    def on_train_batch_end(self, trainer, pl_module, outputs, batch, index):
        if trainer.current_epoch >= self.epoch and index >= self.done * trainer.num_training_batches:
            if self.interrupt:
                raise OSError("power cut")
            for parameter in pl_module.heads.parameters():
                parameter.data.zero_()


@pytest.fixture
def meddler(monkeypatch):
    monkeypatch.setattr("callbacks.Meddler", Meddler, raising=False)
    monkeypatch.setattr(Meddler, "__module__", "callbacks")
    return lambda **args: [
        "--trainer.callbacks",
        json.dumps({"class_path": "callbacks.Meddler", "init_args": args}),
    ]


@pytest.mark.parametrize("checkpoints", [True, False])
def test_training_stops_early_and_keeps_the_best_epoch(fit, meddler, tmp_path, checkpoints):
    flags = ["--trainer.max_epochs", 9, "--patience", 2, "--trainer.enable_checkpointing", checkpoints]
    metrics = fit(tmp_path, *flags, *meddler(epoch=2))
    if checkpoints:
        assert fit(tmp_path, *flags, "--ckpt_path", "last")["train/tokens"] == metrics["train/tokens"]
    curve = [event.value for event in EventAccumulator(str(tmp_path)).Reload().Scalars("val/score")]
    assert len(curve) == 4
    assert metrics["val/score"] == pytest.approx(max(curve))
    assert max(curve) > curve[-1]


def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(sample_run, meddler, tmp_path):
    command = ["fit", "--config", str(sample_run / "config.yaml"), "--out", str(tmp_path)]
    assert main([*command, *meddler(epoch=2, interrupt=True)]) == 2
    assert main([*command, "--ckpt_path", "last"]) == 0
    assert without_time(metrics_of(tmp_path)) == without_time(metrics_of(sample_run))
    resumed, unbroken = (load_file(run / "model/model.safetensors") for run in (tmp_path, sample_run))
    torch.testing.assert_close(resumed, unbroken, rtol=0, atol=0)


def test_resuming_is_exact_with_validations_inside_an_epoch(fit, tiny_flags, meddler, tmp_path):
    flags = ["--trainer.val_check_interval=0.5", "--trainer.max_epochs=2", "--trainer.logger=false"]
    command = ["fit", *tiny_flags, *flags, f"--out={tmp_path}/broken"]
    assert main([*command, *meddler(epoch=1, interrupt=True, done=0.7)]) == 2
    assert main([*command, "--ckpt_path=last"]) == 0
    fit(tmp_path / "whole", *flags)
    resumed, unbroken = (torch.load(tmp_path / run / "checkpoints/last.ckpt") for run in ("broken", "whole"))
    torch.testing.assert_close(resumed["state_dict"], unbroken["state_dict"], rtol=0, atol=0)


@pytest.mark.parametrize("out", ["moved", "new"])
def test_the_best_epoch_survives_resuming_elsewhere(fit, meddler, tmp_path, out):
    first = fit(tmp_path / "run")
    (tmp_path / "run").rename(tmp_path / "moved")
    resume = ["--ckpt_path", tmp_path / "moved/checkpoints/last.ckpt", "--trainer.max_epochs", 2]
    assert fit(tmp_path / out, *resume, *meddler(epoch=1))["val/score"] == first["val/score"]


def test_mixed_precision_with_frozen_layers_trains(fit, tmp_path):
    flags = [
        "--trainer.precision",
        "bf16-mixed",
        "--model.frozen_share",
        1,
        "--trainer.limit_test_batches",
        0,
    ]
    metrics = fit(tmp_path, *flags)
    assert metrics["val/direction/macro_f1"] > 0.4
    assert metrics["left_out/test/documents"] == 12


@pytest.mark.parametrize("head", HEADS)
def test_any_one_head_trains_alone(fit, tmp_path, head):
    metrics = fit(tmp_path, "--model.heads", json.dumps({head: 1}))
    assert {key.split("/")[1] for key in metrics if key.startswith("test/")} == {head}


def test_the_relation_head_trains_beside_the_sciarg_heads(fit, tmp_path):
    metrics = fit(tmp_path, "--model.heads.relation", 2, "--model.heads.main_unit", 0)
    assert {key.split("/")[1] for key in metrics if key.startswith("test/")} == set(HEADS) - {"main_unit"}


def test_links_outside_the_window_are_counted(fit, tmp_path):
    metrics = fit(tmp_path, "--model.window", 1)
    documents = open_corpus("sample").documents("test")
    assert metrics["left_out/test/links"] == sum(abs(k.head - k.tail) > 1 for d in documents for k in d.links)
    assert metrics["left_out/test/pairs"] == sum((len(d.units) - 1) * (len(d.units) - 2) for d in documents)


@pytest.mark.parametrize(
    "configs",
    [["hua_wang"], ["seqpair"], ["accuosto"], ["accuosto", "only_direction"], ["adjacent"], ["svm_linear"]],
)
def test_every_kind_of_system_writes_a_model_that_scores_the_same_again(fit, tmp_path, configs):
    metrics = fit(tmp_path / "run", "--trainer.limit_train_batches", 5, configs=configs)
    assert {"config.yaml", "predictions.jsonl"} <= {path.name for path in (tmp_path / "run").iterdir()}
    assert main(["test", "--model_dir", str(tmp_path / "run"), "--out", str(tmp_path / "again")]) == 0
    assert metrics_of(tmp_path / "again") == {k: v for k, v in metrics.items() if k.startswith("test/")}
    assert (tmp_path / "again/predictions.jsonl").read_text() == (
        tmp_path / "run/predictions.jsonl"
    ).read_text()


def test_cross_validation_runs_every_fold_and_writes_the_mean(fit, tmp_path):
    metrics = fit(tmp_path, "--data.folds", 2)
    folds = [metrics_of(tmp_path / f"fold-{fold}")["val/score"] for fold in range(2)]
    assert folds[0] != folds[1]
    assert metrics["val/score"] == pytest.approx(sum(folds) / 2)


def test_results_go_to_standard_output_and_runs_get_numbered_folders(
    tiny_flags, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs/sample-1").mkdir(parents=True)
    assert main(["fit", *tiny_flags]) == 0
    output, progress = capsys.readouterr()
    assert output.startswith("test/direction/macro_f1")
    assert "└─" in output
    assert "Epoch 0" in progress
    assert yaml.safe_load((tmp_path / "runs/sample-2/config.yaml").read_text())["data"]["corpus"] == "sample"


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--config", "sciarg"], "Did you mean sciarg_cl?"),
        (["--config", "missing.yaml"], "no such config file"),
        (["--model.encodr", "x"], "Did you mean model.encoder?"),
        (["--trainer.max_epochs", "many"], "trainer.max_epochs"),
        (["--trainer.accelerator", "abacus"], "abacus"),
        (["--trainer.devices", "2", "--trainer.strategy", "ddp_spawn"], "--trainer.strategy ddp"),
        (["--model_dir", "/no/such/run"], "no such folder"),
        (["--model.heads.masked_lm", "1"], "Use `pretrain`"),
        (["--model.unfreeze_every", "1", "--model.frozen_share", "0"], "nothing to unfreeze"),
        (["--data.train_size", "-1"], "0 or more"),
        (["--joint.corpora", "[sample]"], "two corpora are named sample"),
        (["--joint.corpora", "[cdpc]"], "Did you mean cdcp?"),
        (["--model.heads.directions", "1"], "Did you mean direction?"),
        (["--model.heads", "{unit_type: 0, direction: 0, relation_type: 0, main_unit: 0}"], "no head is on"),
        (["--trainer.max_epochs", "-1"], "when the run ends"),
        (["--trainer.limit_val_batches", "0.1"], "limit_val_batches"),
        (["--trainer.val_check_interval", "999"], "val_check_interval"),
        (["--trainer.precision", "bf16-true"], "bf16-mixed"),
        (["--trainer.overfit_batches", "1"], "limit_train_batches"),
        (["--model.heads_given", "true"], "--model.heads.direction 0"),
        (["--model.layout", "windows"], "Did you mean window?"),
        (["--model.window", "0"], "1 or more"),
        (["--model.encoder", "./no/such/folder"], "give --model.encoder a local folder"),
        (["--data.corpus", "cdpc"], "Did you mean cdcp?"),
        (["--data.train", "x.jsonl"], "--config custom"),
        (["--config", "custom"], "--data.train PATH"),
        (["--config", "essays"], "essays"),
        (["--data.folds", "5", "--data.fold", "5"], "no fold 5 of 5"),
        (["--baseline", "svm"], "svm_linear"),
        (["--ckpt_path", "missing.ckpt"], "no such checkpoint"),
        (["--seed_everything", "-1"], "from 0"),
    ],
)
def test_bad_input_names_the_fix_and_leaves_no_folder(
    refused, tiny_flags, tmp_path, monkeypatch, flags, expected
):
    monkeypatch.setenv("ARGWEAVE_DATA", str(tmp_path))
    assert expected in refused("fit", *tiny_flags, *flags, "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    "text", ["model:\n  encodr: x\n", "model: [\n", "just text", "trainer:\n  max_epochs: ${nope}\n"]
)
def test_a_bad_config_file_is_named(refused, tmp_path, text):
    (tmp_path / "mine.yaml").write_text(text)
    assert "mine.yaml" in refused("fit", "--config", tmp_path / "mine.yaml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_config_saved_on_windows_reads_the_same(tmp_path, capsys, encoding):
    (tmp_path / "mine.yaml").write_bytes(
        "trainer:\r\n  max_epochs: 3\r\npatience: ${trainer.max_epochs}\r\n".encode(encoding)
    )
    with pytest.raises(SystemExit):
        main(["fit", "--config", str(tmp_path / "mine.yaml"), "--print_config"])
    assert yaml.safe_load(capsys.readouterr().out)["patience"] == 3


@pytest.mark.parametrize(
    "flags", [[], ["--seed_everything", 2], ["--model.window", 2], ["--data.batch_size", 2]]
)
def test_another_runs_folder_is_never_overwritten(refused, sample_run, tmp_path, flags):
    run = shutil.copytree(sample_run, tmp_path / "run")
    before = {path: path.read_bytes() for path in run.rglob("*") if path.is_file()}
    resume = ["--ckpt_path", run / "checkpoints/last.ckpt"] if flags else []
    assert str(run) in refused("fit", "--config", run / "config.yaml", *flags, *resume, "--out", run)
    assert {path: path.read_bytes() for path in run.rglob("*") if path.is_file()} == before
