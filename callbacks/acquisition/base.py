"""The interface of a strategy."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from datamodules.errors import InputError
from datamodules.pool import Pool


@dataclass(frozen=True)
class Reading:
    """What a model makes of a pool."""

    entropy: np.ndarray  # [items]; of the prediction, averaged over the passes
    disagreement: np.ndarray  # [items]; that, less the passes' mean entropy; 0 with one pass
    vectors: np.ndarray  # [units, size]; of no width unless the strategy asks for them


class Strategy(ABC):
    passes: int = 0  # of the model over the pool; more than one are made with dropout on
    needs_vectors: bool = False

    @abstractmethod
    def select(
        self, pool: Pool, budget: int, reading: Reading | None, random: np.random.Generator
    ) -> np.ndarray:
        """`budget` different open items. `reading` is None if `passes` is 0, or there is no model yet."""

    def pick(self, pool: Pool, budget: int, reading: Reading | None, seed: int, number: int) -> list[int]:
        """The checked selection of round `number`, which depends on no earlier use of random numbers."""
        budget = min(budget, int(pool.open.sum()))
        if not budget:
            return []
        items = [int(i) for i in self.select(pool, budget, reading, np.random.default_rng([seed, number]))]
        if len(items) != budget or len({i for i in items if 0 <= i < len(pool) and pool.open[i]}) != budget:
            raise InputError(
                f"{type(self).__name__}.select did not give {budget} different open items.\n"
                "Choose among np.flatnonzero(pool.open)."
            )
        return items


def highest(pool: Pool, scores: np.ndarray | None, budget: int, random: np.random.Generator) -> np.ndarray:
    """The open items with the highest scores. Chance settles ties, and everything if there are no scores."""
    items = random.permutation(np.flatnonzero(pool.open))
    return items[:budget] if scores is None else items[np.argsort(-scores[items], kind="stable")[:budget]]
