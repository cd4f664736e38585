"""Read a document once, in overlapping chunks if it is long, and pair the units' vectors."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from datamodules.document import Document
from datamodules.layouts.base import Layout
from datamodules.layouts.cues import pair_cues
from datamodules.layouts.example import Example

OVERLAP = 1 / 8  # of a chunk, at most, is read again at the start of the next
LEAD_IN = 12  # tokens of unannotated text read before a unit: "because" often stands there


class OnePassLayout(Layout):
    features = "context"

    def parts(self, document: Document) -> Iterator[Example]:
        yield self._read(document, *self._pieces(document), range(len(document.units)))

    def whole(self, document: Document) -> Example:
        return next(self.parts(document))

    def training_examples(self, document: Document) -> Iterator[Example]:
        """A long document in passages of equal length, so that a step's memory is bounded."""
        pieces, leads = self._pieces(document)
        ends = list(accumulate(map(len, pieces), initial=0))
        passages = -(-ends[-1] // self.passage_tokens)
        cuts = {bisect_left(ends, ends[-1] * index / passages) for index in range(passages)}
        for first, last in pairwise(sorted(cuts | {len(pieces)})):
            yield self._read(document, pieces, leads, range(first, last))

    def _pieces(self, document: Document) -> tuple[list[list[int]], list[int]]:
        """Per unit, its lead-in, tokens and separator; and the length of the lead-in."""
        room = self.tokenizer.max_length - 2
        tokens = self.clipped(self.unit_tokens(document), room)
        read_to = accumulate((unit.end for unit in document.units), max, initial=0)
        gaps = [document.text[end : unit.start] for end, unit in zip(read_to, document.units, strict=False)]
        lead_ins = self.tokenizer.encode(gaps) if any(map(str.strip, gaps)) else [[] for _ in gaps]
        pieces, leads = [], []
        for ids, lead_in in zip(tokens, lead_ins, strict=True):
            lead = min(len(lead_in), LEAD_IN, room - len(ids))
            # The separator is part of the slot, so a unit without tokens still has a vector.
            pieces.append([*lead_in[len(lead_in) - lead :], *ids, self.tokenizer.separator])
            leads.append(lead)
        return pieces, leads

    def _read(self, document: Document, pieces: list[list[int]], leads: list[int], units: range) -> Example:
        example = Example(document)
        ends = list(accumulate((len(pieces[unit]) for unit in units), initial=0))
        spans = chunks(ends, self.tokenizer.max_length - 1)
        owners = best_chunks(ends, spans)
        for index, span in enumerate(spans):
            ids = [token for row in span for token in pieces[units[row]]]
            example.add_sequence([self.tokenizer.start, *ids])
            shift = 1 - ends[span.start]
            for row in span:
                if owners[row] == index:
                    slot = example.add_slot(ends[row] + leads[units[row]] + shift, ends[row + 1] + shift)
                    example.units.append((units[row], slot))
        example.units.sort()
        slots = dict(example.units)
        for head in sorted(self.candidate_heads(document).intersection(units)):
            example.pairs += [(head, tail, slots[head], slots[tail]) for tail in self.tails(head, units)]
        if self.with_cues:
            example.cues = pair_cues(document, units, pieces, [pair[:2] for pair in example.pairs])
        return example


def chunks(ends: Sequence[int], room: int) -> list[range]:
    """Overlapping runs of whole units, of at most `room` tokens. Unit i spans ends[i] to ends[i + 1]."""
    spans, first, last = [], 0, 0
    while last < len(ends) - 1:
        last = bisect_right(ends, ends[first] + room) - 1
        spans.append(range(first, last))
        if last < len(ends) - 1:
            # Step back by the overlap, but leave room for at least one new unit.
            first = bisect_left(ends, max(ends[last] - room * OVERLAP, ends[last + 1] - room), first + 1)
    return spans


def best_chunks(ends: Sequence[int], spans: Sequence[range]) -> list[int]:
    """Per unit, the chunk in which its shorter side has most context."""
    best = [(-1, 0)] * (len(ends) - 1)
    for index, span in enumerate(spans):
        for row in span:
            context = min(ends[row] - ends[span.start], ends[span.stop] - ends[row + 1])
            best[row] = max(best[row], (context, index))
    return [index for _, index in best]
