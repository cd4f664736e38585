import json
import subprocess
import sys

import pytest

from lightning_modules.run import main

DOCUMENT = {
    "text": "Cache tests, because they are slow.",
    "units": [{"start": 0, "end": 12, "type": "[/bold]"}, {"start": 13, "end": 35}],
    "links": [{"head": 0, "tail": 1, "type": "support"}],
}


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "own.jsonl"
    path.write_text(json.dumps(DOCUMENT) + '\n{"text": "Not labelled."}\n')
    return str(path)


def counts(capsys, *argv):
    assert main(["stats", *argv, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_json_has_the_promised_keys(file, capsys):
    promised = {"documents": 2, "units": 2, "links": 1, "heads": 1, "link_types": {"support": 1}}
    assert counts(capsys, file).items() >= promised.items()


def test_tables_show_the_counts_and_labels_as_written(file, capsys):
    assert main(["stats", file]) == 0
    rows = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    expected = {
        "documents 2",
        "unlabelled 1",
        "[/bold] 1 50.0%",
        "1 0 1",
        "L = 5 100.0%",
        "because 1 50.0% 0 1 0 0",
    }
    assert expected <= set(rows)


def test_a_corpus_is_the_sum_of_its_splits(capsys):
    splits = [counts(capsys, "--corpus", "sample", "--split", split) for split in ("train", "val", "test")]
    assert counts(capsys, "--corpus", "sample")["units"] == sum(split["units"] for split in splits)


def test_what_the_reader_left_out_is_reported(corpora, capsys):
    corpora("cdcp")
    assert counts(capsys, "--corpus", "cdcp")["left_out"] == {"repeated links": 3}


def test_plots_go_to_the_folder_and_leave_the_json_alone(file, tmp_path, capsys):
    assert counts(capsys, file, "--plots", str(tmp_path / "new" / "plots"))["documents"] == 2
    names = {path.name for path in (tmp_path / "new" / "plots").iterdir()}
    assert names == {"distances.png", "link_types.png", "markers.png", "unit_types.png"}


def test_a_missing_corpus_is_one_message_and_status_2(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("ARGWEAVE_DATA", str(tmp_path))
    assert main(["stats", "--corpus", "essays"]) == 2
    printed = capsys.readouterr()
    assert str(tmp_path / "essays") in printed.err
    assert not printed.out


def test_counting_loads_no_heavy_library(pytestconfig):
    script = (
        "import sys; from lightning_modules.run import main; main(['stats', '--corpus', 'sample']);"
        "sys.exit(', '.join({'torch', 'matplotlib', 'pooch'} & set(sys.modules)) or 0)"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=pytestconfig.rootpath, capture_output=True, text=True
    )
    assert (run.returncode, run.stderr) == (0, "")
