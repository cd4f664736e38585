"""The LightningDataModule: any corpus, in any layout."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from pytorch_lightning import LightningDataModule
from torch.utils.data import DataLoader, Dataset

from datamodules.batching.batch import Batch, collate
from datamodules.batching.sampler import TrainingBatches, sorted_batches
from datamodules.corpora import open_corpus
from datamodules.corpora.splitting import shuffled_texts
from datamodules.document import Document
from datamodules.errors import InputError
from datamodules.layouts import Layout
from datamodules.layouts.example import Example
from datamodules.scheme import Scheme

log = logging.getLogger(__name__)

EVALUATION_TOKENS = 2048


class CorpusDataModule(LightningDataModule):
    """The data of a run.

    Args:
        corpus: A corpus name, or `custom` for your own files.
        options: The corpus's own options, such as `annotated_only`.
        train: With `custom`, the file or folder to train on.
        val: With `custom`, the validation data. Without it, a tenth of `train` is held out.
        test: With `custom`, the test data.
        folds: Cross-validate: pool `train` and `val` and cut them into this many parts.
        fold: The part to validate on, counted from 0. Without it, `fit` runs every fold.
        batch_tokens: Encoder tokens per training step, on average.
        batch_size: Examples per training step, in place of `batch_tokens`.
    """

    def __init__(
        self,
        corpus: str = "sample",
        options: dict[str, Any] | None = None,
        train: str | None = None,
        val: str | None = None,
        test: str | None = None,
        folds: int | None = None,
        fold: int | None = None,
        batch_tokens: int = 640,
        batch_size: int | None = None,
    ) -> None:
        super().__init__()
        files = {name: path for name, path in (("train", train), ("val", val), ("test", test)) if path}
        if files and corpus != "custom":
            raise InputError(f"--data.{min(files)} is for your own files.\nAdd --config custom before it.")
        if batch_tokens < 1 or (batch_size is not None and batch_size < 1):
            raise InputError("data.batch_tokens and data.batch_size count things.\nSet them to 1 or more.")
        if (folds is not None and folds < 2) or (fold is not None and fold not in range(folds or 0)):
            raise InputError(
                f"there is no fold {fold} of {folds}.\n"
                "Set data.folds to 2 or more, and data.fold to a number from 0 to one less than that."
            )
        self.corpus = open_corpus(corpus, **{**(options or {}), **files})
        self.folds, self.fold = folds, fold
        self.batch_tokens, self.batch_size = batch_tokens, batch_size
        # What the layout could not show to the model, per split and reason.
        self.left_out: dict[str, Counter[str]] = {}
        self._documents: dict[str, list[Document]] = {}
        self._examples: dict[str, list[Example]] = {}

    def use(self, layout: Layout, scheme: Scheme, seed: int = 0) -> None:
        """Set how batches are made. `scheme` is the model's, which gives the labels their indices."""
        self.layout, self.label_scheme, self.seed = layout, scheme, seed
        self._examples = {}

    def documents(self, split: str) -> list[Document]:
        if split not in self._documents:
            self._documents[split] = self._read(split)
        return self._documents[split]

    def _read(self, split: str) -> list[Document]:
        if self.folds is None or self.fold is None or split == "test":
            return self.corpus.documents(split)
        pool = self.corpus.documents("train") + self.corpus.documents("val")
        texts = shuffled_texts(pool)
        if len(texts) < self.folds:
            raise InputError(f"{len(texts)} texts are too few for {self.folds} folds.\nLower data.folds.")
        held_out = set(texts[self.fold :: self.folds])
        return [document for document in pool if (document.text in held_out) == (split == "val")]

    def examples(self, split: str) -> list[Example]:
        if split not in self._examples:
            documents = self.documents(split)
            self.layout.cut.clear()
            if split == "train":
                examples = [
                    part for document in documents for part in self.layout.training_examples(document)
                ]
            else:
                examples = [self.layout.whole(document) for document in documents]
            self._examples[split] = examples
            self.left_out[split] = self.layout.cut + _unread(self.layout, documents, examples)
            for reason, count in self.left_out[split].items():
                log.info("%s split, %s: %s", split, reason, f"{count:,}")
        return self._examples[split]

    def train_dataloader(self) -> DataLoader:
        lengths = [example.tokens for example in self.examples("train")]
        return self._loader("train", TrainingBatches(lengths, self.batch_tokens, self.batch_size, self.seed))

    def val_dataloader(self) -> DataLoader:
        return self._evaluation_loader("val")

    def test_dataloader(self) -> DataLoader:
        return self._evaluation_loader("test")

    def _evaluation_loader(self, split: str) -> DataLoader:
        lengths = [example.tokens for example in self.examples(split)]
        return self._loader(split, sorted_batches(lengths, EVALUATION_TOKENS))

    def _loader(self, split: str, batches: Iterable[list[int]]) -> DataLoader:
        dataset = _Batches(self.examples(split), self.layout, self.label_scheme)
        return DataLoader(dataset, sampler=batches, batch_size=None)


class _Batches(Dataset[Batch]):
    def __init__(self, examples: Sequence[Example], layout: Layout, scheme: Scheme) -> None:
        self.examples, self.tokenizer, self.scheme = examples, layout.tokenizer, scheme

    def __getitem__(self, indices: list[int]) -> Batch:
        return collate([self.examples[index] for index in indices], self.tokenizer, self.scheme)


def _unread(layout: Layout, documents: Sequence[Document], examples: Sequence[Example]) -> Counter[str]:
    """The pairs and true links that no example holds."""
    if not layout.with_pairs:
        return Counter()
    read: dict[int, set[tuple[int, int]]] = {id(document): set() for document in documents}
    for example in examples:
        read[id(example.document)].update((head, tail) for head, tail, _, _ in example.pairs)
    counts: Counter[str] = Counter()
    for document in documents:
        pairs = read[id(document)]
        if not layout.lists_both_orders:
            pairs |= {(tail, head) for head, tail in pairs}
        counts["pairs left out"] += len(layout.candidate_heads(document)) * (len(document.units) - 1)
        counts["pairs left out"] -= len(pairs)
        counts["links left out"] += sum((link.head, link.tail) not in pairs for link in document.links or ())
    return counts
