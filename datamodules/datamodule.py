"""The LightningDataModule: any corpus, in any layout."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import Any

from datamodules.batching.batch import Batch, collate
from datamodules.batching.loaders import BatchedDataModule
from datamodules.batching.sampler import TrainingBatches
from datamodules.batching.sharing import Share
from datamodules.corpora import open_corpus
from datamodules.corpora.splitting import shuffled_texts
from datamodules.document import Document
from datamodules.errors import InputError
from datamodules.formats import read_documents
from datamodules.layouts import Layout
from datamodules.layouts.example import Example
from datamodules.pool import ItemKind, labelled_pool, subset
from datamodules.scheme import Scheme

log = logging.getLogger(__name__)


class CorpusDataModule(BatchedDataModule):
    """The data of a run.

    Args:
        corpus: A corpus name, or `custom` for your own files.
        options: The corpus's own options, such as `annotated_only`.
        train: With `custom`, the file or folder to train on.
        val: With `custom`, the validation data. Without it, a tenth of `train` is held out.
        test: With `custom`, the test data.
        folds: Cross-validate: pool `train` and `val` and cut them into this many parts.
        fold: The part to validate on, counted from 0. Without it, `fit` runs every fold.
        batch_tokens: Encoder tokens per training step, on average, on all devices together.
        batch_size: Examples per training step, in place of `batch_tokens`.
        min_batches: An epoch repeats a small training set until it has had this many batches.
        train_size: Train on only this many `size_unit`. For one seed, a larger subset holds a smaller one.
        size_unit: What `train_size` counts: labelled pairs, units or documents.
        labelled: A file of documents to train on, in place of the corpus's training split.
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
        min_batches: int = 0,
        train_size: int | None = None,
        size_unit: ItemKind = "units",
        labelled: str | None = None,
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
        if train_size is not None and train_size < 0:
            raise InputError(f"data.train_size is {train_size}.\nSet it to 0 or more, or to null for all.")
        self.corpus = open_corpus(corpus, **{**(options or {}), **files})
        self.folds, self.fold = folds, fold
        self.batch_tokens, self.batch_size = batch_tokens, batch_size
        self.min_batches = min_batches
        self.train_size, self.size_unit, self.labelled = train_size, size_unit, labelled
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

    def take_subset(self, window: int | None, heads_given: bool, seed: int) -> None:
        """Cut the training split to `train_size`. The model's settings tell what counts as a pair."""
        if self.train_size is not None:
            documents = self._read("train")
            pool = labelled_pool(documents, self.size_unit, window, heads_given)
            self.train_size = min(self.train_size, len(pool))
            self._documents["train"] = subset(documents, pool, self.train_size, seed)

    def _read(self, split: str) -> list[Document]:
        if self.labelled and split == "train":
            return list(read_documents([self.labelled]))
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
                parts = (part for document in documents for part in self.layout.training_examples(document))
                examples = [part for part in parts if part.document.judged is None or _is_judged(part)]
            else:
                examples = [self.layout.whole(document) for document in documents]
            self._examples[split] = examples
            self.left_out[split] = self.layout.cut + _unread(self.layout, documents, examples)
            for reason, count in self.left_out[split].items():
                log.info("%s split, %s: %s", split, reason, f"{count:,}")
        return self._examples[split]

    def lengths(self, split: str) -> list[int]:
        return [example.tokens for example in self.examples(split)]

    def training_batches(self) -> TrainingBatches:
        batches = TrainingBatches(self.lengths("train"), self.batch_tokens, self.batch_size, self.seed)
        batches.steps = max(batches.steps, self.min_batches)
        return batches

    def collate(self, split: str, share: Share) -> Batch:
        examples = self.examples(split)
        return collate([examples[index] for index in share.indices], self.layout.tokenizer, self.label_scheme)


def _is_judged(example: Example) -> bool:
    """Whether a piece of a partly labelled document holds anything to learn from."""
    document = example.document
    return any(document.knows_unit(unit) or document.units[unit].type for unit, _ in example.units) or any(
        document.knows(head, tail) or document.knows(tail, head) for head, tail, _, _ in example.pairs
    )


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
        if document.judged is None:
            counts["pairs left out"] += len(layout.candidate_heads(document)) * (len(document.units) - 1)
            counts["pairs left out"] -= len(pairs)
        counts["links left out"] += sum((link.head, link.tail) not in pairs for link in document.links or ())
    return counts
