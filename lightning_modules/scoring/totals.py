"""The scores of a whole split: counts are pooled over its documents before F1 is taken."""

from collections.abc import Iterable, Sequence

import numpy as np

from datamodules.document import Document
from datamodules.scheme import Scheme
from lightning_modules.scoring.tasks import Confusion, Measure, measures


def confusions(measure: Measure, gold: Sequence[Document], predicted: Sequence[Document]) -> Confusion:
    """[documents, classes + 1, classes + 1]"""
    size = len(measure.classes) + 1
    matrices = [measure.confusion(true, guess) for true, guess in zip(gold, predicted, strict=True)]
    return np.array(matrices, dtype=np.int64).reshape(len(matrices), size, size)


def scores(
    gold: Sequence[Document], predicted: Sequence[Document], scheme: Scheme, tasks: Iterable[str]
) -> dict[str, float]:
    """Every score of `tasks` for two aligned lists. One with nothing to count is left out."""
    pooled = (
        (measure, confusions(measure, gold, predicted).sum(axis=0)) for measure in measures(scheme, tasks)
    )
    return {measure.key: measure.average(matrix) for measure, matrix in pooled if matrix.any()}
