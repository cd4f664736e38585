import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datamodules.corpora import open_corpus
from datamodules.corpora.base import SPLITS
from datamodules.document import Document, Link, Unit
from datamodules.formats import FORMATS, read_documents, write_documents

BOTH_WAYS = ["jsonl", "brat", "csv", "label_studio", "aif"]
PIECES = [*"aA1 \n\r\t,;|\"'=-/\\.é😀\u2028\ufeff\x85\0", "\r\n", "<b>", "text", "00", "\\n"]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
labels = st.sampled_from(
    [None, "support", "attack", "none", "a b|c,d", "unlabelled", "=x", "é😀", "_x0020_", "-"]
)
probabilities = st.none() | st.floats(0, 1)


@st.composite
def documents(draw):
    text = draw(texts)
    offsets = st.integers(0, len(text))
    spans = sorted(
        draw(st.lists(st.tuples(offsets, offsets).map(sorted), max_size=5)), key=lambda span: span[0]
    )
    rest = st.tuples(labels, st.booleans(), probabilities, probabilities, labels)
    units = [Unit(*span, *draw(rest)) for span in spans]
    pairs = [(head, tail) for head in range(len(units)) for tail in range(len(units)) if head != tail]
    chosen = draw(st.lists(st.sampled_from(pairs), unique=True, max_size=6)) if pairs else []
    links = [Link(*pair, draw(labels), draw(probabilities)) for pair in chosen]
    meta = draw(
        st.dictionaries(st.sampled_from(["annotator", "note"]), texts | st.integers() | st.lists(texts))
    )
    return Document(draw(texts), text, units, links or draw(st.sampled_from([None, ()])), meta)


def there_and_back(originals, to):
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / f"out{FORMATS[to].suffix or ''}"
        assert write_documents(originals, to, out) == len(originals)
        found = list(read_documents([out]))
    # A folder is read in the order of its file names.
    return sorted(found, key=lambda document: document.id) if to == "brat" else found


def in_order(originals, to):
    return sorted(originals, key=lambda document: document.id) if to == "brat" else originals


@pytest.mark.parametrize("to", BOTH_WAYS)
@settings(derandomize=True, deadline=None, max_examples=40)
@given(originals=st.lists(documents(), min_size=1, max_size=3, unique_by=lambda document: document.id))
def test_every_field_survives(originals, to):
    assert there_and_back(originals, to) == in_order(originals, to)


@pytest.mark.parametrize("to", BOTH_WAYS)
def test_awkward_ids_stay_apart(to):
    ids = ["a", "A", "a-2", "../a", "x/a", ".a", "nul", "", " a", "007", "7", "a.txt", "a.zip", "z" * 300]
    originals = [Document(name, "Text.") for name in ids] + [Document("a", "B.", meta={"annotator": "kim"})]
    assert there_and_back(originals, to) == in_order(originals, to)


@pytest.mark.parametrize("name", ["sample", "sciarg_cl", "sciarg_bio", "cdcp", "abstrct", "echr"])
def test_a_corpus_survives_each_format(name, corpora):
    if name != "sample":
        corpora(name.split("_")[0])
    corpus = open_corpus(name)
    originals = [document for split in SPLITS for document in corpus.documents(split)]
    for to in ("jsonl", "brat", "csv", "label_studio"):
        assert there_and_back(originals, to) == in_order(originals, to), to
