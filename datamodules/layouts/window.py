"""Hua & Wang's layout: each head with the units around it, and a start token before every unit."""

from collections.abc import Iterator, Sequence

from datamodules.document import Document
from datamodules.layouts.base import Layout
from datamodules.layouts.example import Example


class WindowLayout(Layout):
    """Two sequences per head, as in the authors' code: the units before it, and the units after it."""

    features = "concatenated"

    def parts(self, document: Document) -> Iterator[Example]:
        # At half the limit each, a head and its neighbour always fit together.
        tokens = self.clipped(self.unit_tokens(document), (self.tokenizer.max_length - 3) // 2)
        heads = self.candidate_heads(document)
        for head in range(len(tokens)):
            tails = self.tails(head, range(len(tokens))) if head in heads else []
            before = [tail for tail in reversed(tails) if tail < head]
            after = [tail for tail in tails if tail > head]
            sides = [side for side in (before, after) if side] or ([[]] if self.with_units else [])
            for side in sides:
                yield self._read(document, tokens, head, side, self.with_units and side is sides[-1])

    def _read(
        self, document: Document, tokens: list[list[int]], head: int, side: Sequence[int], as_unit: bool
    ) -> Example:
        """`side` runs outwards from the head; the farthest units are dropped whole."""
        kept, length = [head], len(tokens[head]) + 2
        for tail in side:
            length += len(tokens[tail]) + 1
            if length > self.tokenizer.max_length:
                break
            kept.append(tail)
        ids: list[int] = []
        starts = {}
        for unit in sorted(kept):
            starts[unit] = len(ids)
            ids += [self.tokenizer.start, *tokens[unit]]
        example = Example(document)
        example.add_sequence([*ids, self.tokenizer.separator])
        slots = {unit: example.add_slot(start, start + 1) for unit, start in starts.items()}
        example.pairs = [(head, tail, slots[head], slots[tail]) for tail in sorted(kept[1:])]
        if as_unit:
            example.units.append((head, slots[head]))
        return example
