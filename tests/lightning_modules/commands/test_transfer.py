import json
import shutil

import pytest
import torch
from safetensors.torch import load_file

from lightning_modules.loops.transfer_plan import TransferPlan
from lightning_modules.run import main


@pytest.fixture(scope="module")
def command(tiny_flags):
    return ["transfer", "--config", "transfer_sample", *tiny_flags, "--trainer.limit_train_batches=3"]


@pytest.fixture(scope="module")
def finished(command, tmp_path_factory):
    out = tmp_path_factory.mktemp("transfer") / "out"
    assert main([*command, "--transfer.sizes=[0, 20]", f"--out={out}"]) == 0
    return out


def weights(run):
    return load_file(run / "model/model.safetensors")


def times(out):
    return {file.parent.name: file.stat().st_mtime_ns for file in out.glob("seed-1/*/metrics.json")}


def test_each_stage_has_a_run_folder_and_starts_from_the_one_before(finished):
    runs = finished / "seed-1"
    assert set(times(finished)) == {"links@0", "links@20", "text", "text+roles"} | {
        f"text+roles+links@{size}" for size in (0, 20)
    }
    assert all(any(run.glob("events.out.tfevents.*")) for run in runs.iterdir())
    source, untrained = weights(runs / "text+roles"), weights(runs / "text+roles+links@0")
    shared = [key for key in source if key.startswith(("encoder.", "features."))]
    torch.testing.assert_close(
        {k: untrained[k] for k in shared}, {k: source[k] for k in shared}, rtol=0, atol=0
    )
    assert json.loads((runs / "links@20/metrics.json").read_text())["train/units"] == 20
    assert "| text → roles → links | 1 | ." in (finished / "report/report.md").read_text()
    assert (finished / "report/sizes-sample-units.png").exists()


def test_finished_stages_are_reused_by_a_new_target_even_after_a_move(command, finished, tmp_path, capsys):
    out = shutil.copytree(finished, tmp_path / "out")
    before = times(out)
    assert (
        main(
            [*command, "--transfer.chains=[[text, roles, links]]", "--transfer.sizes=[null]", f"--out={out}"]
        )
        == 0
    )
    assert times(out).keys() - before.keys() == {"text+roles+links"}
    assert before.items() <= times(out).items()
    assert "loaded: encoder; features\nnew: direction; relation_type\nfrozen: word" in capsys.readouterr().err


def test_a_stage_is_not_reused_with_other_settings(command, finished, refused):
    assert "model.dropout 0.3, not 0.1" in refused(*command, "--model.dropout=0.1", "--out", finished)
    assert "fast_dev_run" in refused(*command, "--trainer.fast_dev_run=true", "--out", finished)


def test_a_source_is_not_trained_again_under_its_targets(command, finished, refused, tmp_path):
    out = shutil.copytree(finished, tmp_path / "out")
    shutil.rmtree(out / "seed-1/text")
    assert "text+roles started from an earlier" in refused(*command, "--out", out)


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        ({"model": {"encoder": "other/encoder"}}, "its weights fit no other"),
        ({"model": {"heads": {"relations": 1}}}, "Did you mean relation?"),
        ({"model": {"heds": {"relation": 1}}}, "Did you mean model.heads?"),
        ({"data": {"corpus": "essays"}}, "essays"),
        ({"config": "cdpc"}, "Did you mean cdcp?"),
        ({"baseline": "adjacent"}, "from nothing"),
        ({"model": {"max_length": 9999}}, "128 tokens"),
        ({"config": "cdcp"}, "Name corpora in the stages only"),
        ({"data": {"train_size": 5, "size_unit": "pairs"}}, "teaches nothing"),
        ({"config": "masked_lm", "data": {"train_size": 5}}, "pre-training reads none"),
    ],
)
def test_a_bad_last_stage_is_refused_before_the_first_trains(
    command, refused, tmp_path, monkeypatch, last, expected
):
    monkeypatch.setenv("ARGWEAVE_DATA", str(tmp_path))
    plan = {"transfer": {"stages": {"first": {}, "last": last}, "chains": [["first", "last"]]}}
    message = refused(
        *command, f"--config={json.dumps(plan)}", "--transfer.sizes=[null]", "--out", tmp_path / "out"
    )
    assert "stage first → last" in message
    assert expected in message
    assert not (tmp_path / "out").exists()


def test_a_saved_model_can_be_the_source_and_must_exist(command, refused, sample_run, tmp_path):
    def flags(source):
        plan = {"stages": {"mine": {"model_dir": str(source)}}, "chains": [["mine", "sample"]], "sizes": [0]}
        return [*command, f"--config={json.dumps({'transfer': plan})}", f"--out={tmp_path}"]

    assert "no such folder" in refused(*flags(tmp_path / "nothing"))
    assert main(flags(sample_run)) == 0
    torch.testing.assert_close(weights(tmp_path / "seed-1/mine+sample@0"), weights(sample_run))


def test_alternatives_give_every_pair_of_different_corpora():
    plan = TransferPlan(chains=[[[None, "cdcp", "echr"], ["cdcp", "echr"]], ["cdcp", "cdcp"]])
    assert plan.expanded() == [("cdcp",), ("echr",), ("cdcp", "echr"), ("echr", "cdcp"), ("cdcp", "cdcp")]
