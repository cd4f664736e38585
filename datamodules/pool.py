"""What could be labelled next, as flat arrays. A pool holds no label, so no strategy can see one."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Literal

import numpy as np

from datamodules.document import Document, Judged

ItemKind = Literal["pairs", "units", "documents"]


class Pool:
    """An item is one question: a (head, tail) pair, a unit with every link from it, or a whole document.

    Units are numbered through all the documents. Items are in reading order, pairs by head and then tail.
    `heads` are the head units of each document, for Hua & Wang's setting in which they are given.
    """

    def __init__(
        self,
        documents: Iterable[Document],
        kind: ItemKind,
        window: int | None,
        heads: Sequence[Collection[int]] | None = None,
    ) -> None:
        self.documents = [Document(d.id, d.text, d.without_labels().units) for d in documents]
        self.kind = kind
        sizes = np.array([len(document.units) for document in self.documents], dtype=np.int64)
        self.window = int(sizes.max(initial=1)) if window is None else window
        self.starts = np.concatenate([[0], sizes.cumsum()])  # [documents + 1]; the number of each first unit
        self.texts = [d.unit_text(index) for d in self.documents for index in range(len(d.units))]
        self.words = np.array([len(text.split()) for text in self.texts], dtype=np.int64)

        units = np.arange(len(self.texts))
        owner = np.repeat(np.arange(len(sizes)), sizes)
        lowest = np.maximum(units - self.window, self.starts[owner])
        highest = np.minimum(units + self.window + 1, self.starts[owner + 1])
        # Each is [items]. The question is about the units `start:stop`, for a pair its tail. To answer it,
        # someone reads the units `first:last`.
        if kind == "pairs":
            if heads is not None:
                given = [self.starts[index] + head for index, found in enumerate(heads) for head in found]
                units = np.sort(np.array(given, dtype=np.int64))
            counts = (highest - lowest - 1)[units]
            self.head = np.repeat(units, counts)
            tails = lowest[self.head] + np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
            self.start = tails + (tails >= self.head)
            self.stop = self.start + 1
            self.first, self.last = np.minimum(self.head, self.start), np.maximum(self.head + 1, self.stop)
        elif kind == "units":
            self.start, self.stop, self.first, self.last = units, units + 1, lowest, highest
        else:
            self.start = self.first = self.starts[:-1][sizes > 0]
            self.stop = self.last = self.starts[1:][sizes > 0]
        self.document = owner[self.start]

        self.open = np.ones(len(self.start), dtype=bool)  # [items]; not asked yet
        self.labelled = np.zeros(len(self.texts), dtype=bool)  # [units]; an asked item was about it
        self.read = np.zeros(len(self.texts), dtype=bool)  # [units]

    def __len__(self) -> int:
        return len(self.open)

    @property
    def words_read(self) -> int:
        return int(self.words[self.read].sum())

    def take(self, items: Iterable[int]) -> None:
        """Mark items as asked."""
        for item in items:
            self.open[item] = False
            self.labelled[self.start[item] : self.stop[item]] = True
            self.read[self.first[item] : self.last[item]] = True

    def items_of(self, document: int) -> range:
        return range(*np.searchsorted(self.document, [document, document + 1]))

    def total(self, per_unit: np.ndarray) -> np.ndarray:
        """Per item, the sum over the units that it is about."""
        if self.kind != "documents":
            return per_unit[self.start]
        return np.add.reduceat(per_unit, self.start, dtype=np.float64)

    def questions(self, items: Iterable[int]) -> dict[int, Judged]:
        """What the items ask of each document, by its index, in that document's own unit numbers."""
        units: dict[int, set[int]] = defaultdict(set)
        pairs: dict[int, set[tuple[int, int]]] = defaultdict(set)
        for item in items:
            document = int(self.document[item])
            offset = int(self.starts[document])
            if self.kind == "pairs":
                pairs[document].add((int(self.head[item]) - offset, int(self.start[item]) - offset))
            else:
                units[document].update(range(self.start[item] - offset, self.stop[item] - offset))
        return {d: Judged(frozenset(units[d]), frozenset(pairs[d])) for d in sorted({*units, *pairs})}


def revealed(documents: Sequence[Document], pool: Pool, items: Iterable[int]) -> list[Document]:
    """The labelled `documents` behind `pool`, with no more than the answers to `items`."""
    return [documents[index].only(judged) for index, judged in pool.questions(items).items()]


def labelled_pool(
    documents: Sequence[Document], kind: ItemKind, window: int | None, heads_given: bool
) -> Pool:
    return Pool(documents, kind, window, [d.head_units for d in documents] if heads_given else None)


def subset(documents: Sequence[Document], pool: Pool, size: int, seed: int) -> list[Document]:
    """The first `size` items of the shuffled documents, so that a larger subset holds every smaller one."""
    places = np.random.default_rng(seed).permutation(len(documents))
    return revealed(documents, pool, np.argsort(places[pool.document], kind="stable")[:size])
