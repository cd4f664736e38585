"""The scores with their details: per class, by distance, per subset, and bootstrap intervals."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datamodules.document import Document, Link
from lightning_modules.scoring.tasks import Confusion, Measure, class_f1, linked_f1, macro_f1
from lightning_modules.scoring.totals import confusions

CONFIDENCE = 0.95
BAND_ENDS = (1, 2, 5, 10, 20)  # the last band is open


def breakdown(
    gold: Sequence[Document],
    predicted: Sequence[Document],
    measures: Sequence[Measure],
    resamples: int = 1000,
    seed: int = 0,
) -> dict[str, Any]:
    """JSON values for two aligned lists, with each score at the top level under its key."""
    totals: dict[str, float] = {}
    intervals, classes = {}, {}
    subsets: dict[str, dict[str, float]] = defaultdict(dict)
    members = _subset_members(gold)
    for measure in measures:
        matrices = confusions(measure, gold, predicted)
        if not matrices.any():
            continue
        pooled = matrices.sum(axis=0)
        totals[measure.key] = measure.average(pooled)
        classes[measure.key] = _per_class(measure, pooled)
        if interval := _interval(measure, per_id(gold, matrices), resamples, seed):
            intervals[measure.key] = interval
        for name, rows in members.items():
            if matrices[rows].any():
                subsets[name][measure.key] = measure.average(matrices[rows].sum(axis=0))
    return {
        **totals,
        "documents": len(gold),
        "intervals": intervals,
        "classes": classes,
        "distances": _by_distance(gold, predicted) if "relation/link_f1" in totals else {},
        "subsets": dict(subsets),
    }


def _rates(correct: int, true: int, guessed: int) -> dict[str, float]:
    return {
        "precision": correct / max(guessed, 1),
        "recall": correct / max(true, 1),
        "f1": 2 * correct / max(true + guessed, 1),
        "support": true,
        "predicted": guessed,
    }


def _per_class(measure: Measure, matrix: Confusion) -> dict[str, dict[str, float]]:
    return {
        label: _rates(int(matrix[row, row]), int(matrix[row].sum()), int(matrix[:, row].sum()))
        for row, label in enumerate(measure.classes)
    }


def per_id(gold: Sequence[Document], matrices: Confusion) -> Confusion:
    """Annotators' versions of one text are not independent, so they are drawn together."""
    rows = {name: row for row, name in enumerate(sorted({document.id for document in gold}))}
    summed = np.zeros((len(rows), *matrices.shape[1:]), dtype=np.int64)
    np.add.at(summed, [rows[document.id] for document in gold], matrices)
    return summed


def _interval(measure: Measure, matrices: Confusion, resamples: int, seed: int) -> list[float] | None:
    """Percentile bootstrap. None for a single document, whose interval would have no width."""
    documents = len(matrices)
    if documents < 2:
        return None
    random = np.random.default_rng(seed)
    flat = matrices.reshape(documents, -1).astype(np.float64)
    occurs = _occurs(matrices.sum(axis=0))
    values = []
    for _ in range(resamples):
        times_drawn = np.bincount(random.integers(documents, size=documents), minlength=documents)
        pooled = (times_drawn @ flat).astype(np.int64).reshape(matrices.shape[1:])
        # A rare class that a resample happens to lack has no F1 there; 0 would drag the interval down.
        undrawn = occurs & ~_occurs(pooled)
        if not pooled.any() or undrawn.all() or (measure.average is linked_f1 and undrawn[1]):
            continue
        is_macro = measure.average is macro_f1
        values.append(class_f1(pooled)[~undrawn].mean() if is_macro else measure.average(pooled))
    tail = (1 - CONFIDENCE) / 2
    return np.quantile(values, [tail, 1 - tail]).tolist() if values else None


def _occurs(matrix: Confusion) -> NDArray[np.bool_]:
    """Per class, whether it is true or predicted anywhere."""
    return (matrix.sum(axis=0) + matrix.sum(axis=1))[:-1] > 0


def _subset_members(gold: Sequence[Document]) -> dict[str, list[int]]:
    members = defaultdict(list)
    for row, document in enumerate(gold):
        if "subset" in document.meta:
            members[str(document.meta["subset"])].append(row)
    return members


def _by_distance(gold: Sequence[Document], predicted: Sequence[Document]) -> dict[str, dict[str, float]]:
    correct: Counter[int] = Counter()
    true: Counter[int] = Counter()
    guessed: Counter[int] = Counter()
    for document, guess in zip(gold, predicted, strict=True):
        if document.links is None:
            continue
        pairs = {(link.head, link.tail) for link in document.links}
        true.update(map(_band, document.links))
        guessed.update(_band(link) for link in guess.links or () if document.knows(link.head, link.tail))
        correct.update(_band(link) for link in guess.links or () if (link.head, link.tail) in pairs)
    return {
        _band_name(band): _rates(correct[band], true[band], guessed[band]) for band in sorted(true | guessed)
    }


def _band(link: Link) -> int:
    """Counted from 1, and negative where the tail comes before the head."""
    number = 1 + bisect_left(BAND_ENDS, abs(link.tail - link.head))
    return number if link.tail > link.head else -number


def _band_name(band: int) -> str:
    side = "after" if band > 0 else "before"
    first = (0, *BAND_ENDS)[abs(band) - 1] + 1
    if abs(band) > len(BAND_ENDS):
        return f"{first}+ {side}"
    last = BAND_ENDS[abs(band) - 1]
    return f"{first} {side}" if first == last else f"{first}-{last} {side}"
