"""Chance-corrected agreement. Kappa is None where it is undefined: no items, or one label only."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from math import fsum


def cohen_kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    """Agreement of two annotators, from their two labels for each item."""
    firsts, seconds = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    if len(firsts | seconds) < 2:
        return None
    observed = sum(a == b for a, b in pairs) / len(pairs)
    expected = sum(count * seconds[label] for label, count in firsts.items()) / len(pairs) ** 2
    return (observed - expected) / (1 - expected)


def fleiss_kappa(items: Iterable[Sequence[Hashable]]) -> float | None:
    """Agreement of any number of annotators, from the labels that each item was given.

    Items may differ in their number of labels. Each with two or more weighs the same.
    """
    agreeing = []
    shares: dict[Hashable, float] = {}
    for labels in items:
        if (size := len(labels)) < 2:
            continue
        counts = Counter(labels)
        agreeing.append(sum(count * (count - 1) for count in counts.values()) / (size * (size - 1)))
        for label, count in counts.items():
            shares[label] = shares.get(label, 0) + count / size
    if len(shares) < 2:
        return None
    observed = fsum(agreeing) / len(agreeing)
    expected = fsum((share / len(agreeing)) ** 2 for share in shares.values())
    return (observed - expected) / (1 - expected)
