"""Strategies that ask what the model is least sure of."""

import numpy as np

from callbacks.acquisition.base import Reading, Strategy, highest
from datamodules.errors import InputError
from datamodules.pool import Pool


class MaxEntropy(Strategy):
    """Hua & Wang's Equation 2."""

    passes = 1

    def select(
        self, pool: Pool, budget: int, reading: Reading | None, random: np.random.Generator
    ) -> np.ndarray:
        return highest(pool, reading.entropy if reading else None, budget, random)


class Bald(Strategy):
    """Hua & Wang's Equation 3."""

    def __init__(self, passes: int = 10) -> None:
        if passes < 2:
            raise InputError(f"bald cannot find disagreement in {passes} passes.\nGive it 2 or more.")
        self.passes = passes

    def select(
        self, pool: Pool, budget: int, reading: Reading | None, random: np.random.Generator
    ) -> np.ndarray:
        return highest(pool, reading.disagreement if reading else None, budget, random)
