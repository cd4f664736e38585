import contextlib
import json
import tempfile
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datamodules.document import Document, Link, Unit
from datamodules.errors import InputError
from datamodules.formats import FORMATS, limits, read_documents, write_documents
from datamodules.formats.sources import walk

GOOD = '{"id": "a", "text": "Fine."}\n'
SAMPLE = Document(
    "a", "Slow. Cache.", (Unit(0, 5, "x", prob=0.5), Unit(6, 12, main=True)), (Link(1, 0, "y"),)
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_text_reads_the_same_in_any_encoding(read, encoding):
    assert read({"a.TXT": "“Café” is\r\nfine.".encode(encoding)}) == [Document("a", "“Café” is\nfine.")]


def test_the_papers_form_is_read_and_missing_links_are_unknown(read):
    link = {"head": "0", "tail": 1.0, "type": "Support"}
    lines = [{"doc_id": ["r", 1], "text": ["A.", "B."], "relations": [link, link]}, {"text": ["A."]}]
    assert read({"p.jsonl": "\n\n".join(map(json.dumps, lines))}) == [
        Document("r_1", "A. B.", (Unit(0, 2), Unit(3, 5)), (Link(0, 1, "support"),)),
        Document("p-2", "A.", (Unit(0, 2),)),
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (GOOD, "'a' is repeated"),
        ('{"text": "x', "not valid JSON"),
        ('{"text": "x", "version": 2}', "version 2"),
        ('{"text": "x", "units": [{"start": 0, "end": 5}]}', "text runs from 0 to 1"),
        ('{"text": "x", "units": [{"start": "a", "end": 1}]}', '"start" is'),
        ('{"text": ["x"], "links": [{"head": 0, "tail": 3}]}', "points at unit 3"),
        ('{"text": "\\ud83d"}', "half of a character"),
        ('{"body": "x"}', 'no "text"'),
        pytest.param('{"text": "x", "meta": ' + "[" * 70 + "]" * 70 + "}", "nests deeper", id="deep"),
        pytest.param("[" * 100_000, "nests deeper", id="deeper than the parser goes"),
        pytest.param(json.dumps({"text": [""] * (limits.UNITS + 1)}), "200,000 units", id="too many units"),
    ],
)
def test_a_bad_line_is_named_or_skipped(read, line, message):
    files = {"d.jsonl": f'{GOOD}{line}\n{{"id": "z", "text": ""}}'}
    with pytest.raises(InputError, match=f"d.jsonl, line 2: .*{message}"):
        read(files)
    assert [document.id for document in read(files, skip_bad=True)] == ["a", "z"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("b.txt", b"%PDF-1.7\n", "line 1: this is a binary file"),
        ("b.csv", bytes(range(256)), "binary file"),
        ("b.txt", "é é é\n".encode() + b"\xe9", "line 2: the text is damaged"),
        ("b.txt", "Привет, мир".encode("cp1251"), "Save the file as UTF-8"),
        ("b.zip", b"PK", "cannot be read"),
        ("b.json", b'[\n{"text": oops}]', "line 2: this is not valid JSON"),
        ("b.csv", b"a,b\n1,2\n", "--text_column"),
        ("b.ann", b"", "no .txt file"),
    ],
)
def test_a_bad_file_is_named_or_skipped(read, name, content, message):
    with pytest.raises(InputError, match=f"(?s){name}.*{message}"):
        read({name: content, "c.txt": "Fine."})
    assert read({}, skip_bad=True) == [Document("c", "Fine.")]


def test_archives_are_read_in_place_without_their_junk(tmp_path, zipped):
    inner = zipped({"b.txt": "B", "__MACOSX/._b.txt": b"\0"})
    (tmp_path / "a.zip").write_bytes(zipped({"x/in.ZIP": inner, "../../a.txt": "A", ".DS_Store": b"\0"}))
    sources = list(walk(tmp_path / "a.zip"))
    assert [(source.name, source.read_bytes()) for source in sources] == [
        ("a.txt", b"A"),
        ("x/in.ZIP/b.txt", b"B"),
    ]
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]


def test_archives_past_the_limits_are_refused(read, zipped, monkeypatch):
    archive = zipped({"a.txt": "A"})
    for _ in range(limits.ARCHIVE_DEPTH):
        archive = zipped({"a.zip": archive})
    with pytest.raises(InputError, match="nest deeper"):
        read({"a.zip": archive})
    monkeypatch.setattr(limits, "ARCHIVE_ALLOWANCE", 1000)
    with pytest.raises(InputError, match="times its size"):
        read({"a.zip": zipped({"a.txt": "A" * 10**6})})


@pytest.mark.parametrize("to", ["jsonl", "csv", "label_studio", "aif"])
def test_documents_are_not_held_in_memory(tmp_path, to):
    out = tmp_path / f"out{FORMATS[to].suffix}"
    text = "word " * 4_000
    write_documents((Document(str(n), text, (Unit(0, len(text)),)) for n in range(300)), to, out)
    tracemalloc.start()
    count = sum(1 for _ in read_documents([out]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 300
    assert peak < out.stat().st_size / 3


@pytest.mark.parametrize("to", ["jsonl", "brat", "csv", "label_studio", "aif"])
@settings(derandomize=True, deadline=None, max_examples=40)
@given(data=st.data())
def test_damage_gives_documents_or_an_input_error(to, data):
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / f"out{FORMATS[to].suffix or ''}"
        write_documents([SAMPLE], to, out)
        path = out / "a.ann" if to == "brat" else out
        content = path.read_bytes()
        at = data.draw(st.integers(0, len(content)))
        patch = data.draw(
            st.sampled_from([b"", b"9", b"-", b'"', b"\n", b",", b"[]", b"null", b"\xff", b"\0"])
        )
        path.write_bytes(content[:at] + patch + content[at + data.draw(st.integers(0, 5)) :])
        with contextlib.suppress(InputError):
            assert all(isinstance(document.text, str) for document in read_documents([out]))
