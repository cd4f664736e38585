import csv
import io
import json
from itertools import product

import numpy as np
import pytest
import yaml
from sklearn.metrics import auc

from datamodules.corpora import named_scheme
from lightning_modules.reporting.comparison import paired_bootstrap
from lightning_modules.reporting.curves import mean_height
from lightning_modules.run import main
from lightning_modules.scoring.tasks import measures


@pytest.fixture
def write_run(tmp_path):
    def write(name, link_f1, seed=1, tags=None, **model):
        (tmp_path / "runs" / name).mkdir(parents=True)
        config = {"seed_everything": seed, "tags": tags or {}, "model": model, "data": {"corpus": "cdcp"}}
        (tmp_path / "runs" / name / "config.yaml").write_text(yaml.safe_dump(config))
        if link_f1 is not None:
            metrics = {"test/relation/link_f1": link_f1, "test/relation/paper_macro_f1": 0.7}
            (tmp_path / "runs" / name / "metrics.json").write_text(json.dumps(metrics))

    return write


@pytest.fixture
def report(tmp_path, capsys):
    def run(*flags, source="runs"):
        assert main(["report", str(tmp_path / source), *map(str, flags)]) == 0
        return capsys.readouterr().out

    return run


def test_paths_tell_systems_apart_by_their_ends_and_not_by_seeds(write_run, report):
    write_run("a", 0.2, 1, encoder="/home/me/x/seed-1/model")
    write_run("b", 0.4, 2, encoder="/home/me/x/seed-2/model")
    write_run("c", 0.5, 1, encoder="/home/me/y/seed-1/model")
    output = report()
    assert "| encoder=x/model | 1 2 | .300" in output
    assert "| encoder=y/model | 1 | .500" in output


def test_runs_that_differ_in_much_are_named_after_their_folders(write_run, report, tmp_path):
    for name, score, seed, value in (("a/seed-1", 0.2, 1, 1), ("a/seed-2", 0.4, 2, 1), ("b", 0.5, 1, 2)):
        write_run(name, score, seed, window=value, width=value, warmup=value, max_length=value)
    output = report("--out", tmp_path / "report")
    assert "| a | 1 2 | .300" in output
    assert "| b | 1 | .500" in output
    assert report(source="report/runs.jsonl") == output


def test_unlike_runs_in_one_systems_folder_stay_apart_and_fit_the_plot(write_run, report, tmp_path, recwarn):
    for seed in (1, 2):
        write_run(
            f"a/seed-{seed}", seed / 4, seed, encoder=str(seed) * 300, window=seed, width=seed, warmup=seed
        )
    output = report("--out", tmp_path / "report")
    assert "| 1 | .250" in output
    assert "| 2 | .500" in output
    assert not [warning for warning in recwarn if "layout" in str(warning.message)]


def test_a_comparison_takes_one_system_a_side(write_run, refused, tmp_path):
    for window in (5, 20):
        write_run(str(window), 0.2, window=window)
        (tmp_path / f"runs/{window}/predictions.jsonl").touch()
    assert "several systems" in refused("report", "--compare", tmp_path / "runs", tmp_path / "runs/5")


def test_only_repeats_are_averaged_and_the_paper_stands_beside_them(write_run, report):
    for seed, score in enumerate([0.30, 0.32, 0.37], start=1):
        write_run(f"a{seed}", score, seed, window=20)
    write_run("b", 0.2, window=5)
    write_run("unfinished", None, window=5)
    lines = report().splitlines()
    assert "| window=20 | 1 2 3 | .330 ± .036 | .700 ± .000 |" in lines
    assert "| window=5 | 1 | .200 | .700 |" in lines
    assert "| Hua and Wang, end to end |  |  | .631 |" in lines


def test_the_records_alone_give_the_same_report(write_run, report, tmp_path):
    write_run("a", 0.3, encoder="/home/someone/encoders/mine")
    write_run("b", 0.4, encoder="other")
    assert report("--out", tmp_path / "report") == report(source="report/runs.jsonl")
    assert "someone" not in (tmp_path / "report/runs.jsonl").read_text()
    assert {"report.md", "report.tex", "cdcp.csv", "cdcp.png"} < {
        p.name for p in (tmp_path / "report").iterdir()
    }


def test_a_runs_name_stays_text(write_run, report, tmp_path):
    write_run("a", 0.3, tags={"system": "=1|<b>50%_$\\x$"})
    assert "| =1\\|\\<b\\>50%\\_$\\\\x$ |" in report("--out", tmp_path / "report")
    assert r"50\%\_\$\textbackslash{}x\$ &" in report("--to=latex")
    rows = list(csv.reader(io.StringIO(report("--to=csv"))))
    assert rows[1][:4] == ["'=1|<b>50%_$\\x$", "1", "0.3", ""]


def test_the_transfer_matrix_has_a_row_per_source(write_run, report):
    for source, target, score in [("none", "a", 0.1), ("none", "b", 0.2), ("a", "b", 0.3), ("b", "a", 0.4)]:
        write_run(source + target, score, tags={"source": source, "target": target})
    assert {"| Source | a | b |", "| none | .100 | .200 |", "| a |  | .300 |", "| b | .400 |  |"} < set(
        report().splitlines()
    )


def test_the_area_under_a_curve_equals_scikit_learns():
    assert mean_height([10, 30], [0.2, 0.6], 50) == pytest.approx(
        auc([0, 10, 30, 50], [0, 0.2, 0.6, 0.6]) / 50
    )
    assert mean_height([0, 30], [0.2, 0.6], 30) == pytest.approx(0.4)


def test_the_paired_test_equals_a_count_over_every_resample():
    (measure,) = [m for m in measures(named_scheme("cdcp"), ["relation"]) if m.name == "link_f1"]
    first, second = np.random.default_rng(1).integers(1, 9, (2, 1, 4, 3, 3))
    gains = [
        measure.average(second[0, list(drawn)].sum(0)) - measure.average(first[0, list(drawn)].sum(0))
        for drawn in product(range(4), repeat=4)
    ]
    _, interval, p = paired_bootstrap(measure, first, second, resamples=3000, seed=0)
    below = np.mean(np.array(gains) <= 0)
    assert p == pytest.approx(2 * min(below, 1 - below), abs=0.04)
    assert interval == pytest.approx(np.quantile(gains, [0.025, 0.975]), abs=0.02)
    assert paired_bootstrap(measure, first, first, 50, 0) == (0, (0, 0), 1)


def test_a_trained_model_beats_an_untrained_one(sample_run, fit, tmp_path, capsys):
    before = fit(tmp_path, "--data.train_size=0", "--trainer.logger=false")["test/unit_type/weighted_f1"]
    after = json.loads((sample_run / "metrics.json").read_text())["test/unit_type/weighted_f1"]
    capsys.readouterr()
    assert main(["report", str(tmp_path), str(sample_run), "--compare", "--resamples=199", "--to=csv"]) == 0
    (row,) = [
        row for row in csv.DictReader(io.StringIO(capsys.readouterr().out)) if row["Score"] == "Unit type"
    ]
    assert (float(row["Gain"]), float(row["p"])) == pytest.approx((after - before, 0.01), abs=1e-5)


def test_bad_input_names_the_fix(write_run, refused, tmp_path):
    assert "no finished run" in refused("report", tmp_path)
    write_run("a", 0.3)
    assert "Did you mean test/relation/link_f1" in refused("report", tmp_path, "--metric=test/link_f1")
    assert "other files" in refused("report", tmp_path, "--out", tmp_path / "runs")
    assert "line 1" in refused("report", tmp_path / "runs/a/config.yaml")
