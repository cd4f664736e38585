import json
import random
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import f1_score, precision_score, recall_score

from datamodules import Link
from datamodules.corpora import open_corpus
from datamodules.formats import read_documents, write_documents
from lightning_modules.heads.relation import break_even
from lightning_modules.run import main
from lightning_modules.saved_model import load


def test_the_threshold_evens_precision_and_recall_near_the_best_f1():
    rng = np.random.default_rng(0)
    is_true = rng.random(20_000) < 0.05
    log_odds = rng.normal(np.where(is_true, -1.5, -4.0))
    passed = log_odds > break_even(log_odds, is_true.sum())
    assert precision_score(is_true, passed) == recall_score(is_true, passed)
    best = max(f1_score(is_true, log_odds > threshold) for threshold in np.linspace(-4, 0, 41))
    assert f1_score(is_true, passed) == pytest.approx(best, abs=0.02)


def test_where_every_pair_is_linked_every_pair_passes():
    assert break_even(np.array([0.0, 2.0]), 2) < 0


@pytest.fixture(scope="module")
def context_corpus(make_document, tmp_path_factory):
    """Whether `b` supports or attacks `a` is told by the last unit alone."""
    folder = tmp_path_factory.mktemp("context")
    rng = random.Random(0)
    flags = []
    for split, size in (("train", 64), ("val", 16), ("test", 32)):
        documents = []
        for number in range(size):
            cue, label = [("y", "support"), ("n", "attack")][number % 2]
            filler = rng.choice("uvw")
            documents.append(make_document([f"a {filler}", "b", cue], [(0, 1, label)], id=str(number)))
        write_documents(documents, "jsonl", folder / f"{split}.jsonl")
        flags += [f"--data.{split}", folder / f"{split}.jsonl"]
    return flags


@pytest.mark.parametrize(("layout", "learns"), [("one_pass", True), ("window", True), ("pair", False)])
def test_only_layouts_with_context_learn_a_label_that_the_context_tells(
    fit, context_corpus, tmp_path, layout, learns
):
    flags = [
        "--model.layout",
        layout,
        "--trainer.max_epochs",
        12,
        "--data.batch_tokens",
        100,
        "--patience",
        "null",
    ]
    metrics = fit(tmp_path, *context_corpus, *flags, "--model.tune_thresholds", "false", configs=["custom"])
    # Every layout finds the link; guessing its type gives a macro F1 of about two thirds.
    assert metrics["test/relation/link_f1"] == 1
    assert (
        metrics["test/relation/strict_macro_f1"] == 1
        if learns
        else metrics["test/relation/strict_macro_f1"] < 0.75
    )


def test_tuned_thresholds_are_saved_with_the_model(fit, context_corpus, tmp_path):
    metrics = fit(tmp_path / "run", *context_corpus, configs=["custom"])
    assert load(tmp_path / "run").system.heads["relation"].thresholds.any()
    assert main(["test", "--model_dir", str(tmp_path / "run"), "--out", str(tmp_path / "again")]) == 0
    assert json.loads((tmp_path / "again/metrics.json").read_text()).items() <= metrics.items()


@pytest.mark.parametrize("scoring", ["strict", "paper"])
def test_retuning_finds_as_many_links_as_there_are_among_the_pairs_that_count(fit, tmp_path, scoring):
    gold = [
        replace(d, links=[Link(k.head, k.tail) for k in d.links])
        for d in open_corpus("sample").documents("val")
    ]
    write_documents(gold, "jsonl", tmp_path / "own.jsonl")
    data = [
        "--data.train",
        tmp_path / "own.jsonl",
        "--data.val",
        tmp_path / "own.jsonl",
        "--data.options.scheme",
        "graph",
    ]
    fit(tmp_path / "run", *data, "--model.tune_thresholds", "false", configs=["custom"])
    flags = ["--model_dir", str(tmp_path / "run"), "--retune", scoring, "--out", str(tmp_path / "out")]
    assert main(["validate", *flags]) == 0
    pairs = zip(gold, read_documents([tmp_path / "out/predictions.jsonl"]), strict=True)
    found = sum(
        scoring == "strict" or k.head in true.head_units for true, guess in pairs for k in guess.links
    )
    assert found == sum(len(document.links) for document in gold)
