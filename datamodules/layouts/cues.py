"""What the surface of a text says about a pair of units, for `model.cues`."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from datamodules.document import Document

CUES = 7  # three of shared tokens; same sentence, next sentence; same line, next line
_WORD = re.compile(r"\w")


def pair_cues(
    document: Document, units: range, tokens: Sequence[Sequence[int]], pairs: Sequence[tuple[int, int]]
) -> np.ndarray:
    """[pairs, CUES], each from 0 to 1. `tokens` has an entry for each of the document's units."""
    ends = np.array(pairs, dtype=np.int64).reshape(-1, 2) - units.start
    places = _places(document, units)
    apart = abs(places[ends[:, 0]] - places[ends[:, 1]])  # [pairs, 2]: sentences, lines
    shared = _shared([set(tokens[unit]) for unit in units], ends)
    near = [apart[:, kind] == steps for kind in (0, 1) for steps in (0, 1)]
    return np.column_stack([*shared, *near]).astype(np.float32)


def _shared(bags: Sequence[set[int]], ends: np.ndarray) -> list[np.ndarray]:
    """The weight of the tokens in both units: as a cosine, as a share of the head's, and of the tail's."""
    # Rarity among these units stands in for rarity in the language, so there is nothing to fit or save.
    counts = Counter(token for bag in bags for token in bag)
    weight = {token: math.log((len(bags) + 1) / count) ** 2 for token, count in counts.items()}
    own = np.array([sum(map(weight.__getitem__, bag)) for bag in bags]) + 1e-6
    both = np.array([sum(map(weight.__getitem__, bags[head] & bags[tail])) for head, tail in ends.tolist()])
    head, tail = own[ends.T]
    # Most shares are tiny, and the root spreads them out.
    return [np.sqrt(both / whole) for whole in (np.sqrt(head * tail), head, tail)]


def _places(document: Document, units: range) -> np.ndarray:
    """[units, 2]: how many of the units so far have opened a sentence, and a line."""
    opens = np.zeros((len(units), 2), dtype=np.int64)
    for row, (before, unit) in enumerate(pairwise(document.units[units.start : units.stop]), start=1):
        # Backwards from the unit, up to the last word before it.
        gap = _WORD.split(document.text[before.start : unit.start][::-1], maxsplit=1)[0]
        opens[row] = not set(gap).isdisjoint(".!?"), not set(gap).isdisjoint("\r\n")
    return opens.cumsum(0)
