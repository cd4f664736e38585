from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.stats import entropy

from callbacks.acquisition import STRATEGIES, Strategy
from datamodules import Link
from datamodules.corpora import open_corpus
from datamodules.pool import Pool, labelled_pool
from lightning_modules import saved_model
from lightning_modules.cli import RunCLI
from lightning_modules.loops.learner import ask

DOCUMENTS = open_corpus("sample").documents("val")


@pytest.fixture(scope="module")
def cli(tiny_flags):
    return RunCLI("fit", [*tiny_flags, "--trainer.enable_progress_bar", "false"])


class Spy(Strategy):
    needs_vectors = True

    def __init__(self, passes):
        self.passes = passes

    def select(self, pool, budget, reading, random):
        self.reading = reading
        return np.flatnonzero(pool.open)[:budget]


def relabelled(document):
    units = [replace(unit, type="means", main=index == 0) for index, unit in enumerate(document.units)]
    links = [Link(index, index + 1, "sequence") for index in range(len(units) - 1)]
    return replace(document, units=units, links=links, meta={"hint": "other"})


@pytest.mark.parametrize("name", STRATEGIES)
def test_no_strategy_can_see_the_pools_labels(cli, sample_run, name):
    picks = []
    for documents in (DOCUMENTS, list(map(relabelled, DOCUMENTS))):
        pool = labelled_pool(documents, "pairs", 20, heads_given=False)
        assert not any(document.has_labels or document.meta for document in pool.documents)
        pool.take(range(5))
        picks.append(ask(cli, pool, STRATEGIES[name](), 15, 2, sample_run))
    assert picks[0] == picks[1]


def test_a_units_entropy_is_that_of_all_its_decisions(cli, sample_run):
    spy, pool = Spy(passes=1), Pool(DOCUMENTS, "units", 20)
    ask(cli, pool, spy, 1, 1, sample_run)
    expected = []
    for document, scores in saved_model.load(sample_run).system.score(pool.documents):
        parents = scores.pop("direction")
        for unit in range(len(document.units)):
            choices = [parents.units[unit, 0], *parents.pairs[parents.ends[:, 1] == unit, 0]]
            expected.append(
                entropy(np.exp(choices)) + sum(entropy(np.exp(s.units[unit])) for s in scores.values())
            )
    assert spy.reading.entropy == pytest.approx(expected, abs=1e-4)
    assert not spy.reading.disagreement.any()
    assert len(np.unique(spy.reading.vectors, axis=0)) == len(pool.texts)


@pytest.mark.parametrize("passes", [1, 10])
def test_the_encoder_reads_each_document_once_a_pass_and_dropout_is_on_for_bald(cli, sample_run, passes):
    tokens = []

    def count(module, inputs, output):
        if type(module).__name__ == "Encoder":
            tokens.append(sum(example.tokens for example in inputs[0].examples))

    spy, pool = Spy(passes), Pool(DOCUMENTS, "pairs", 20)
    with torch.nn.modules.module.register_module_forward_hook(count):
        ask(cli, pool, spy, 1, 1, sample_run)
    layout = saved_model.load(sample_run).system.layout
    assert sum(tokens) == passes * sum(layout.whole(document).tokens for document in DOCUMENTS)
    assert (spy.reading.entropy > 0).all()
    assert (spy.reading.disagreement > 0).mean() > 0.9 if passes > 1 else not spy.reading.disagreement.any()


@pytest.mark.parametrize("config", ["hua_wang", "accuosto"])
def test_the_papers_layouts_score_every_pair_too(cli, fit, tmp_path, config):
    limits = [f"--trainer.limit_{split}_batches={n}" for split, n in (("train", 1), ("val", 1), ("test", 0))]
    fit(tmp_path, *limits, configs=[config])
    spy, pool = Spy(passes=1), Pool(DOCUMENTS[:2], "pairs", 1)
    ask(cli, pool, spy, 1, 1, tmp_path)
    assert (spy.reading.entropy > 0).all()
    assert spy.reading.vectors.any(axis=1).all()
