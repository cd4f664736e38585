"""Strategies that read only the text."""

import re
from collections import Counter

import numpy as np

from callbacks.acquisition.base import Reading, Strategy, highest
from datamodules.analysis.markers import markers_in
from datamodules.pool import Pool

_WORD = re.compile(r"\w+")


class RandomProp(Strategy):
    def select(
        self, pool: Pool, budget: int, reading: Reading | None, random: np.random.Generator
    ) -> np.ndarray:
        return highest(pool, None, budget, random)


class RandomCtx(Strategy):
    """A random head's whole window to one side, and so on until the budget is spent."""

    def select(
        self, pool: Pool, budget: int, reading: Reading | None, random: np.random.Generator
    ) -> np.ndarray:
        if pool.kind == "documents":
            return highest(pool, None, budget, random)
        chances = random.random((len(pool.texts), 2))  # per head: the side before it, the side after
        if pool.kind == "pairs":
            items = np.flatnonzero(pool.open)
            context = chances[pool.head[items], (pool.start > pool.head)[items].astype(int)]
            return items[np.argsort(context, kind="stable")[:budget]]
        picked: dict[int, None] = {}  # an ordered set
        for index in np.argsort(chances, axis=None):
            head, after = divmod(int(index), 2)
            side = range(head, pool.last[head]) if after else range(head, pool.first[head] - 1, -1)
            picked |= dict.fromkeys(unit for unit in side if pool.open[unit])
            if len(picked) >= budget:
                break
        return np.array(list(picked)[:budget])


class NovelVocab(Strategy):
    """Hua & Wang's Equation 4."""

    def select(
        self, pool: Pool, budget: int, reading: Reading | None, random: np.random.Generator
    ) -> np.ndarray:
        units = [_WORD.findall(text.lower()) for text in pool.texts]
        seen = Counter(word for unit in np.flatnonzero(pool.labelled) for word in units[unit])
        novelty = np.array([sum(1 / (1 + seen[word]) for word in words) for words in units], dtype=float)
        return highest(pool, pool.total(novelty), budget, random)


class DiscMarker(Strategy):
    """Units with a discourse marker, at random; the others once those run out."""

    sign = 1

    def select(
        self, pool: Pool, budget: int, reading: Reading | None, random: np.random.Generator
    ) -> np.ndarray:
        marked = np.array([bool(markers_in(text)) for text in pool.texts], dtype=float)
        return highest(pool, self.sign * pool.total(marked) / (pool.stop - pool.start), budget, random)


class NoDiscMarker(DiscMarker):
    sign = -1
