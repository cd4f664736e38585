import json

import pytest

from lightning_modules.cli import RunCLI
from lightning_modules.commands.sweep import parse
from lightning_modules.loops.sweep import environments
from lightning_modules.run import main


def grid(**axes):
    return f"--config={json.dumps({'sweep': {'grid': axes}})}"


def test_a_failed_run_stops_no_other_and_only_it_is_tried_again(tiny_flags, tmp_path, capsys):
    mine = tmp_path / "mine.jsonl"
    systems = {"mine": {"data": {"corpus": "custom", "train": str(mine)}}, "rule": {"config": "adjacent"}}
    axes = grid(system=systems, seed_everything=[1, 2])
    command = [
        "sweep",
        "--config=sample",
        axes,
        *tiny_flags,
        "--model.heads={relation: 1}",
        f"--out={tmp_path}/out",
    ]
    # One seed of the run that will fail: each failure costs a new worker.
    assert main([*command, "--sweep.grid.seed_everything=[1]"]) == 1
    assert "no such file" in (tmp_path / "out/mine/seed-1.log").read_text()
    finished = (tmp_path / "out/rule/seed-1/metrics.json").stat().st_mtime_ns

    assert main(["convert", "--corpus=sample", "--split=val", f"--out={mine}"]) == 0
    capsys.readouterr()
    assert main(command) == 0
    assert (tmp_path / "out/rule/seed-1/metrics.json").stat().st_mtime_ns == finished
    output = capsys.readouterr().out
    assert "| mine | 1 2 |" in output
    assert "| rule | 1 2 |" in output


def test_the_grid_is_every_combination_with_repeats_innermost():
    axes = {
        "seed_everything": [1, 2],
        "config": ["cdcp", ["cdcp", "cpu"]],
        "model.window": [5],
        "data.fold": [0],
    }
    _, points, _ = parse([grid(**axes), "--data.folds", "5"])
    assert [str(point.folder) for point in points] == [
        f"{config},window=5/seed-{seed},fold-0" for config in ("cdcp", "cdcp+cpu") for seed in (1, 2)
    ]
    assert points[-1].argv[:5] == [
        "--config=cdcp",
        "--config=cpu",
        "--data.folds",
        "5",
        '--config={"model.window": 5}',
    ]


def test_an_axis_sets_one_heads_weight_and_the_configs_tags_stay(tmp_path):
    (tmp_path / "mine.yaml").write_text("tags: {day: 2024-05-01}\nsweep: {grid: {model.heads.relation: [2]}}")
    _, (point,), _ = parse(["--config=cdcp", f"--config={tmp_path}/mine.yaml"])
    config = RunCLI("fit", point.argv).values()
    assert config["model"]["heads"] == {"relation": 2, "unit_type": 0.5}
    assert config["tags"] == {"day": "2024-05-01", "model.heads.relation": "relation=2"}


def test_each_gpu_gets_a_worker():
    assert [place["CUDA_VISIBLE_DEVICES"] for place in environments(None, ["2", "5"])] == ["2", "5"]
    assert [place["CUDA_VISIBLE_DEVICES"] for place in environments(3, ["2", "5"])] == ["2", "5", "2"]
    assert environments(None, []) == [{}]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([grid(**{"model.windw": [1]})], "Did you mean model.window?"),
        ([grid(seed_everything=[1, 1])], "repeated value"),
        ([grid(seed_everything=[1]), "--config=ddp"], "one device"),
        ([], "nothing to run"),
    ],
)
def test_a_bad_grid_is_refused_before_anything_runs(refused, tmp_path, flags, expected):
    assert expected in refused("sweep", *flags, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()
