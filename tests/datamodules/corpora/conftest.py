import io
import socket
import zipfile
from dataclasses import replace

import pytest

from datamodules.corpora import CORPORA, SPLITS, open_corpus


@pytest.fixture
def data(tmp_path, monkeypatch):
    """An empty ARGWEAVE_DATA. Every download is pointed at a closed local port."""
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        closed = f"http://127.0.0.1:{listener.getsockname()[1]}/data.zip"
    for corpus in CORPORA.values():
        if hasattr(corpus, "publication") and corpus.publication.direct:
            monkeypatch.setattr(corpus, "publication", replace(corpus.publication, url=closed))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("ARGWEAVE_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def zipped():
    """`zipped({name: content})` is the bytes of a zip archive."""

    def archive(files):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as packed:
            for name, content in files.items():
                packed.writestr(name, content)
        return buffer.getvalue()

    return archive


@pytest.fixture
def stand_in(data, monkeypatch):
    """`stand_in("cdcp", {name: content})` opens a corpus on those files, however few they are."""

    def open_on(name, files, **options):
        corpus = open_corpus(name, **options)
        monkeypatch.setattr(corpus, "sizes", {})
        for relative, content in files.items():
            path = corpus.folder / relative
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return corpus

    return open_on


@pytest.fixture
def real(corpora):
    """`real("cdcp")` is the real corpus and all its documents."""

    def read(name, **options):
        corpus = open_corpus(name, **options)
        corpora(corpus.folder.name)
        return corpus, [document for split in SPLITS for document in corpus.documents(split)]

    return read


@pytest.fixture
def worded():
    """`worded(document)` is its links as (tail's text, type, head's text)."""
    return lambda document: {
        (document.unit_text(link.tail), link.type, document.unit_text(link.head)) for link in document.links
    }
