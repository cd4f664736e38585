import csv

import pytest

from datamodules.document import Document, Link, Unit
from datamodules.errors import InputError
from datamodules.formats import read_documents, write_documents

HAND_MADE = (
    "doc id,unit text,type,parent,relation,main\nd,It’s slow.,problem,2,support,\nd,Cache.,proposal,,,yes\n"
)


@pytest.mark.parametrize(
    "content",
    [
        HAND_MADE,
        HAND_MADE.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        HAND_MADE.replace(",", "\t").encode("utf-16"),
        "My labels,,,,,\nText\n\n" + HAND_MADE.replace("\n", "\n,,,,,\n"),
        HAND_MADE.replace("doc id", "\ufeffDoc_ID").replace("support", " SUPPORT ").replace(",2,", ",2.0,"),
        HAND_MADE.replace("d,Cache", ",Cache"),
    ],
)
def test_a_hand_made_table_reads_however_it_is_saved(read, content):
    units = (Unit(0, 10, "problem"), Unit(11, 17, "proposal", True))
    assert read({"t.CSV": content}) == [Document("d", "It’s slow. Cache.", units, (Link(1, 0, "support"),))]


def test_a_text_column_gives_a_document_a_row(read):
    found = read({"t.csv": 'id,year,notes\r\nr1,2020,"One,\r\ntwo."\r\n'}, text_column="Notes")
    assert found == [Document("r1", "One,\ntwo.", meta={"year": "2020"})]


@pytest.mark.parametrize("content", ['id\ttext\n1\t"No", he said.\n', 'text\n"No", he said.\n'])
def test_a_quotation_mark_in_an_unquoted_table_is_text(read, content):
    assert read({"t.tsv": content})[0].text == '"No", he said.'


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("d,More.,x,9,support,", "no such unit"),
        ("d,More.,x,0,support,", "Count the units from 1"),
        ("d,More.,x,,,perhaps", "main is 'perhaps'"),
        ("d,More, and more.,x,1,support,no", "this row has 7"),
        ("d,,x,,,", "has no text"),
        ('d,"More.,x,,,', "not closed"),
    ],
)
def test_a_bad_row_is_named(read, row, message):
    with pytest.raises(InputError, match=f"(?s)t.csv, line 4: .*{message}"):
        read({"t.csv": f"{HAND_MADE}{row}\n"})


def edited(path, documents, edit):
    write_documents(documents, "csv", path)
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    edit(rows)
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return list(read_documents([path]))


def test_edits_win(tmp_path, predicted):
    (found,) = edited(
        tmp_path / "t.csv", [predicted], lambda rows: rows[0].update(text="No.", relation="attack")
    )
    assert (found.text, found.unit_text(1), found.relations()) == (
        "No. Cache them.",
        "Cache them.",
        ["attack", "none"],
    )


def test_sorted_rows_and_ids_rewritten_as_numbers_change_nothing(tmp_path):
    originals = [Document(name, "b\n\na", (Unit(0, 1), Unit(3, 4)), (Link(0, 1),)) for name in ("007", "010")]

    def as_excel(rows):
        rows.sort(key=lambda row: row["text"])
        for row in rows:
            row["doc_id"] = int(row["doc_id"])

    assert edited(tmp_path / "t.csv", originals, as_excel) == originals


def test_no_cell_starts_a_formula(tmp_path):
    document = Document("@a", "\t=1+1 -2", (Unit(0, 5, "+x"), Unit(6, 8)))
    cells = []
    assert edited(
        tmp_path / "t.csv", [document], lambda rows: cells.extend([*rows[0].values(), *rows[1].values()])
    ) == [document]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@\t"))]
