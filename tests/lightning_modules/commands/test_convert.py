import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from lightning_modules import run
from lightning_modules.run import main

GOOD = '{"id": "a", "text": "One. Two.", "units": []}\n'


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("good.jsonl").write_text(GOOD)
    Path("bad.jsonl").write_text(GOOD + "{broken\n")


def test_standard_input_is_split_into_sentences(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("Café. Two.".encode("utf-16"))))
    assert main(["convert", "-", "--sentences"]) == 0
    units = [{"start": 0, "end": 5}, {"start": 6, "end": 10}]
    assert json.loads(capsys.readouterr().out) == {"id": "stdin", "text": "Café. Two.", "units": units}


def test_skipped_documents_are_listed(capsys):
    assert main(["convert", "bad.jsonl", "--skip_bad"]) == 0
    out, err = capsys.readouterr()
    assert out == GOOD
    assert "skipped bad.jsonl, line 2" in err


def test_sentences_become_units_on_request(capsys):
    assert main(["convert", "good.jsonl", "--sentences"]) == 0
    assert len(json.loads(capsys.readouterr().out)["units"]) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("bad.jsonl --out good.jsonl", "bad.jsonl, line 2"),
        ("good.jsonl --out good.jsonl", "overwrite the input"),
        (". --to dot --out good.jsonl", "overwrite the input"),
        ("missing.txt --out good.jsonl", "no such file"),
        ("good.jsonl --to brat", "--out"),
        ("--corpus sample --to brat --out .", "would be lost"),
        ("good.jsonl --to cvs", "Did you mean csv"),
        ("good.jsonl --gold good.jsonl", "--to html"),
        ("good.jsonl --corpus sample", "both files and a corpus"),
        ("good.jsonl --split test", "apply to a corpus"),
        ("--corpus sample --option loose", "KEY=VALUE"),
        ("", "nothing to read"),
    ],
)
def test_a_mistake_is_explained_and_loses_nothing(arguments, message, capsys):
    assert main(["convert", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert Path("good.jsonl").read_text() == GOOD
    assert sorted(path.name for path in Path().iterdir()) == ["bad.jsonl", "good.jsonl"]


def test_a_corpus_converts_without_torch():
    script = (
        "import sys; from lightning_modules.run import main;"
        "status = main('convert --corpus sample --split test --to html'.split());"
        "sys.exit(status or 'torch' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=Path(run.__file__).parents[1], capture_output=True
    )
    assert done.returncode == 0, done.stderr
