from collections import Counter
from dataclasses import replace

import pytest

from datamodules.document import Document, Link, Unit
from datamodules.errors import InputError
from datamodules.formats import brat, read_documents, write_documents

TEXT = "A 😀 title\nTests are slow.\nCache them."


@pytest.mark.parametrize(
    ("stored", "first", "second"),
    [
        (TEXT, 10, 26),
        (TEXT, 11, 27),  # UTF-16 units
        (TEXT, 11, 28),  # counted before the line ends were converted
        (TEXT.replace("\n", "\r\n"), 10, 26),
        (TEXT.replace("\n", "\r\n"), 11, 28),
        ("\ufeff" + TEXT, 10, 26),
        ("\ufeff" + TEXT.replace("\n", "\r\n"), 11, 27),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_the_quotes_tell_how_offsets_were_counted(stored, first, second, encoding):
    standoff = (
        f"T1\tClaim {second} {second + 11}\tCache them.\r\n"
        f"T2\tPremise {first} {first + 15}\tTests are slow.\r\n"
        "R1\tSupports Arg1:T2 Arg2:T1\t\r\n"
    )
    units = (Unit(10, 25, "premise"), Unit(26, 37, "claim"))
    expected = Document("d", TEXT, units, (Link(1, 0, "supports"),))
    assert brat.parse("d", stored.encode(encoding), standoff.encode(encoding), "d.ann") == expected


def test_fragments_join_and_other_lines_and_repeats_are_left_out():
    standoff = b"T1\tA 0 1;4 5\ta c\nT2\tA 6 7\td\n"
    standoff += b"A1\tStance T1 For\n#1\tAnnotatorNotes T1\thm\nE1\tGo:T1\n*\tEquiv T1 T2\n"
    left_out = Counter()
    document = brat.parse("d", b"a b c d", standoff + b"R1\tx Arg1:T1 Arg2:T2\n" * 2, "d.ann", left_out)
    assert (document.unit_text(0), document.links) == ("a b c", (Link(1, 0, "x"),))
    assert left_out == {"repeated links": 1}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T2\tA 0 99\tx", "text runs from 0 to 7"),
        ("T2\tA 4 7\tsix", "quotes 'six'"),
        ("T1\tA 4 7\ttwo", "defined twice"),
        ("R1\tx Arg1:T1 Arg2:T9", "T9, which is not defined"),
        ("R1\tx Arg1:T1 Arg2:T1", "to itself"),
        ("T2\tA four", "not a brat annotation"),
    ],
)
def test_a_bad_line_is_named(read, line, message):
    with pytest.raises(InputError, match=f"d.ann, line 2: .*{message}"):
        read({"d.txt": "one two", "d.ann": f"T1\tA 0 3\tone\n{line}\n"})


def test_edits_win_and_drop_only_what_they_make_stale(tmp_path, predicted):
    write_documents([predicted], "brat", tmp_path)
    path = tmp_path / "a1.ann"
    path.write_text(path.read_text().replace("support", "attack").replace("proposal", "claim"))
    units = (replace(predicted.units[0], relation=None), replace(predicted.units[1], type="claim", prob=None))
    assert list(read_documents([path])) == [replace(predicted, units=units, links=(Link(1, 0, "attack"),))]


@pytest.mark.parametrize("name", ["notes.md", "a1.ann"])
def test_only_an_untouched_export_is_replaced(tmp_path, predicted, name):
    write_documents([replace(predicted, id="old")], "brat", tmp_path)
    write_documents([predicted], "brat", tmp_path)
    assert (
        list(read_documents(sorted(tmp_path.glob("a*")))) == list(read_documents([tmp_path])) == [predicted]
    )
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"{name} was not written by argweave"):
        write_documents([predicted], "brat", tmp_path)
    assert (tmp_path / name).read_text() == "mine"
