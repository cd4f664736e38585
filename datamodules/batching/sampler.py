"""Which examples share a batch."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

# Lengths are blurred by up to this factor before sorting, so that batches differ between epochs.
LENGTH_NOISE = 2.0


def equal_runs(lengths: Sequence[int], count: int) -> list[range]:
    """`count` non-empty consecutive runs of about the same total length."""
    totals = np.cumsum(lengths)
    runs, start = [], 0
    for left in range(count, 1, -1):
        done = totals[start - 1] if start else 0
        target = done + (totals[-1] - done) / left
        stop = int(np.searchsorted(totals, target))
        # Take the example that straddles the target if most of it lies before.
        stop += totals[stop] - target <= lengths[stop] / 2
        stop = min(max(int(stop), start + 1), len(lengths) - left + 1)
        runs.append(range(start, stop))
        start = stop
    return [*runs, range(start, len(lengths))] if count else []


def batch_count(lengths: Sequence[int], tokens: int) -> int:
    return min(max(-(-sum(lengths) // tokens), 1), len(lengths))


def sorted_batches(lengths: Sequence[int], tokens: int) -> list[list[int]]:
    """Indices by length, in batches of about `tokens` tokens."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    runs = equal_runs([lengths[index] for index in order], batch_count(lengths, tokens))
    return [order[run.start : run.stop] for run in runs]


class TrainingBatches:
    """Shuffled batches of about `tokens` tokens, bucketed by length; or of `size` examples, at random.

    Every epoch has the same number of batches: Lightning and the learning-rate schedule count them once.
    `steps` is that number. At first it is one pass over the examples; set it higher, and they come again.
    """

    def __init__(self, lengths: Sequence[int], tokens: int, size: int | None, seed: int) -> None:
        self.lengths = np.array(lengths)
        self.size = size
        self.seed = seed
        self.epoch = 0
        self.steps = self.count = -(-len(lengths) // size) if size else batch_count(lengths, tokens)

    def __len__(self) -> int:
        return self.steps

    def __iter__(self) -> Iterator[list[int]]:
        random = np.random.default_rng([self.seed, self.epoch])
        for done in range(0, self.steps, max(self.count, 1)):
            yield from islice(self._one_pass(random), self.steps - done)

    def _one_pass(self, random: np.random.Generator) -> Iterator[list[int]]:
        if self.size:
            order = random.permutation(len(self.lengths))
            runs = [range(start, start + self.size) for start in range(0, len(order), self.size)]
        else:
            order = np.argsort(self.lengths * LENGTH_NOISE ** random.uniform(-1, 1, len(self.lengths)))
            runs = equal_runs(self.lengths[order].tolist(), self.count)
        for index in random.permutation(self.count):
            yield order[runs[index].start : runs[index].stop].tolist()
