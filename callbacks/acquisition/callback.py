"""Acquisition as a callback: it takes in a model's passes over the pool, and picks when they end."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from pytorch_lightning import Callback, LightningModule, Trainer

from callbacks.acquisition.base import Reading, Strategy
from datamodules import ranks
from datamodules.batching.batch import Batch
from datamodules.pool import Pool


class Passes(NamedTuple):
    """What a model gives for a batch. A head with one class gives a cell of its tail's choice of parent."""

    units: Sequence[np.ndarray]  # per head that reads units, probabilities: [passes, units, classes]
    pairs: Sequence[np.ndarray]  # per head that reads pairs: [passes, pairs, classes]
    vectors: np.ndarray  # [units, size] or [pairs, size]; see `by_pair`
    by_pair: bool  # in a layout without vectors for units, a unit is the mean of its pairs
    both_orders: bool  # if not, a pair stands for its reverse too


class Acquisition(Callback):
    """Each rank reads its share of the pool; the first picks, and all end with the same `picked`."""

    def __init__(self, pool: Pool, strategy: Strategy, budget: int, seed: int, number: int) -> None:
        self.pool, self.strategy = pool, strategy
        self.budget, self.seed, self.number = budget, seed, number
        self.picked: list[int] = []
        # A row per pair or per unit, reduced batch by batch, so that no probabilities pile up.
        self._rows: list[tuple[np.ndarray, np.ndarray]] = []
        self._vectors: list[tuple[np.ndarray, np.ndarray]] = []

    def on_predict_batch_end(
        self, trainer: Trainer, pl_module: LightningModule, outputs: Passes, batch: Batch, *args: object
    ) -> None:
        if batch.share.filler:
            return
        placed = list(zip(batch.examples, self.pool.starts[batch.share.indices], strict=True))
        units = np.array([start + unit for e, start in placed for unit, _ in e.units], dtype=np.int64)
        ends = np.concatenate(
            [start + np.array(e.pairs, dtype=np.int64).reshape(-1, 4)[:, :2] for e, start in placed]
        )
        by_pairs = self.pool.kind == "pairs"
        for probabilities in () if by_pairs else outputs.units:
            self._rows.append((units, uncertainty(probabilities)))
        for probabilities in outputs.pairs:
            if by_pairs and probabilities.shape[-1] == 1:
                probabilities = np.concatenate([probabilities, 1 - probabilities], -1)
            values = uncertainty(probabilities)
            for head, tail in (ends.T,) if outputs.both_orders else (ends.T, ends.T[::-1]):
                self._rows.append((head * len(self.pool.texts) + tail if by_pairs else tail, values))
        if self.strategy.needs_vectors:
            self._vectors.append(_means(ends[:, 1] if outputs.by_pair else units, outputs.vectors))

    def on_predict_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        parts = ranks.gathered((self._rows, self._vectors))
        self._rows, self._vectors = [], []
        self.pick(
            lambda: self._reading([r for rows, _ in parts for r in rows], [v for _, vs in parts for v in vs])
        )

    def pick(self, reading: Callable[[], Reading | None] = lambda: None) -> None:
        self.picked = ranks.from_first(
            lambda: self.strategy.pick(self.pool, self.budget, reading(), self.seed, self.number)
        )

    def _reading(
        self, rows: list[tuple[np.ndarray, np.ndarray]], vectors: list[tuple[np.ndarray, np.ndarray]]
    ) -> Reading:
        pool, units = self.pool, len(self.pool.texts)
        if pool.kind == "pairs":
            totals, wanted = np.zeros((len(pool), 2)), pool.head * units + pool.start
            for keys, values in rows:
                items = np.searchsorted(wanted, keys).clip(max=len(pool) - 1)
                found = wanted[items] == keys
                totals[items[found]] += values[found]
        else:
            per_unit = np.zeros((units, 2))
            for keys, values in rows:
                np.add.at(per_unit, keys, values)
            totals = pool.total(per_unit)
        table = np.zeros((units, vectors[0][1].shape[1] if vectors else 0), dtype=np.float32)
        for keys, values in vectors:
            table[keys] = values
        return Reading(totals[:, 0], totals[:, 1], table)


def uncertainty(probabilities: np.ndarray) -> np.ndarray:
    """[rows, 2]: the entropy of the passes' mean, and how far it exceeds their mean entropy."""

    def entropy(p: np.ndarray) -> np.ndarray:
        return -(p * np.log(p, out=np.zeros_like(p), where=p > 0)).sum(-1)

    total = entropy(probabilities.mean(0))
    return np.stack([total, total - entropy(probabilities).mean(0)], -1)


def _means(keys: np.ndarray, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    distinct, rows, counts = np.unique(keys, return_inverse=True, return_counts=True)
    sums = np.zeros((len(distinct), vectors.shape[1]), dtype=np.float32)
    if len(distinct) == len(keys):
        sums[rows] = vectors
    else:
        np.add.at(sums, rows, vectors / counts[rows, None])
    return distinct, sums
