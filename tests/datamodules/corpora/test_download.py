"""Downloads, from a server on this machine only."""

import errno
import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from datamodules.corpora import open_corpus
from datamodules.corpora.published import data_folder
from datamodules.errors import InputError

TABLE = (
    "doc_id\tadu_pos\tannotator\tmain_unit\taty\tsecond_type\tparent_pos\tafu\ttext\n"
    "a1\t1\tzz\tmain\tproposal\tnone\t0\tnone\tWe cache tests.\n"
)


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(self.server.body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(zipped):
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.body = zipped({"data/cl/single/test-consensus.tsv": TABLE})
        server.status, server.withheld, server.requests = 200, 0, 0
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def corpus(stand_in, server):
    corpus = stand_in("sciarg_cl", {})
    corpus.publication = replace(
        corpus.publication,
        url=f"http://127.0.0.1:{server.server_port}/data.zip",
        sha256=hashlib.sha256(server.body).hexdigest(),
    )
    return corpus


@pytest.mark.parametrize("pinned", [True, False])
def test_a_missing_corpus_is_downloaded_once_with_a_progress_bar(corpus, server, capsys, pinned):
    if not pinned:
        corpus.publication = replace(corpus.publication, sha256=None)
    assert corpus.documents("test")[0].text == "We cache tests."
    corpus.prepare()
    assert server.requests == 1
    assert [path.name for path in corpus.folder.iterdir()] == ["data.zip"]
    printed = capsys.readouterr()
    assert "100%" in printed.err
    assert not printed.out


@pytest.mark.parametrize(
    ("answer", "pinned", "fault"),
    [
        ({"status": 404}, True, "the server answered 404"),
        ({"body": b"other bytes"}, True, "wrong checksum"),
        ({"body": b"<p>Log in first</p>"}, False, "no zip archive"),
        ({"withheld": 100}, False, "the connection failed"),
    ],
)
def test_a_bad_download_leaves_nothing_behind(corpus, server, answer, pinned, fault):
    vars(server).update(answer)
    if not pinned:
        corpus.publication = replace(corpus.publication, sha256=None)
    with pytest.raises(InputError, match=rf"{fault}.\n.*put it in"):
        corpus.prepare()
    assert not list(corpus.folder.iterdir())


def test_what_a_killed_download_left_is_not_taken_for_the_corpus(corpus):
    (corpus.folder / ".download-x").mkdir(parents=True)
    (corpus.folder / ".download-x" / "data.zip").write_bytes(b"PK")
    assert len(corpus.documents("test")) == 1


@pytest.mark.parametrize("name", ["sciarg_bio", "cdcp", "abstrct"])
def test_without_a_network_the_message_says_how_to_do_it_by_hand(data, name):
    corpus = open_corpus(name)
    with pytest.raises(InputError, match="the connection failed") as caught:
        corpus.documents("train")
    assert f"{corpus.publication.url} and put it in {corpus.folder}" in str(caught.value)


@pytest.mark.parametrize("name", ["echr", "essays", "ampere"])
def test_a_corpus_without_a_stable_address_says_where_to_get_it_and_where_to_put_it(data, name):
    corpus = open_corpus(name)
    with pytest.raises(InputError) as caught:
        corpus.documents("train")
    assert f"{corpus.publication.url} and put it in {data / name}" in str(caught.value)
    assert not data.exists()


def test_a_read_only_folder_is_refused_before_any_request(corpus, server, monkeypatch):
    def refuse(*_, **__):  # permission bits would not stop root
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Path, "mkdir", refuse)
    with pytest.raises(InputError, match=r"Read-only file system.\nSet ARGWEAVE_DATA"):
        corpus.prepare()
    assert server.requests == 0


def test_an_empty_setting_means_the_users_cache(monkeypatch):
    monkeypatch.setenv("ARGWEAVE_DATA", "")
    assert data_folder().is_absolute()
    assert "argweave" in data_folder().parts
