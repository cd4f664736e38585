"""Greedy k-centre, without a table of all distances."""

import numpy as np

from callbacks.acquisition.base import Reading, Strategy, highest
from datamodules.pool import Pool

CELLS = 2**24  # distances held at once


class Coreset(Strategy):
    """Again and again, the item farthest from every labelled one. A pair stands where its tail does."""

    passes = 1
    needs_vectors = True

    def select(
        self, pool: Pool, budget: int, reading: Reading | None, random: np.random.Generator
    ) -> np.ndarray:
        if reading is None or not pool.labelled.any():
            return highest(pool, None, budget, random)
        if pool.kind == "documents":
            points = pool.total(reading.vectors) / (pool.stop - pool.start)[:, None]
            point_of, labelled = np.arange(len(pool)), ~pool.open
        else:
            points, point_of, labelled = reading.vectors, pool.start, pool.labelled
        items = random.permutation(np.flatnonzero(pool.open))
        item_at = np.full(len(points), -1)
        item_at[point_of[items]] = items  # one of each point's open items

        norms = np.square(points).sum(-1)
        nearest = _to_nearest(points, norms, np.flatnonzero(labelled))
        nearest[labelled | (item_at < 0)] = -np.inf
        picked: list[int] = []
        while len(picked) < budget and nearest[centre := nearest.argmax()] > -np.inf:
            picked.append(item_at[centre])
            np.minimum(nearest, _to_nearest(points, norms, np.array([centre])), out=nearest)
            nearest[centre] = -np.inf
        # With pairs, every tail can be a centre before the budget is spent.
        rest = items[~np.isin(items, picked)][: budget - len(picked)]
        return np.concatenate([np.array(picked, dtype=np.int64), rest])


def _to_nearest(points: np.ndarray, norms: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Each point's squared distance from the nearest of `centres`."""
    nearest = np.full(len(points), np.inf, dtype=points.dtype)
    step = max(CELLS // len(points), 1)
    for start in range(0, len(centres), step):
        some = centres[start : start + step]
        np.minimum(nearest, (norms[some, None] - 2 * points[some] @ points.T).min(0), out=nearest)
    return nearest + norms
