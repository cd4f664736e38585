import csv
import io

import pytest

from datamodules.annotation.items import Answer, Item
from datamodules.annotation.project import open_project


def test_only_an_accepted_suggestion_is_a_label_and_what_is_typed_wins(suggested):
    sheet = suggested.export("--batch", 1)
    assert "nothing was imported" in suggested.run("import", sheet)
    suggested.answer(sheet, a1={"accept": "x"}, a2={"accept": "FALSE", "main": "FALSE"}, a3={"head": "n/a"})
    assert suggested.labels() == {"a1": "premise,2,support"}
    suggested.answer(sheet, a1={"accept": "yes", "head": "0"}, a3={"accept": "yes", "suggested_head": "1"})
    assert suggested.labels() == {"a1": "premise,0", "a3": "premise,1,attack"}


def test_accept_filled_down_a_column_does_not_trip_over_context(team):
    with open_project(team.project, write=True) as project:
        batch = project.add_batch({Item(0, 0): Answer("claim", links=())}, [(0, range(3))])
    team.answer(team.export("--batch", batch), **{unit: {"accept": "yes"} for unit in ("a1", "a2", "a3")})
    assert team.labels() == {"a1": "claim,0"}


def test_text_is_never_a_formula(team):
    assert team.rows(team.export())[1]["text"] == "'=Cache them."


def test_a_graph_takes_several_heads(start):
    team = start("--scheme", "graph")
    team.answer(team.export(), a1="premise,3|2,attack|support", a2="claim,1 | 3,support")
    assert team.labels() == {"a1": "premise,2,support,3,attack", "a2": "claim,1,support,3,support"}


@pytest.mark.parametrize(
    ("change", "delimiter", "encoding"),
    [
        (lambda rows: rows, ";", "utf-8-sig"),
        (lambda rows: rows, "\t", "utf-16"),
        (lambda rows: rows, ",", "cp1252"),
        (lambda rows: [rows[0], *rows[:0:-1]], ",", "utf-8"),
        (lambda rows: [row[::-1] for row in rows], ",", "utf-8"),
        (lambda rows: [[f" {cell.upper()} " for cell in row] for row in rows], ",", "utf-8"),
        (lambda rows: [[f"{c},0" if c.isdigit() else c for c in row] for row in rows], ";", "utf-8"),
        (lambda rows: [["Batch 1"], [], *rows, [""] * 5, rows[0]], ",", "utf-8"),
    ],
)
def test_a_sheet_saved_another_way_gives_the_same_labels(team, change, delimiter, encoding):
    answers = {"a1": "premise,2,support", "a2": "claim,0,,yes", "b2": "premise,1,attack"}
    file, text = team.filled(team.export(), **answers), io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(
        change(list(csv.reader(file.read_text("utf-8").splitlines())))
    )
    file.write_bytes(text.getvalue().encode(encoding, "replace"))
    team.run("import", file, "--annotator", "kim")
    assert team.labels() == answers


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "one column named passage"),
        (b"passage,unit,type\n", "one column named head"),
        (b'passage,unit,head\nx,"1,2\n', "line 2: this row cannot be read"),
        (b"PK\x03\x04 an Excel workbook", "Save it as plain text, CSV"),
    ],
)
def test_what_is_no_sheet_is_refused(team, content, words):
    (team.folder / "bad.xlsx").write_bytes(content)
    assert words in team.refused("import", team.folder / "bad.xlsx")
