"""Several corpora in one run."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from datamodules.batching.batch import Batch
from datamodules.batching.loaders import BatchedDataModule
from datamodules.batching.sampler import TrainingBatches
from datamodules.batching.sharing import Share
from datamodules.datamodule import CorpusDataModule


class JointDataModule(BatchedDataModule):
    """Examples are numbered through all the corpora, and a batch is from one of them."""

    def __init__(self, parts: Sequence[CorpusDataModule], temperature: float, seed: int) -> None:
        super().__init__()
        self.parts, self.temperature, self.seed = parts, temperature, seed

    def lengths(self, split: str) -> list[int]:
        return [length for part in self.parts for length in part.lengths(split)]

    def training_batches(self) -> "MixedBatches":
        parts = [part.training_batches() for part in self.parts]
        return MixedBatches(parts, self._offsets("train"), self.temperature, self.seed)

    def evaluation_batches(self, split: str) -> list[list[int]]:
        return [
            [offset + index for index in batch]
            for part, offset in zip(self.parts, self._offsets(split), strict=True)
            for batch in part.evaluation_batches(split)
        ]

    def collate(self, split: str, share: Share) -> Batch:
        offsets = self._offsets(split)
        corpus = bisect_right(offsets, share.indices[0]) - 1
        indices = [index - offsets[corpus] for index in share.indices]
        batch = self.parts[corpus].collate(split, share._replace(indices=indices))
        batch.corpus = corpus
        return batch

    def _offsets(self, split: str) -> list[int]:
        return list(accumulate((len(part.examples(split)) for part in self.parts[:-1]), initial=0))


class MixedBatches:
    """An epoch is as long as all the corpora. Each one's share goes with its size ** (1 / temperature)."""

    def __init__(
        self, parts: Sequence[TrainingBatches], offsets: Sequence[int], temperature: float, seed: int
    ) -> None:
        self.parts, self.offsets, self.seed = parts, offsets, seed
        self.epoch = 0
        sizes = np.array([part.count for part in parts])
        weights = (sizes / max(sizes.max(), 1)) ** (1 / temperature) * (sizes > 0)
        steps = max(sizes.sum(), parts[0].steps)  # the first corpus's include data.min_batches
        for part, weight in zip(parts, weights, strict=True):
            part.steps = max(round(steps * weight / weights.sum()), 1) if part.count else 0

    def __len__(self) -> int:
        return sum(map(len, self.parts))

    def __iter__(self) -> Iterator[list[int]]:
        batches = []
        for part, offset in zip(self.parts, self.offsets, strict=True):
            part.epoch = self.epoch
            batches += [[offset + index for index in batch] for batch in part]
        for place in np.random.default_rng([self.seed, self.epoch, 1]).permutation(len(batches)):
            yield batches[place]
