"""The features of a pair of units: Table 4 of Hua and Wang (2022)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datamodules.document import Document
from lightning_modules.baselines.extra import require
from lightning_modules.baselines.indicators import PHRASES, indicator_types
from lightning_modules.baselines.tagging import Tagged, tag

Pairs = NDArray[np.int64]  # [pairs, 2]: head, tail
Floats = NDArray[np.float64]
Sparse = Any  # scipy.sparse.csr_array, which comes with the extra

LEMMAS = 500
NEAR = (-3, -2, -1, 1, 2, 3)  # places of the tail that get a column each, as no line can single them out


@dataclass(frozen=True)
class Features:
    lemmas: Sequence[str]
    tags: Sequence[str]

    @classmethod
    def learn(cls, documents: Sequence[Document]) -> "Features":
        units = [unit for document in documents for unit in _tag_units(document)]
        counts = Counter(lemma for unit in units for lemma in unit.lemmas)
        frequent = sorted(counts, key=lambda lemma: (-counts[lemma], lemma))[:LEMMAS]
        return cls(frequent, sorted({part for unit in units for part in unit.tags}))

    def groups(self, document: Document, pairs: Pairs) -> dict[str, Any]:
        """Per group of features, a [pairs, columns] array, dense or sparse."""
        heads, tails = pairs.T
        units = _tag_units(document)
        lemmas = _binary([unit.lemmas for unit in units], self.lemmas)
        tags = _binary([unit.tags for unit in units], self.tags)
        tokens = np.log1p([unit.tokens for unit in units])
        indicators = np.array([indicator_types(document.unit_text(i)) for i in range(len(units))], dtype=bool)
        indicators = indicators.reshape(len(units), len(PHRASES))
        shared = np.array([len(units[head].nouns & units[tail].nouns) for head, tail in pairs.tolist()])
        return {
            "head lemmas": lemmas[heads],
            "tail lemmas": lemmas[tails],
            "head tags": tags[heads],
            "tail tags": tags[tails],
            "tokens": np.column_stack([tokens[heads], tokens[tails]]),
            "units between": np.log1p(np.abs(tails - heads) - 1)[:, None],
            "near": (tails - heads)[:, None] == NEAR,
            "order": np.column_stack([heads < tails, tails < heads]),
            "head indicators": indicators[heads],
            "tail indicators": indicators[tails],
            "indicators between": _indicators_between(document, indicators, pairs),
            "shared nouns": np.column_stack([np.log1p(shared), shared > 0]),
        }

    def matrix(self, document: Document, pairs: Pairs) -> tuple[Sparse, list[int]]:
        """The groups side by side, and the number of columns in each."""
        sparse = require("scipy.sparse")
        groups = [
            sparse.csr_array(group, dtype=np.float64) for group in self.groups(document, pairs).values()
        ]
        return sparse.hstack(groups, format="csr"), [group.shape[1] for group in groups]


def group_scale(matrix: Sparse, widths: Sequence[int]) -> Floats:
    """Per column, the factor that gives each group an equal share of a total variance of 1.

    Without it, a thousand lemma columns drown the few structural ones in the RBF kernel.
    """
    variance = matrix.power(2).mean(axis=0) - matrix.mean(axis=0) ** 2
    totals = np.array([part.sum() for part in np.split(variance, np.cumsum(widths)[:-1])])
    return np.repeat((len(widths) * np.where(totals > 1e-9, totals, 1)) ** -0.5, widths)


def _tag_units(document: Document) -> list[Tagged]:
    return [tag(document.unit_text(index)) for index in range(len(document.units))]


def _binary(present: Sequence[frozenset[str]], names: Sequence[str]) -> Sparse:
    columns = {name: column for column, name in enumerate(names)}
    matrix = np.zeros((len(present), len(names)), dtype=bool)
    for row, found in enumerate(present):
        matrix[row, [columns[name] for name in found if name in columns]] = True
    return require("scipy.sparse").csr_array(matrix)


def _indicators_between(document: Document, in_units: NDArray[np.bool_], pairs: Pairs) -> NDArray[np.bool_]:
    """In the units between the two, or in text outside any unit, where "because" often stands."""
    # pieces: unit 0, the gap after it, unit 1, ...
    pieces = np.zeros((2 * len(in_units), len(PHRASES)), dtype=bool)
    pieces[::2] = in_units
    for index, (unit, following) in enumerate(zip(document.units, document.units[1:], strict=False)):
        pieces[2 * index + 1] = indicator_types(document.text[unit.end : following.start])
    so_far = pieces.cumsum(axis=0)
    return so_far[2 * pairs.max(axis=1) - 1] > so_far[2 * pairs.min(axis=1)]
