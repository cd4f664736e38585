"""The interface of a layout."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from datamodules.document import Document, Judged
from datamodules.layouts.example import Example
from datamodules.layouts.tokenizer import UnitTokenizer


@dataclass
class Layout(ABC):
    tokenizer: UnitTokenizer
    window: int | None = None  # the greatest distance between a head and its tail; None is no limit
    heads_given: bool = False
    with_units: bool = True  # whether any task head reads units
    with_pairs: bool = True
    passage_tokens: int = 1536
    with_cues: bool = False
    fitted: dict[str, int] = field(default_factory=dict)  # learnt from the training split; saved
    cut: Counter[str] = field(default_factory=Counter)  # text that did not fit, by reason

    features: ClassVar[str]  # how the model turns this layout's slots into features
    markers: ClassVar[int] = 0  # how many marker ids it uses: -1, -2, ...
    lists_both_orders: ClassVar[bool] = True  # (a, b) as well as (b, a)

    def fit(self, documents: Sequence[Document]) -> None:  # noqa: B027
        """Learn what the layout needs from the training split."""

    @abstractmethod
    def parts(self, document: Document) -> Iterator[Example]:
        """The document in pieces that can be read apart from each other."""

    def training_examples(self, document: Document) -> Iterator[Example]:
        return self.parts(document)

    def whole(self, document: Document) -> Example:
        """One example with every unit, in order, and every pair that is scored."""
        return Example.join(document, self.parts(document))

    def unit_tokens(self, document: Document) -> list[list[int]]:
        return self.tokenizer.encode([document.unit_text(index) for index in range(len(document.units))])

    def clipped(self, tokens: list[list[int]], limit: int) -> list[list[int]]:
        self.cut.update("units cut to the length limit" for ids in tokens if len(ids) > limit)
        return [ids[:limit] for ids in tokens]

    def candidate_heads(self, document: Document) -> frozenset[int]:
        """Only true heads when heads are given and the document has links to tell them from."""
        if not self.with_pairs:
            return frozenset()
        if self.heads_given and document.links is not None:
            # A judged pair had a given head, even if no link onto it has been revealed yet.
            return document.head_units.union(head for head, _ in (document.judged or Judged()).pairs)
        return frozenset(range(len(document.units)))

    def tails(self, head: int, units: range) -> list[int]:
        reach = len(units) if self.window is None else self.window
        nearby = range(max(head - reach, units.start), min(head + reach + 1, units.stop))
        return [tail for tail in nearby if tail != head]
