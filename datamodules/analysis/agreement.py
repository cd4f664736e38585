"""Agreement between annotators, as in section 3.4 of Accuosto, Neves & Saggion (2021)."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean, stdev

from datamodules.analysis.annotations import Ratings, by_document, ratings
from datamodules.analysis.kappa import cohen_kappa, fleiss_kappa
from datamodules.document import Document
from datamodules.errors import InputError

COMBINED = "all"


@dataclass(frozen=True)
class PairAgreement:
    annotators: tuple[str, str]
    units: int
    cohen_kappa: float | None
    accuracy: float
    # The first annotator's label, then the second's, to a count. None where labels hold positions.
    confusion: dict[str, dict[str, int]] | None


@dataclass(frozen=True)
class TaskAgreement:
    """Cohen's kappa and accuracy are means over the pairs, with their standard deviations."""

    units: int
    fleiss_kappa: float | None
    cohen_kappa: float | None
    cohen_kappa_std: float | None
    accuracy: float | None
    accuracy_std: float | None
    pairs: list[PairAgreement]


@dataclass(frozen=True)
class Agreement:
    annotators: list[str]
    documents: int  # with two annotators or more
    single_documents: int  # with one, and so left out
    tasks: dict[str, TaskAgreement]


def agreement(documents: Iterable[Document], coarse_types: Mapping[str, str] | None = None) -> Agreement:
    """Agreement on each task that two annotators labelled, and on all of those at once.

    Each document names its annotator in `meta["annotator"]`.
    """
    groups = by_document(documents)
    table = {task: rows for task, rows in ratings(groups, coarse_types or {}).items() if _shared(rows)}
    if not table:
        raise InputError(
            "no unit has the same kind of label from two annotators.\n"
            "Give documents with unit types, links or main units."
        )
    # The coarse type follows from the unit type, so it adds nothing to the combination.
    parts = [rows for task, rows in table.items() if task != "coarse_type"]
    table[COMBINED] = [_combined(unit) for unit in zip(*parts, strict=True)]
    shared = sum(len(versions) > 1 for versions in groups)
    return Agreement(
        annotators=sorted({annotator for versions in groups for annotator in versions}),
        documents=shared,
        single_documents=len(groups) - shared,
        tasks={task: _task(task, rows) for task, rows in table.items() if _shared(rows)},
    )


def _shared(rows: list[Ratings]) -> int:
    return sum(len(row) > 1 for row in rows)


def _combined(tasks: tuple[Ratings, ...]) -> Ratings:
    complete = [annotator for annotator in tasks[0] if all(annotator in task for task in tasks)]
    return {annotator: tuple(task[annotator] for task in tasks) for annotator in complete}


def _task(task: str, rows: list[Ratings]) -> TaskAgreement:
    labels = defaultdict(list)
    for row in rows:
        for first, second in combinations(sorted(row), 2):
            labels[first, second].append((row[first], row[second]))
    pairs = [
        PairAgreement(
            annotators=annotators,
            units=len(both),
            cohen_kappa=cohen_kappa(both),
            accuracy=fmean(a == b for a, b in both),
            confusion=None if task in ("parent", COMBINED) else _confusion(both),
        )
        for annotators, both in sorted(labels.items())
    ]
    return TaskAgreement(
        _shared(rows),
        fleiss_kappa(list(row.values()) for row in rows),
        *_mean_and_std([pair.cohen_kappa for pair in pairs if pair.cohen_kappa is not None]),
        *_mean_and_std([pair.accuracy for pair in pairs]),
        pairs,
    )


def _confusion(both: list[tuple[Hashable, Hashable]]) -> dict[str, dict[str, int]]:
    matrix: dict[str, dict[str, int]] = {}
    for (first, second), count in sorted(Counter((str(a), str(b)) for a, b in both).items()):
        matrix.setdefault(first, {})[second] = count
    return matrix


def _mean_and_std(values: list[float]) -> tuple[float | None, float | None]:
    return fmean(values) if values else None, stdev(values) if len(values) > 1 else None
