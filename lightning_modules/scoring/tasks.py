"""Confusion matrices per document, which add up over a split. Rows are true, columns predicted."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from datamodules.document import NO_LINK, Document
from datamodules.scheme import Scheme

Confusion = NDArray[np.int64]
Count = tuple[str | None, str | None, int]  # true label, predicted label, how many times


@dataclass(frozen=True)
class Measure:
    """One score, such as `direction/macro_f1`."""

    task: str
    name: str
    classes: tuple[str, ...]
    counts: Callable[[Document, Document], Iterable[Count]]
    average: Callable[[Confusion], float]

    @property
    def key(self) -> str:
        return f"{self.task}/{self.name}"

    def confusion(self, gold: Document, predicted: Document) -> Confusion:
        """[classes + 1, classes + 1]; the last row and column take labels outside `classes`."""
        index: dict[str | None, int] = {label: row for row, label in enumerate(self.classes)}
        other = len(self.classes)
        matrix = np.zeros((other + 1, other + 1), dtype=np.int64)
        for true, guess, times in self.counts(gold, predicted):
            matrix[index.get(true, other), index.get(guess, other)] += times
        return matrix


def class_f1(matrix: Confusion) -> NDArray[np.float64]:
    """F1 per class; 0 for a class that is neither true nor predicted anywhere."""
    both = matrix.sum(axis=0) + matrix.sum(axis=1)
    return (2 * np.diag(matrix) / np.maximum(both, 1))[:-1]


def macro_f1(matrix: Confusion) -> float:
    return float(class_f1(matrix).mean())


def weighted_f1(matrix: Confusion) -> float:
    support = matrix.sum(axis=1)
    return float(class_f1(matrix) @ support[:-1] / max(support.sum(), 1))


def linked_f1(matrix: Confusion) -> float:
    return float(class_f1(matrix)[1])


def measures(scheme: Scheme, tasks: Iterable[str]) -> list[Measure]:
    """Every score of `tasks`. A task's first one is the one to choose checkpoints by."""
    links = (NO_LINK, *scheme.link_types) if scheme.link_types else ()
    directions = (NO_LINK, "back", "forw")
    coarse = tuple(dict.fromkeys(scheme.coarse_types.values()))
    known = [
        Measure("direction", "macro_f1", directions, _directions, macro_f1),
        Measure("direction", "released_macro_f1", directions, _released_directions, macro_f1),
        Measure("relation_type", "weighted_f1", links, _relation_types, weighted_f1),
        Measure("unit_type", "weighted_f1", scheme.unit_types, _unit_types, weighted_f1),
        Measure("unit_type", "coarse_weighted_f1", coarse, partial(_coarse_types, scheme), weighted_f1),
        Measure("main_unit", "macro_f1", ("secondary", "main"), _main_units, macro_f1),
        Measure("relation", "strict_macro_f1", links, _all_pairs, macro_f1),
        Measure("relation", "link_f1", (NO_LINK, "linked"), _linked_pairs, linked_f1),
        Measure("relation", "paper_macro_f1", links, _true_head_pairs, macro_f1),
    ]
    wanted = set(tasks)
    return [measure for measure in known if measure.task in wanted and measure.classes]


def _per_unit(true: Sequence[str | None], guessed: Sequence[str | None]) -> Iterable[Count]:
    return ((label, guess, 1) for label, guess in zip(true, guessed, strict=True) if label is not None)


def _unit_types(gold: Document, predicted: Document) -> Iterable[Count]:
    return _per_unit([unit.type for unit in gold.units], [unit.type for unit in predicted.units])


def _coarse_types(scheme: Scheme, gold: Document, predicted: Document) -> Iterable[Count]:
    for true, guess, times in _unit_types(gold, predicted):
        yield scheme.coarse_types.get(true or ""), scheme.coarse_types.get(guess or ""), times


def _relation_types(gold: Document, predicted: Document) -> Iterable[Count]:
    return _per_unit(gold.relations(), predicted.relations())


