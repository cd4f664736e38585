from collections import Counter

import numpy as np
import pytest
import torch
from transformers import AutoTokenizer

from datamodules.batching.labels import UNKNOWN
from datamodules.batching.sharing import Share
from datamodules.datamodule import CorpusDataModule
from datamodules.layouts.tokenizer import UnitTokenizer
from datamodules.pretraining.corruption import REPLACED, SHUFFLED, UNCHANGED, masked, perturbed
from datamodules.pretraining.datamodule import Corruption, PretrainingDataModule


def test_a_fifth_is_replaced_a_fifth_shuffled_and_each_label_is_true():
    random, counts = np.random.default_rng(0), Counter()
    for _ in range(1000):
        sentences, labels = perturbed([[n] for n in range(8)], lambda: [-1], random)
        counts.update(labels)
        own = [sentence[0] for sentence, label in zip(sentences, labels, strict=True) if label != REPLACED]
        assert len(set(own)) == len(own) == 8 - sentences.count([-1])
        kept = [sentence[0] for sentence, label in zip(sentences, labels, strict=True) if label == UNCHANGED]
        assert kept == sorted(kept)
        assert all(sentences[place] != [place] for place, label in enumerate(labels) if label == SHUFFLED)
    assert [counts[k] / 8000 for k in (UNCHANGED, REPLACED, SHUFFLED)] == pytest.approx(
        [0.6, 0.2, 0.2], abs=0.015
    )


def test_15_percent_of_the_text_is_predicted_and_most_of_that_masked():
    ids, is_text = np.arange(10, 40010), np.arange(40000) % 2 == 0
    shown, targets = masked(ids, is_text, mask=4, vocabulary=10**6, random=np.random.default_rng(0))
    chosen = targets != UNKNOWN
    assert chosen[is_text].mean() == pytest.approx(0.15, abs=0.01)
    assert not chosen[~is_text].any()
    assert (targets[chosen] == ids[chosen]).all()
    assert (shown[~chosen] == ids[~chosen]).all()
    fates = [(shown[chosen] == 4).mean(), (shown[chosen] == ids[chosen]).mean()]
    assert fates == pytest.approx([0.8, 0.1], abs=0.02)


@pytest.fixture
def build(tiny_encoder):
    tokenizer = UnitTokenizer(AutoTokenizer.from_pretrained(tiny_encoder), 48)
    return lambda *flags: PretrainingDataModule(CorpusDataModule(), tokenizer, Corruption(*flags), seed=1)


@pytest.mark.parametrize("separated", [True, False])
def test_a_passage_fits_the_encoder_with_a_slot_and_a_label_per_sentence(build, separated):
    data = build(True, True, separated)
    batch = data.collate("train", Share(list(range(len(data.lengths("train"))))))
    (block,) = batch.blocks
    assert block.shape[-1] <= 48
    assert torch.bincount(block[3].flatten())[:-1].tolist() == batch.slot_sizes.tolist()
    assert len(batch.perturbation) == len(batch.slot_sizes)
    assert (block[3].flatten()[batch.masked_at] < len(batch.slot_sizes)).all()


def test_corruption_changes_with_the_epoch_but_not_with_the_batch(build):
    data = build(True, True, True)

    def first_row(indices, epoch):
        block = data.collate("train", Share(indices, epoch=epoch)).blocks[0]
        return block[0, 0][block[1, 0] == 1].tolist()

    assert first_row([3], 0) == first_row([3, 4, 5], 0) != first_row([3], 1)
