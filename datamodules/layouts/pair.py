"""SEQPAIR: every pair is a sequence of its own, without context, read at its start token."""

from collections.abc import Iterator, Sequence

from datamodules.document import Document
from datamodules.layouts.base import Layout
from datamodules.layouts.example import Example


class PairLayout(Layout):
    features = "start_token"

    def parts(self, document: Document) -> Iterator[Example]:
        return self._examples(document, self._pairs(document))

    def _pairs(self, document: Document) -> list[tuple[int, int]]:
        units = range(len(document.units))
        heads = sorted(self.candidate_heads(document))
        return [(head, tail) for head in heads for tail in self.tails(head, units)]

    def _unit_markers(self, unit: int) -> list[int]:
        return []

    def _pair_markers(self, first: int, second: int) -> list[int]:
        return []

    def _examples(self, document: Document, pairs: Sequence[tuple[int, int]]) -> Iterator[Example]:
        tokens = self.unit_tokens(document)
        start, separator = self.tokenizer.start, self.tokenizer.separator
        for unit in range(len(tokens) if self.with_units else 0):
            opening = [start, *self._unit_markers(unit)]
            room = self.fitted.get("unit_length", self.tokenizer.max_length) - len(opening) - 1
            example = Example(document)
            example.add_sequence([*opening, *self.clipped([tokens[unit]], room)[0], separator])
            example.units.append((unit, example.add_slot(0, 1)))
            yield example
        for head, tail in pairs:
            opening = [start, *self._pair_markers(head, tail)]
            room = self.fitted.get("pair_length", self.tokenizer.max_length)
            room -= len(opening) + len(self.tokenizer.between) + 1
            first, second = tokens[head], tokens[tail]
            if len(first) + len(second) > room:
                self.cut["pairs cut to the length limit"] += 1
                # The longer text gives way first.
                first = first[: max(room // 2, room - len(second))]
                second = second[: room - len(first)]
            ids = [*opening, *first, *self.tokenizer.between]
            example = Example(document)
            example.add_sequence([*ids, *second, separator], second_text=len(ids))
            slot = example.add_slot(0, 1)
            example.pairs.append((head, tail, slot, slot))
            yield example
