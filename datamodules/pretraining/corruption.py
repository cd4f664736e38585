"""Masked tokens (Devlin et al. 2019) and perturbed sentences (Hua & Wang 2022)."""

from collections.abc import Callable, Sequence

import numpy as np

from datamodules.batching.labels import UNKNOWN

MASKED_SHARE = 0.15
PERTURBATIONS = ("unchanged", "replaced", "shuffled")
UNCHANGED, REPLACED, SHUFFLED = range(3)
PERTURBED_SHARES = (0.6, 0.2, 0.2)

Sentence = list[int]


def perturbed(
    sentences: Sequence[Sentence], foreign: Callable[[], Sentence], random: np.random.Generator
) -> tuple[list[Sentence], list[int]]:
    """The new passage, and what happened to each of its sentences. `foreign` draws from other documents."""
    labels = random.choice(len(PERTURBATIONS), len(sentences), p=PERTURBED_SHARES).tolist()
    if labels == [SHUFFLED]:
        labels = [UNCHANGED]  # it has nowhere to go
    rows = [(foreign() if k == REPLACED else s, k) for s, k in zip(sentences, labels, strict=True)]
    moving = random.permutation([place for place, label in enumerate(labels) if label == SHUFFLED]).tolist()
    if len(moving) == 1:
        row = rows.pop(moving[0])
        rows.insert((moving[0] + int(random.integers(1, len(sentences)))) % len(sentences), row)
    else:
        # One cycle through all of them, so that none stays where it was.
        for place, source in zip(moving, moving[1:] + moving[:1], strict=True):
            rows[place] = (sentences[source], SHUFFLED)
    return [sentence for sentence, _ in rows], [label for _, label in rows]


def masked(
    ids: np.ndarray, is_text: np.ndarray, mask: int, vocabulary: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The new ids, and the ids to predict. Of those, 80% are masked, 10% random and 10% unchanged."""
    chosen = is_text & (random.random(len(ids)) < MASKED_SHARE)
    fate = random.random(len(ids))
    shown = np.where(fate < 0.8, mask, np.where(fate < 0.9, random.integers(vocabulary, size=len(ids)), ids))
    return np.where(chosen, shown, ids), np.where(chosen, ids, UNKNOWN)
