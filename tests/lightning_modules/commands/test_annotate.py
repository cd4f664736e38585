import csv
import json
import shutil
import subprocess
import sys

import pytest

from datamodules.corpora import open_corpus
from datamodules.document import Judged
from datamodules.formats import read_documents
from lightning_modules import Parser
from lightning_modules.failures import Stopped
from lightning_modules.loops import annotation_training
from lightning_modules.run import main

GOLD = {document.id: document for document in open_corpus("sample").documents("val")}
SAMPLE = ("--corpus", "sample", "--split", "val")


def annotate(*argv):
    assert main(["annotate", *map(str, argv)]) == 0


def asked(sheet):
    with sheet.open(encoding="utf-8-sig", newline="") as stream:
        return [row for row in csv.DictReader(stream) if row["ask"]]


def answer(project, sheet, cells):
    rows = [row | cells(GOLD[row["doc_id"]], int(row["unit"]) - 1) for row in asked(sheet)]
    with sheet.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    annotate("import", project, sheet, "--annotator", "sample")


def true_cells(document, unit):
    head, relation = next(((k.head + 1, k.type) for k in document.links if k.tail == unit), (0, ""))
    own = document.units[unit]
    return {"type": own.type, "head": head, "relation": relation, "main": "yes" * own.main}


def test_a_whole_round_from_no_model(tmp_path, tiny_flags, fit, capsys):
    project, first, second, config = (tmp_path / name for name in ("p", "1.csv", "2.csv", "own.yaml"))
    config.write_text("data: {min_batches: 2}")
    annotate("start", project, "--config", config, *tiny_flags, *SAMPLE)
    config.unlink()
    annotate("export", project, "--units", 20, "--out", first)
    answer(project, first, true_cells)
    annotate("train", project)
    project = project.rename(tmp_path / "moved")
    annotate("train", project)
    assert "those of the last training" in capsys.readouterr().err

    annotate("export", project, "--units", 10, "--out", second)
    earlier = {(row["doc_id"], int(row["unit"]) - 1) for row in asked(first)}
    predicted = {d.id: d for d in Parser.load(project).parse(d.without_labels() for d in GOLD.values())}
    assert len(asked(second)) == 10
    for row in asked(second):
        unit = int(row["unit"]) - 1
        assert (row["doc_id"], unit) not in earlier
        for key, cell in true_cells(predicted[row["doc_id"]], unit).items():
            assert row[f"suggested_{key}"] == str(cell)

    annotate("corpus", project, "--out", tmp_path / "corpus.jsonl")
    corpus = list(read_documents([tmp_path / "corpus.jsonl"]))
    assert {document.id for document in corpus} == {name for name, _ in earlier}
    for document in corpus:
        known = frozenset(unit for name, unit in earlier if name == document.id)
        assert document == GOLD[document.id].only(Judged(known))
    assert "val/score" in fit(tmp_path / "run", "--data.train", tmp_path / "corpus.jsonl", configs=["custom"])


def test_a_start_model_is_kept_and_a_stopped_training_is_not_repeated(
    tmp_path, fit, tiny_flags, monkeypatch, capsys
):
    project, sheet = tmp_path / "p", tmp_path / "1.csv"
    fit(tmp_path / "run", "--data.train_size", 20)
    own = ("--scheme", "forest", "--link_types", "support,attack")
    annotate("start", project, *SAMPLE, "--model_dir", tmp_path / "run", *own)
    shutil.rmtree(tmp_path / "run")
    annotate("export", project, "--documents", 3, "--out", sheet)
    assert all(row["suggested_head"] and "suggested_type" not in row for row in asked(sheet))
    answer(project, sheet, lambda document, unit: {"head": 0})  # one class, and no link
    flags = [*tiny_flags, "--data.min_batches", "1"]

    def stop(*arguments):
        raise Stopped(15)

    with monkeypatch.context() as patch:
        patch.setattr(annotation_training, "_adopt", stop)
        assert main(["annotate", "train", str(project), *flags]) == 128 + 15
    assert f"starting from {project / 'start_model'}" in capsys.readouterr().err
    annotate("train", project, *flags)
    assert "is finished already" in capsys.readouterr().err
    annotate("train", project)
    assert "those of the last training" in capsys.readouterr().err
    assert Parser.load(project).scheme.link_types == ("support", "attack")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ([], "too few to train"),
        (["--config", "cdcp"], "on its own labels"),
        (["--trainer.max_epocks", "2"], "Did you mean trainer.max_epochs?"),
    ],
)
def test_a_training_that_cannot_start_says_why(tmp_path, refused, flags, words):
    annotate("start", tmp_path / "p", *SAMPLE)
    assert words in refused("annotate", "train", tmp_path / "p", *flags)


def test_steps_without_a_model_do_not_import_torch(tmp_path):
    project, sheet = str(tmp_path / "p"), str(tmp_path / "1.csv")
    steps = [["start", project, *SAMPLE], ["export", project, "--units", "3", "--out", sheet]]
    steps += [["import", project, sheet], ["release", project, "--batch", "1"], ["status", project]]
    steps += [["corpus", project]]
    script = (
        "import sys; from lightning_modules.run import main\n"
        f"print([main(['annotate', *step]) for step in {json.dumps(steps)}], 'torch' in sys.modules)"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert output.endswith("[0, 0, 0, 0, 0, 2] False\n")
