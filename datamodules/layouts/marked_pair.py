"""Accuosto et al.'s inputs: sentences and pairs, with order, distance and position tokens."""

from collections.abc import Iterator, Sequence
from statistics import median

from datamodules.document import Document
from datamodules.layouts.example import Example
from datamodules.layouts.pair import PairLayout

FARTHEST = 25  # the units in SciARG's longest abstract; greater positions and distances share a marker
AFTER, BEFORE = -1, -2


def distance_marker(distance: int) -> int:
    return -2 - min(distance, FARTHEST)


def position_marker(unit: int) -> int:
    return -2 - FARTHEST - min(unit + 1, FARTHEST)


class MarkedPairLayout(PairLayout):
    """`[CLS] [AFTER] [DISTANCE-1] [POS-1] first [SEP] second [SEP]`, each pair once, in reading order."""

    markers = 2 + 2 * FARTHEST
    lists_both_orders = False

    def fit(self, documents: Sequence[Document]) -> None:
        """Cut each kind of input at twice its median length."""
        self.fitted = {}
        lengths: dict[str, list[int]] = {"unit_length": [], "pair_length": []}
        for document in documents:
            for example in self.parts(document):
                lengths["pair_length" if example.pairs else "unit_length"].append(example.tokens)
        limit = self.tokenizer.max_length
        self.fitted = {kind: min(int(2 * median(seen)), limit) for kind, seen in lengths.items() if seen}

    def training_examples(self, document: Document) -> Iterator[Example]:
        """Linked pairs are also given the other way round."""
        linked = {frozenset((link.head, link.tail)) for link in document.links or ()}
        pairs = self._pairs(document)
        return self._examples(document, pairs + [(b, a) for a, b in pairs if frozenset((a, b)) in linked])

    def _pairs(self, document: Document) -> list[tuple[int, int]]:
        return [(first, second) for first, second in super()._pairs(document) if first < second]

    def _unit_markers(self, unit: int) -> list[int]:
        return [position_marker(unit)]

    def _pair_markers(self, first: int, second: int) -> list[int]:
        order = AFTER if second > first else BEFORE
        return [order, distance_marker(abs(second - first)), position_marker(first)]
