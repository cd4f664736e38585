"""From the encoder's slot vectors to the unit and pair features that every task head reads."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

from datamodules.batching.batch import Batch
from datamodules.layouts.cues import CUES
from lightning_modules.encoder import Slots
from lightning_modules.settings import ModelSettings

POSITIONS = 32  # from either end; units further in share an embedding
DISTANCES = 24  # to either side


class Features(NamedTuple):
    units: Tensor  # [units, unit_size]
    pairs: Tensor  # [pairs, pair_size]


class StartTokenFeatures(nn.Module):
    """The encoder has read the pair itself, so its vector is the feature."""

    # Whether each unit has one slot that all its pairs share, so that they can compete.
    shared_slots = False

    def __init__(self, size: int, settings: ModelSettings) -> None:
        super().__init__()
        self.unit_size = self.pair_size = size
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, slots: Slots, batch: Batch) -> Features:
        return self.read(slots.firsts, batch)

    def read(self, slots: Tensor, batch: Batch) -> Features:
        slots = self.dropout(slots)
        return Features(slots.index_select(0, batch.unit_slot), self.pairs(slots, batch))

    def pairs(self, slots: Tensor, batch: Batch) -> Tensor:
        return slots.index_select(0, batch.head_slot)


class ConcatenatedFeatures(StartTokenFeatures):
    """Hua & Wang's Equation 1 up to its last matrix, which is the relation head's."""

    def __init__(self, size: int, settings: ModelSettings) -> None:
        super().__init__(size, settings)
        self.hidden = nn.Linear(2 * size, size)

    def pairs(self, slots: Tensor, batch: Batch) -> Tensor:
        both = torch.cat([slots.index_select(0, batch.head_slot), slots.index_select(0, batch.tail_slot)], -1)
        return self.dropout(torch.tanh(self.hidden(both)))


class CuedPairs(nn.Module):
    """A pair's features from its cues, and from its rivals: the other pairs of its head and of its tail."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.from_cues = nn.Linear(CUES, size)
        self.own, self.of_head, self.of_tail = (nn.Linear(size, size) for _ in range(3))

    def forward(self, pairs: Tensor, slots: int, batch: Batch) -> Tensor:
        assert batch.cues is not None
        # Centred and stretched, or so few inputs would count for little beside the units' hundreds.
        pairs = nn.functional.gelu(pairs + self.from_cues(4 * (batch.cues - 0.2)))
        change = self.own(pairs)
        for layer, slot in ((self.of_head, batch.head_slot), (self.of_tail, batch.tail_slot)):
            strongest = pairs.new_zeros(slots, pairs.shape[1]).scatter_reduce(
                0, slot[:, None].expand_as(pairs), pairs, "amax", include_self=False
            )
            change = change + layer(strongest).index_select(0, slot)
        return pairs + nn.functional.gelu(change)


class ContextFeatures(StartTokenFeatures):
    """Units learn their position and each other, then meet in a biaffine layer with their distance."""

    shared_slots = True

    def __init__(self, size: int, settings: ModelSettings) -> None:
        super().__init__(size, settings)
        self.unit_size, self.pair_size = 3 * settings.width, 2 * settings.width
        self.mean_norm = nn.LayerNorm(size)
        self.first_norm = nn.LayerNorm(size)
        self.narrow = nn.Linear(2 * size, self.unit_size)
        self.from_start = nn.Embedding(POSITIONS, self.unit_size)
        self.from_end = nn.Embedding(POSITIONS, self.unit_size)
        for embedding in (self.from_start, self.from_end):
            nn.init.normal_(embedding.weight, std=0.3)
        # Recurrent, so that it joins a long document's chunks in linear time.
        self.context = nn.LSTM(self.unit_size, settings.width, bidirectional=True)
        self.from_context = nn.Linear(2 * settings.width, self.unit_size)
        # Per side (the tail before its head, or after it), a term and a factor.
        self.as_head = nn.Linear(self.unit_size, 2 * 2 * self.pair_size)
        self.as_tail = nn.Linear(self.unit_size, 2 * 2 * self.pair_size)
        self.product = nn.Linear(self.pair_size, self.pair_size, bias=False)
        self.distance = nn.Embedding(2 * DISTANCES + 1, self.pair_size)
        self.cued = CuedPairs(self.pair_size) if settings.cues else None
        self.is_head = None
        if settings.cues and settings.heads_given:
            self.is_head = nn.Embedding(2, self.unit_size)
            nn.init.normal_(self.is_head.weight, std=0.6)

    def forward(self, slots: Slots, batch: Batch) -> Features:
        # A mean drowns the opening word, and "because" or "however" says most about a link.
        both = torch.cat([self.mean_norm(slots.means), self.first_norm(slots.firsts)], -1)
        units = self.narrow(self.dropout(both.index_select(0, batch.unit_slot)))
        units = units + self.from_start(batch.from_start.clamp(max=POSITIONS - 1))
        units = units + self.from_end(batch.from_end.clamp(max=POSITIONS - 1))
        if self.is_head:
            given = torch.zeros_like(batch.unit_slot).index_fill(0, batch.head_slot, 1)  # [slots]
            units = units + self.is_head(given.index_select(0, batch.unit_slot))
        if len(units):
            steps = self.dropout(units).index_select(0, batch.step_order)
            states, _ = self.context(PackedSequence(steps, torch.from_numpy(batch.step_sizes)))
            units = units.index_add(0, batch.step_order, self.from_context(states.data))
        return self.read(torch.zeros_like(units).index_copy(0, batch.unit_slot, units), batch)

    def pairs(self, slots: Tensor, batch: Batch) -> Tensor:
        side = (batch.distance > 0).long()
        heads, tails = (layer(slots).view(-1, 2 * self.pair_size) for layer in (self.as_head, self.as_tail))
        head, head_factor = heads.index_select(0, 2 * batch.head_slot + side).chunk(2, -1)
        tail, tail_factor = tails.index_select(0, 2 * batch.tail_slot + side).chunk(2, -1)
        distance = self.distance(batch.distance.clamp(-DISTANCES, DISTANCES) + DISTANCES)
        pairs = head + tail + self.product(head_factor * tail_factor) + distance
        return self.cued(pairs, len(slots), batch) if self.cued else nn.functional.gelu(pairs)


FEATURES: dict[str, type[StartTokenFeatures]] = {
    "context": ContextFeatures,
    "concatenated": ConcatenatedFeatures,
    "start_token": StartTokenFeatures,
}
