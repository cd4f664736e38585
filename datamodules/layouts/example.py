"""What a layout makes of a document: sequences, and where in them each unit and pair is read."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from datamodules.document import Document


@dataclass(slots=True)
class Example:
    """A slot is a run of tokens that is averaged into one vector. Slots do not overlap."""

    document: Document
    sequences: list[list[int]] = field(default_factory=list)  # a negative id is a layout's own marker
    second_texts: list[int] = field(default_factory=list)  # per sequence, where its second text starts
    slots: list[tuple[int, int, int]] = field(default_factory=list)  # sequence, start, end
    units: list[tuple[int, int]] = field(default_factory=list)  # unit, slot
    pairs: list[tuple[int, int, int, int]] = field(default_factory=list)  # head, tail, and their slots
    cues: np.ndarray | None = None  # [pairs, CUES], from a layout that is asked for them

    @property
    def tokens(self) -> int:
        return sum(map(len, self.sequences))

    def add_sequence(self, ids: list[int], second_text: int | None = None) -> None:
        self.sequences.append(ids)
        self.second_texts.append(len(ids) if second_text is None else second_text)

    def add_slot(self, start: int, end: int) -> int:
        """A new slot in the latest sequence."""
        self.slots.append((len(self.sequences) - 1, start, end))
        return len(self.slots) - 1

    @classmethod
    def join(cls, document: Document, parts: Iterable["Example"]) -> "Example":
        whole = cls(document)
        for part in parts:
            sequences, slots = len(whole.sequences), len(whole.slots)
            whole.sequences += part.sequences
            whole.second_texts += part.second_texts
            whole.slots += [(sequence + sequences, start, end) for sequence, start, end in part.slots]
            whole.units += [(unit, slot + slots) for unit, slot in part.units]
            whole.pairs += [(head, tail, a + slots, b + slots) for head, tail, a, b in part.pairs]
        return whole
