import json

import pytest

from datamodules.document import Document, Link, Unit
from datamodules.formats import write_documents
from lightning_modules.run import main


@pytest.fixture
def path(tmp_path):
    units = [Unit(0, 11), Unit(12, 26), Unit(27, 38, "proposal", main=True)]
    links = [Link(1, 0, "info-required"), Link(2, 1, "support", 0.9)]
    documents = [
        Document("a", "Tests grow. They are\nslow. Cache them.", units, links),
        Document("raw", "Hm."),
    ]
    write_documents(documents, out=tmp_path / "in.jsonl")
    return str(tmp_path / "in.jsonl")


def test_prints_the_evidence_for_each_main_unit_and_counts_documents_without_one(path, capsys):
    assert main(["evidence", path]) == 0
    out, err = capsys.readouterr()
    assert out.strip().splitlines() == [
        "a: [2] Cache them.",
        "  support (0.90): [1] They are slow.",
        "    info-required: [0] Tests grow.",
    ]
    assert "without a main unit (1)" in err


def test_json_holds_the_units_with_their_text(path, capsys):
    main(["evidence", path, "--id", "a", "--json"])
    record = json.loads(capsys.readouterr().out)
    (evidence,) = record["evidence"]
    assert (record["id"], record["unit"], evidence["unit"], evidence["link"]) == ("a", 2, 1, "support")
    assert evidence["required"] == [{"unit": 0, "type": None, "text": "Tests grow."}]


def test_another_unit_can_be_chosen(path, capsys):
    main(["evidence", path, "--unit", "0"])
    assert capsys.readouterr().out.startswith("a: [0] Tests grow.\n  Nothing supports or attacks it.")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--id", "b"], "no document has the id 'b'"),
        (["--id", "raw"], "document 'raw' does not have a main unit"),
        (["--unit", "3"], "no document has a unit 3"),
    ],
)
def test_a_lookup_with_no_target_is_refused(path, capsys, options, message):
    assert main(["evidence", path, *options]) == 2
    assert message in capsys.readouterr().err
