import json
import shutil

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from datamodules.batching.labels import UNKNOWN
from datamodules.corpora import open_corpus
from datamodules.formats import read_documents
from lightning_modules.loops import active
from lightning_modules.loops.active_plan import ActivePlan
from lightning_modules.model import ArgumentModel
from lightning_modules.run import main


@pytest.fixture(scope="module")
def command(tiny_flags):
    quick = ["--trainer.logger=false", "--data.min_batches=2", "--active.rounds=2", "--active.budget=10"]
    return ["active", "--config", "active_sample", *tiny_flags, *quick]


@pytest.fixture(scope="module")
def finished(command, tmp_path_factory):
    out = tmp_path_factory.mktemp("active") / "run"
    assert main([*command, "--out", str(out)]) == 0
    return out


def rounds_of(run):
    return json.loads((run / "curve.json").read_text())["rounds"]


def test_each_round_trains_on_what_has_been_picked_and_no_more(finished):
    gold = {document.id: document for document in open_corpus("sample").documents("train")}
    picked = set()
    for row in rounds_of(finished):
        asked = json.loads((finished / f"rounds/{row['round']}.picks.json").read_text())["asked"]
        picked |= {(entry["id"], unit) for entry in asked for unit in entry["units"]}
        trained = list(read_documents([finished / f"rounds/{row['round']}.jsonl"]))
        assert {(d.id, i) for d in trained for i, unit in enumerate(d.units) if unit.type} == picked
        assert {(d.id, k) for d in trained for k in d.links} == {
            (name, link) for name, unit in picked for link in gold[name].links if link.tail == unit
        }
        assert row["labels"] == len(picked) == 10 * row["round"]
        assert row["words"] == sum(len(gold[name].text.split()) for name in {name for name, _ in picked})


def test_the_loss_sees_no_label_but_the_revealed_ones(command, tmp_path, monkeypatch):
    def watched(model, outputs, batch):
        if model.training:
            units = [(example.document.id, unit) for example in batch.examples for unit, _ in example.units]
            seen.update(unit for unit, label in zip(units, batch.unit_type, strict=True) if label != UNKNOWN)
        return losses(model, outputs, batch)

    seen, losses = set(), ArgumentModel.losses
    monkeypatch.setattr(ArgumentModel, "losses", watched)
    assert main([*command, "--active.rounds=1", "--active.unit=null", f"--out={tmp_path}"]) == 0
    asked = json.loads((tmp_path / "rounds/1.picks.json").read_text())["asked"]
    assert len(seen) == 10
    assert seen == {(entry["id"], unit) for entry in asked for unit in entry["units"]}


def test_it_takes_no_folder_of_fit_and_fit_none_of_its(finished, sample_run, refused):
    assert "is in use" in refused("active", "--config", sample_run / "config.yaml", "--out", sample_run)
    assert "is in use" in refused("fit", "--ckpt_path=last", "--out", finished)


def test_the_folder_has_the_curve_and_the_last_model(finished, capsys):
    rounds = rounds_of(finished)
    curve = EventAccumulator(str(finished)).Reload().Scalars("by_units/val/score")
    assert [(e.step, e.value) for e in curve] == [
        (r["labels"], pytest.approx(r["scores"]["val/score"])) for r in rounds
    ]
    assert (finished / "report/active-sample-units-words.png").exists()
    assert main(["validate", "--model_dir", str(finished)]) == 0
    assert f"{rounds[-1]['scores']['val/score']:.4f}" in capsys.readouterr().out.splitlines()[-1]


def test_an_interrupted_run_picks_what_an_unbroken_one_did(command, finished, tmp_path, monkeypatch):
    def interrupted(cli, config, answered, folder):
        if folder.name == "1":
            raise OSError("power cut")
        return learn(cli, config, answered, folder)

    learn = active.learn
    with monkeypatch.context() as patch:
        patch.setattr(active, "learn", interrupted)
        assert main([*command, "--out", str(tmp_path / "run")]) == 2
    moved = (tmp_path / "run").rename(tmp_path / "moved")
    assert main([*command, "--out", str(moved)]) == 0
    assert rounds_of(moved) == rounds_of(finished)
    assert (moved / "rounds/2.picks.json").read_text() == (finished / "rounds/2.picks.json").read_text()


def test_a_finished_run_takes_more_rounds_but_no_other_strategy(command, finished, tmp_path, refused):
    run = shutil.copytree(finished, tmp_path / "run")
    assert "active.strategy" in refused(*command, "--active.strategy", "bald", "--out", run)
    assert main([*command, "--active.rounds", "3", "--out", str(run)]) == 0
    assert rounds_of(run)[:2] == rounds_of(finished)
    assert json.loads((run / "metrics.json").read_text())["active/labels"] == 30


def test_a_warm_start_begins_at_the_sources_score_and_ends_with_the_pool(command, sample_run, tmp_path):
    flags = [
        "--active.unit=documents",
        "--active.budget=99",
        f"--model_dir={sample_run}",
        f"--out={tmp_path}",
    ]
    assert main([*command, *flags]) == 0
    first, last = rounds_of(tmp_path)
    assert (first["labels"], last["labels"]) == (0, 56)
    assert first["scores"]["val/score"] == json.loads((sample_run / "metrics.json").read_text())["val/score"]


def test_one_unlinked_pair_is_enough_to_train_on(command, tmp_path):
    flags = ["--active.unit=pairs", "--active.budget=1", "--active.rounds=1", "--model.heads={relation: 1}"]
    assert main([*command, *flags, "--active.strategy=random_prop", f"--out={tmp_path}"]) == 0
    assert [(row["labels"], row["links"]) for row in rounds_of(tmp_path)] == [(1, 0)]


@pytest.mark.parametrize(
    ("plan", "scores", "open_items", "reason"),
    [
        ({"rounds": 3}, [0.1, 0.2], 5, None),
        ({"rounds": 2}, [0.1, 0.2], 5, "the budget is spent"),
        ({}, [0.1], 0, "the pool is empty"),
        ({"target": 0.2}, [0.1, 0.2], 5, "the target is reached"),
        ({"patience": 2}, [0.3, 0.2], 5, None),
        ({"patience": 2}, [0.3, 0.2, 0.31], 5, None),
        ({"patience": 2, "min_gain": 0.02}, [0.3, 0.2, 0.31], 5, "the score has levelled off"),
    ],
)
def test_when_it_stops(plan, scores, open_items, reason):
    assert ActivePlan(**plan).reason_to_stop(scores, open_items) == reason


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--active.budget=0"], "1 or more"),
        (["--active.unit=words"], "active.unit"),
        (["--active.unit=pairs", "--model.heads={unit_type: 1}"], "--active.unit units"),
        (["--active.unit=pairs"], "teaches nothing to"),
        (["--baseline=adjacent"], "Drop baseline"),
        (["--model.max_length=9999"], "128 tokens"),
        (["--trainer.limit_val_batches=0"], "validation score"),
    ],
)
def test_bad_settings_are_refused_and_leave_no_folder(command, refused, tmp_path, flags, expected):
    assert expected in refused(*command, *flags, "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()
