import json
import os
import re
from collections import Counter
from pathlib import Path

import pytest

from datamodules import Document, Link, Unit
from datamodules.corpora import open_corpus
from lightning_modules.run import main

# The models here are tiny, and test processes run side by side.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture
def corpora():
    """`corpora("cdcp")` is that corpus's folder; the test skips where it is absent."""

    def folder(name):
        root = os.environ.get("ARGWEAVE_DATA")
        if not root or not (Path(root) / name).is_dir():
            pytest.skip(f"needs the {name} corpus under ARGWEAVE_DATA")
        return Path(root) / name

    return folder


@pytest.fixture(scope="session")
def make_document():
    """A document from its units' texts; links are (head, tail, type)."""

    def make(texts, links=None, types=None, main=None, id="d"):
        units, start = [], 0
        for index, text in enumerate(texts):
            units.append(Unit(start, start + len(text), types[index] if types else None, index == main))
            start += len(text) + 1
        return Document(id, " ".join(texts), units, None if links is None else [Link(*k) for k in links])

    return make


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A randomly initialised BERT that knows the sample's common words, so that tests need no network."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    text = " ".join(document.text for document in open_corpus("sample").documents("train")).lower()
    common = [word for word, _ in Counter(re.findall(r"[a-z]{2,}", text)).most_common(400)]
    letters = "abcdefghijklmnopqrstuvwxyz0123456789"
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *".,[]", *common]
    folder = tmp_path_factory.mktemp("encoder")
    BertTokenizer(vocab={word: index for index, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(words),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=128,
    )
    BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_flags(tiny_encoder):
    return [
        *("--model.encoder", tiny_encoder, "--model.learning_rate", "3e-3"),
        *("--trainer.max_epochs", "1", "--trainer.accelerator", "cpu"),
    ]


@pytest.fixture(scope="session")
def fit(tiny_flags):
    """Runs `fit` with the tiny encoder, for one epoch unless told otherwise, and returns its metrics."""

    def run(out, *flags, configs=()):
        named = [argument for config in configs for argument in ("--config", str(config))]
        assert main(["fit", *named, *tiny_flags, *map(str, flags), "--out", str(out)]) == 0
        return json.loads((out / "metrics.json").read_text())

    return run


@pytest.fixture(scope="session")
def sample_run(fit, tmp_path_factory):
    """A finished run on the sample. Tests must leave it as it is."""
    out = tmp_path_factory.mktemp("sample") / "run"
    fit(out, "--trainer.max_epochs", 5)
    return out


@pytest.fixture
def refused(capsys):
    """Runs a command that must end with status 2 and one message, and returns the message."""

    def run(*argv):
        capsys.readouterr()
        assert main(list(map(str, argv))) == 2
        errors = capsys.readouterr().err
        assert errors.count("error: ") == 1
        return errors[errors.index("error: ") :]

    return run
