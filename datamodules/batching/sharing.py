"""How batches are shared among ranks. What a step reads does not depend on their number."""

import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from torch.utils.data import Sampler


class Share(NamedTuple):
    """One rank's part of a step."""

    indices: list[int]
    step_tokens: int = 0  # on all ranks together
    epoch: int = 0
    # Ranks must take the same number of steps. One with nothing to read repeats an example, to no effect.
    filler: bool = False


class EpochBatches(Protocol):
    epoch: int

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[list[int]]: ...


class SplitBatches(Sampler[Share]):
    """For training: each batch is split among the ranks, with about as many tokens for each."""

    def __init__(self, batches: EpochBatches, lengths: Sequence[int], rank: int, ranks: int) -> None:
        self.batches, self.lengths, self.rank, self.ranks = batches, lengths, rank, ranks

    def set_epoch(self, epoch: int) -> None:
        self.batches.epoch = epoch

    def __len__(self) -> int:
        return len(self.batches)

    def __iter__(self) -> Iterator[Share]:
        for batch in self.batches:
            loads, owner = [(0, rank) for rank in range(self.ranks)], {}
            longest_first = sorted(batch, key=lambda index: -self.lengths[index])
            for index in longest_first:
                load, owner[index] = loads[0]
                heapq.heapreplace(loads, (load + self.lengths[index], owner[index]))
            mine = [index for index in batch if owner[index] == self.rank]
            tokens = sum(load for load, _ in loads)
            yield Share(mine or longest_first[-1:], tokens, self.batches.epoch, filler=not mine)


def dealt(batches: Sequence[list[int]], rank: int, ranks: int) -> list[Share]:
    """For evaluation: whole batches in turn, so that even the rounding is that of one process."""
    mine = [Share(batch) for batch in batches[rank::ranks]]
    missing = -(-len(batches) // ranks) - len(mine)
    return mine + [Share(batches[0][:1], filler=True) for _ in range(missing)]
