"""Our own strategy: uncertainty per word that has to be read."""

import heapq

import numpy as np

from callbacks.acquisition.base import Reading, Strategy
from datamodules.errors import InputError
from datamodules.pool import Pool


class ReadingCost(Strategy):
    """Again and again, the item with most entropy for its cost: its unread words, plus `label_words`.

    Each pick makes its passage free, so the doubtful items around it tend to follow.
    """

    passes = 1

    def __init__(self, label_words: float = 10) -> None:
        if not label_words > 0:
            raise InputError(f"label_words is {label_words}.\nSet it above 0: every answer takes time.")
        self.label_words = label_words

    def select(
        self, pool: Pool, budget: int, reading: Reading | None, random: np.random.Generator
    ) -> np.ndarray:
        gain = reading.entropy if reading else random.random(len(pool))
        unread, is_open = np.where(pool.read, 0, pool.words), pool.open.copy()

        def best_of(document: int) -> tuple[float, int]:
            items = pool.items_of(document)
            rows, offset = slice(items.start, items.stop), pool.starts[document]
            before = np.concatenate([[0], unread[offset : pool.starts[document + 1]].cumsum()])
            cost = before[pool.last[rows] - offset] - before[pool.first[rows] - offset] + self.label_words
            worth = np.where(is_open[rows], gain[rows] / cost, -np.inf)
            return -float(worth.max()), items.start + int(worth.argmax())

        # A pick changes the costs of its own document only.
        heap = [best_of(document) for document in np.unique(pool.document[pool.open])]
        heapq.heapify(heap)
        picked = []
        for _ in range(budget):
            item = heap[0][1]
            picked.append(item)
            is_open[item], unread[pool.first[item] : pool.last[item]] = False, 0
            heapq.heapreplace(heap, best_of(pool.document[item]))
        return np.array(picked)