def _main_units(gold: Document, predicted: Document) -> Iterable[Count]:
    true, guessed = (["main" if unit.main else "secondary" for unit in d.units] for d in (gold, predicted))
    if gold.main_unit is None:
        return ((true[unit], guessed[unit], 1) for unit in (gold.judged.units if gold.judged else ()))
    return _per_unit(true, guessed)


PairLabels = dict[tuple[int, int], str | None]


def _per_pair(gold: Document, true: PairLabels, guessed: PairLabels, pairs: int) -> Iterable[Count]:
    """Counts over `pairs` pairs without listing the unlinked ones, so a long document stays cheap."""
    if gold.links is None:
        return
    labelled = true.keys() | guessed.keys()
    for pair in labelled:
        yield true.get(pair, NO_LINK), guessed.get(pair, NO_LINK), 1
    yield NO_LINK, NO_LINK, pairs - len(labelled)


def _ordered_pairs(document: Document, heads: frozenset[int] | None = None) -> int:
    """How many pairs are labelled, onto `heads` or onto any unit."""
    onto = frozenset(range(len(document.units))) if heads is None else heads
    if document.judged is None:
        return len(onto) * (len(document.units) - 1)
    from_units = len(onto) * len(document.judged.units) - len(onto & document.judged.units)
    return from_units + sum(head in onto for head, _ in document.judged.pairs)


def _judged_links(gold: Document, predicted: Document) -> PairLabels:
    return {pair: label for pair, label in _link_types(predicted).items() if gold.knows(*pair)}


def _link_types(document: Document) -> PairLabels:
    return {(link.head, link.tail): link.type for link in document.links or ()}


def _direction_labels(document: Document) -> PairLabels:
    """Two units linked both ways have no direction, and match no class."""
    labels: PairLabels = {}
    for head, tail in _link_types(document):
        pair = (min(head, tail), max(head, tail))
        labels[pair] = "both" if pair in labels else "forw" if tail < head else "back"
    return labels


def _directions(gold: Document, predicted: Document) -> Iterable[Count]:
    true, guessed = _direction_labels(gold), _direction_labels(predicted)
    if gold.judged is None:
        return _per_pair(gold, true, guessed, _ordered_pairs(gold) // 2)
    # A pair has a direction once it is linked, or judged both ways.
    pairs = {*true, *combinations(sorted(gold.judged.units), 2)}
    pairs |= {(min(pair), max(pair)) for pair in gold.judged.pairs if gold.knows(*reversed(pair))}
    return _per_pair(gold, true, {pair: guessed[pair] for pair in pairs & guessed.keys()}, len(pairs))


def _released_directions(gold: Document, predicted: Document) -> Iterable[Count]:
    """SciARG's pair files hold each abstract's last pair a second time, reversed."""
    yield from _directions(gold, predicted)
    if gold.links is not None and gold.judged is None and len(gold.units) > 1:
        last = (len(gold.units) - 2, len(gold.units) - 1)
        reverse: dict[str | None, str] = {"forw": "back", "back": "forw", "both": "both", None: NO_LINK}
        yield reverse[_direction_labels(gold).get(last)], reverse[_direction_labels(predicted).get(last)], 1


def _all_pairs(gold: Document, predicted: Document) -> Iterable[Count]:
    return _per_pair(gold, _link_types(gold), _judged_links(gold, predicted), _ordered_pairs(gold))


def _linked_pairs(gold: Document, predicted: Document) -> Iterable[Count]:
    for true, guess, times in _all_pairs(gold, predicted):
        yield NO_LINK if true == NO_LINK else "linked", NO_LINK if guess == NO_LINK else "linked", times


def _true_head_pairs(gold: Document, predicted: Document) -> Iterable[Count]:
    heads = gold.head_units
    guessed = {pair: label for pair, label in _judged_links(gold, predicted).items() if pair[0] in heads}
    return _per_pair(gold, _link_types(gold), guessed, _ordered_pairs(gold, heads))
