import json

import pytest

from datamodules.document import Document, Link, Unit
from datamodules.formats import write_documents
from lightning_modules.run import main


@pytest.fixture
def path(tmp_path):
    units = [Unit(0, 1), Unit(2, 3)]
    documents = [
        Document("loop", "a b", units, [Link(0, 1), Link(1, 0)]),
        Document("apart", "a b", units, []),
        Document("unlabelled", "a b", units),
    ]
    write_documents(documents, out=tmp_path / "in.jsonl")
    return str(tmp_path / "in.jsonl")


def test_files_are_checked_as_forests_and_problems_give_status_1(path, capsys):
    assert main(["check", path]) == 1
    out, err = capsys.readouterr()
    assert out == "In document 'loop', the links between units 0 and 1 form a cycle.\n"
    assert "scheme forest: 1 of 3" in err
    assert "unchecked: 1" in err


@pytest.mark.parametrize(
    ("scheme", "rules"),
    [
        ("graph", []),
        ("tree", ["cycle", "roots"]),
        ("sciarg_cl", ["cycle", "main_unit", "roots", "main_unit"]),
    ],
)
def test_the_scheme_decides_what_is_a_problem(path, capsys, scheme, rules):
    assert main(["check", path, "--scheme", scheme, "--json"]) == (1 if rules else 0)
    assert [problem["rule"] for problem in json.loads(capsys.readouterr().out)["problems"]] == rules


def test_the_sample_obeys_its_own_scheme(capsys):
    assert main(["check", "--corpus", "sample"]) == 0
    assert capsys.readouterr().out == ""


def test_an_unknown_scheme_is_refused_with_the_nearest_name(path, capsys):
    assert main(["check", path, "--scheme", "forrest"]) == 2
    assert "Did you mean forest?" in capsys.readouterr().err
