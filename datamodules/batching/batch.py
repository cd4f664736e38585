"""Examples as tensors. Every layout gives the same kind of batch."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from datamodules.batching.labels import pair_labels, unit_labels
from datamodules.batching.sharing import Share
from datamodules.layouts.example import Example
from datamodules.layouts.tokenizer import UnitTokenizer
from datamodules.scheme import Scheme

# Padded tokens per encoder call, which bounds a prediction's memory whatever the document's length.
BLOCK_TOKENS = 4096
# Padding beyond both of these costs more than a further call does.
PADDING_SHARE, PADDING_TOKENS = 0.15, 96


@dataclass(kw_only=True)
class TokenBatch:
    """What the encoder reads."""

    # Each block is [4, sequences, tokens]: ids, attention mask, segment, and the token's slot.
    # Tokens outside every slot point one past the last.
    blocks: list[Tensor]
    host_blocks: list[np.ndarray]  # the same, to look into without waiting for a GPU
    slot_sizes: Tensor  # [slots]
    share: Share = field(default_factory=lambda: Share([]))

    def to(self, device: torch.device) -> Self:
        return self._each_tensor(lambda tensor: tensor.to(device, non_blocking=device.type == "cuda"))

    def pin_memory(self) -> Self:
        return self._each_tensor(Tensor.pin_memory)

    def _each_tensor(self, change: Callable[[Tensor], Tensor]) -> Self:
        values = {item.name: getattr(self, item.name) for item in fields(self)}
        changed: dict[str, Any] = {name: change(v) for name, v in values.items() if isinstance(v, Tensor)}
        return replace(self, blocks=list(map(change, self.blocks)), **changed)


@dataclass(kw_only=True)
class Batch(TokenBatch):
    """Units and pairs are flat lists over all examples, so their cost is linear in the text."""

    examples: Sequence[Example]
    corpus: int = 0  # in joint training, which of the corpora all the examples are from

    unit_slot: Tensor  # [units]
    from_start: Tensor  # [units]; the unit's position in its document
    from_end: Tensor
    unit_type: Tensor
    is_main: Tensor
    relation_type: Tensor
    is_root: Tensor

    head_slot: Tensor  # [pairs]
    tail_slot: Tensor
    distance: Tensor  # [pairs]; tail - head
    link_type: Tensor
    direction: Tensor
    cues: Tensor | None  # [pairs, CUES]
    reach: int  # the greatest absolute distance

    # For a recurrent layer: every example's first unit, then every second one, and so on.
    step_order: Tensor  # [units]
    step_sizes: np.ndarray  # [the most units in one example]


def collate(examples: Sequence[Example], tokenizer: UnitTokenizer, scheme: Scheme) -> Batch:
    slots = sum(len(example.slots) for example in examples)
    rows: list[np.ndarray] = []  # per sequence, [4, tokens]
    sizes: list[int] = []
    units: list[tuple[int, ...]] = []
    pairs: list[tuple[int, ...]] = []
    for example in examples:
        first_row, first_slot = len(rows), len(sizes)
        for ids, second_text in zip(example.sequences, example.second_texts, strict=True):
            row = np.zeros((4, len(ids)), dtype=np.int64)
            row[0], row[1], row[2, second_text:], row[3] = ids, 1, 1, slots
            rows.append(row)
        for sequence, start, end in example.slots:
            rows[first_row + sequence][3, start:end] = len(sizes)
            sizes.append(end - start)
        last = len(example.document.units) - 1
        for (unit, slot), labels in zip(example.units, unit_labels(example, scheme), strict=True):
            units.append((first_slot + slot, unit, last - unit, *labels))
        for (head, tail, a, b), link in zip(example.pairs, pair_labels(example, scheme), strict=True):
            pairs.append((first_slot + a, first_slot + b, tail - head, *link))
    unit_slot, from_start, from_end, unit_type, is_main, relation_type, is_root = _columns(units, 7)
    head_slot, tail_slot, distance, link_type, direction = _columns(pairs, 5)
    blocks = [padded(block, (tokenizer.padding, 0, 0, slots)) for block in _blocks(rows)]
    step_order, step_sizes = _steps([len(example.units) for example in examples])
    cues = [example.cues for example in examples if example.cues is not None]
    return Batch(
        examples=examples,
        blocks=list(map(torch.from_numpy, blocks)),
        host_blocks=blocks,
        slot_sizes=torch.tensor(sizes, dtype=torch.int64),
        unit_slot=unit_slot,
        from_start=from_start,
        from_end=from_end,
        unit_type=unit_type,
        is_main=is_main,
        relation_type=relation_type,
        is_root=is_root,
        head_slot=head_slot,
        tail_slot=tail_slot,
        distance=distance,
        link_type=link_type,
        direction=direction,
        cues=torch.from_numpy(np.concatenate(cues)) if cues else None,
        reach=int(distance.abs().max()) if pairs else 0,
        step_order=torch.from_numpy(step_order),
        step_sizes=step_sizes,
    )


def _steps(counts: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """The order and the sizes of a PackedSequence. Worked out here, it costs a GPU no wait."""
    lengths = np.array(counts, dtype=np.int64)
    steps = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
    return np.lexsort((-np.repeat(lengths, lengths), steps)), np.bincount(steps)


def _columns(rows: Sequence[tuple[int, ...]], width: int) -> Tensor:
    return torch.from_numpy(np.array(rows, dtype=np.int64).reshape(-1, width).T.copy())


def _blocks(rows: Sequence[np.ndarray]) -> Iterator[list[np.ndarray]]:
    """Sequences of similar length, longest first."""
    block: list[np.ndarray] = []
    tokens = 0
    for row in sorted(rows, key=lambda row: -row.shape[1]):
        tokens += row.shape[1]
        cells = (len(block) + 1) * block[0].shape[1] if block else 0
        if cells > BLOCK_TOKENS or cells - tokens > max(PADDING_SHARE * cells, PADDING_TOKENS):
            yield block
            block, tokens = [], row.shape[1]
        block.append(row)
    if block:
        yield block


def padded(rows: Sequence[np.ndarray], filling: tuple[int, ...]) -> np.ndarray:
    block = np.empty((len(filling), len(rows), max(row.shape[1] for row in rows)), dtype=np.int64)
    block[:] = np.array(filling)[:, None, None]
    for index, row in enumerate(rows):
        block[:, index, : row.shape[1]] = row
    return block
