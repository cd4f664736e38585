"""Passages of sentences, corrupted afresh in each epoch."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from datamodules.batching.batch import TokenBatch, padded
from datamodules.batching.labels import UNKNOWN
from datamodules.batching.loaders import BatchedDataModule
from datamodules.batching.sampler import TrainingBatches
from datamodules.batching.sharing import Share
from datamodules.datamodule import CorpusDataModule
from datamodules.errors import InputError
from datamodules.layouts.tokenizer import UnitTokenizer
from datamodules.pretraining.corruption import Sentence, masked, perturbed
from datamodules.sentences import with_sentences

FILL = 0.9  # of the encoder's limit; the rest is room for a longer replacement


@dataclass(kw_only=True)
class CorruptedBatch(TokenBatch):
    """One block, with a slot per sentence."""

    masked_at: Tensor  # [masked tokens]; places in the flattened block
    masked_ids: Tensor  # [masked tokens]
    perturbation: Tensor  # [slots]


class Passage(NamedTuple):
    document: int
    sentences: list[Sentence]


@dataclass(frozen=True)
class Corruption:
    mask: bool
    perturb: bool
    # Mark sentences as the later stages will: with a separator after each, or a start token before each.
    separated: bool


class PretrainingDataModule(BatchedDataModule):
    """Learns from the training split, holds the validation split out, and never asks for the test split."""

    def __init__(
        self, source: CorpusDataModule, tokenizer: UnitTokenizer, corruption: Corruption, seed: int
    ) -> None:
        super().__init__()
        self.source, self.tokenizer, self.corruption, self.seed = source, tokenizer, corruption, seed
        self.vocabulary = len(tokenizer.tokenizer)
        self.passages = {split: self._cut(split) for split in ("train", "val")}
        # Held-out sentences are replaced by held-out ones, or being familiar would give them away.
        self.donors = {split: self._donors(passages) for split, passages in self.passages.items()}
        if not all(self.passages.values()):
            raise InputError("the training or the validation split has no text.\nAdd documents.")
        if corruption.perturb and len({passage.document for passage in self.passages["train"]}) < 2:
            raise InputError(
                "sentence perturbation takes sentences from other documents, and there is only one.\n"
                "Add documents, or set --model.heads.perturbation 0."
            )

    def lengths(self, split: str) -> list[int]:
        return [sum(len(s) + 1 for s in passage.sentences) + 1 for passage in self.passages[split]]

    def training_batches(self) -> TrainingBatches:
        source = self.source
        batches = TrainingBatches(self.lengths("train"), source.batch_tokens, source.batch_size, self.seed)
        batches.steps = max(batches.steps, source.min_batches)
        return batches

    def collate(self, split: str, share: Share) -> CorruptedBatch:
        rows, sizes, labels = [], list[int](), []
        for index in share.indices:
            # Per passage, so that neither the batch nor the rank matters. Validation is always the same.
            random = np.random.default_rng([self.seed if split == "train" else 0, share.epoch, index])
            sentences, happened = self._sentences(split, index, random)
            rows.append(self._row(sentences, len(sizes), random))
            sizes += [len(sentence) + 1 for sentence in sentences]
            labels += happened
        block = padded(rows, (self.tokenizer.padding, 0, 0, -1, UNKNOWN))
        block[3][block[3] < 0] = len(sizes)
        targets = block[4].flatten()
        places = np.flatnonzero(targets != UNKNOWN)
        return CorruptedBatch(
            blocks=[torch.from_numpy(block[:4])],
            host_blocks=[block[:4]],
            slot_sizes=torch.tensor(sizes),
            masked_at=torch.from_numpy(places),
            masked_ids=torch.from_numpy(targets[places]),
            perturbation=torch.tensor(labels),
        )

    def _cut(self, split: str) -> list[Passage]:
        room = int(FILL * (self.tokenizer.max_length - 1))
        passages = []
        for number, document in enumerate(map(with_sentences, self.source.documents(split))):
            used = room
            for ids in self.tokenizer.encode([document.unit_text(i) for i in range(len(document.units))]):
                ids = ids[: room - 1]
                if used + len(ids) + 1 > room:
                    passages.append(Passage(number, []))
                    used = 0
                passages[-1].sentences.append(ids)
                used += len(ids) + 1
        return passages

    def _donors(self, passages: list[Passage]) -> list[tuple[int, Sentence]]:
        donors = [(passage.document, sentence) for passage in passages for sentence in passage.sentences]
        if len({document for document, _ in donors}) > 1:
            return donors
        return [(-1, sentence) for passage in self.passages["train"] for sentence in passage.sentences]

    def _sentences(
        self, split: str, index: int, random: np.random.Generator
    ) -> tuple[list[Sentence], list[int]]:
        passage, donors = self.passages[split][index], self.donors[split]
        if not self.corruption.perturb:
            return passage.sentences, [UNKNOWN] * len(passage.sentences)

        def foreign() -> Sentence:
            while (donor := donors[random.integers(len(donors))])[0] == passage.document:
                pass
            return donor[1]

        sentences, labels = perturbed(passage.sentences, foreign, random)
        while sum(len(sentence) + 1 for sentence in sentences) + 1 > self.tokenizer.max_length:
            del sentences[-1], labels[-1]
        return sentences, labels

    def _row(self, sentences: list[Sentence], first_slot: int, random: np.random.Generator) -> np.ndarray:
        """[5, tokens]: a block's four rows, and the ids to predict."""
        start, separator = self.tokenizer.start, self.tokenizer.separator
        tokens = [(start, -1, False)] if self.corruption.separated else []  # id, slot, whether it is text
        for slot, sentence in enumerate(sentences, first_slot):
            text = [(token, slot, True) for token in sentence]
            separated = self.corruption.separated
            tokens += [*text, (separator, slot, False)] if separated else [(start, slot, False), *text]
        tokens += [] if self.corruption.separated else [(separator, -1, False)]
        ids, slots, is_text = np.array(tokens).T
        targets = np.full(len(ids), UNKNOWN)
        if self.corruption.mask:
            mask = self.tokenizer.tokenizer.mask_token_id
            ids, targets = masked(ids, is_text.astype(bool), mask, self.vocabulary, random)
        return np.stack([ids, np.ones_like(ids), np.zeros_like(ids), slots, targets])
