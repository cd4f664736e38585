"""Hua and Wang's SVMs, which classify one pair of units at a time."""

import logging
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save

from datamodules.document import Document, Link
from datamodules.errors import InputError
from lightning_modules.baselines.base import Baseline, labelled
from lightning_modules.baselines.extra import require
from lightning_modules.baselines.features import Features, Floats, Pairs, Sparse, group_scale
from lightning_modules.baselines.machines import Labels, Machine, linear_machines, rbf_machines
from lightning_modules.decoding import decode_links

log = logging.getLogger(__name__)

WEIGHTS_FILE = "model.safetensors"
# Thresholds to try: those that pass this many validation pairs per true link.
PASSED_PER_LINK = np.geomspace(0.25, 4, 17)

Candidates = list[tuple[Link, float]]


class Svm(Baseline):
    most_pairs: int | None = None  # to train on

    features: Features
    scale: Floats
    link_types: list[str | None]
    machine: Machine

    @abstractmethod
    def _machines(self, pairs: Sparse, labels: Labels) -> Iterator[tuple[float, Machine]]:
        """One per value of C."""

    def fit(self, train: Sequence[Document], val: Sequence[Document]) -> None:
        require("sklearn")  # before the slow tagging
        known, val = labelled(train, "training"), labelled(val, "validation")
        self.left_out = Counter({"documents without link labels": len(train) - len(known)})
        self.link_types = list(
            dict.fromkeys(link.type for document in known for link in document.links or ())
        )
        self.features = Features.learn(known)
        matrix, labels = self._sample(*self._training_pairs(known))
        self.left_out = +self.left_out
        for reason, count in self.left_out.items():
            log.info("Left out of training: %d %s.", count, reason)

        blanks = [document.without_labels() for document in val]
        pairs = [self._pairs(blank, self._head_units(true)) for blank, true in zip(blanks, val, strict=True)]
        inputs = list(map(self._inputs, blanks, pairs))
        best = -1.0
        for c, machine in self._machines(matrix, labels):
            candidates = [self._candidates(machine, *parts) for parts in zip(pairs, inputs, strict=True)]
            score, threshold = self._best_threshold(val, blanks, candidates)
            log.info("C = %g: strict score %.4f on validation, at threshold %.3f.", c, score, threshold)
            if score > best:
                best, self.machine, self.chosen = score, machine, {"C": c, "threshold": threshold}

    def _links(self, document: Document, head_units: Sequence[int]) -> tuple[Link, ...]:
        pairs = self._pairs(document, head_units)
        candidates = self._candidates(self.machine, pairs, self._inputs(document, pairs))
        return self._decode(document, candidates, self.chosen["threshold"])

    def _pairs(self, document: Document, head_units: Sequence[int]) -> Pairs:
        broken, units = self.scheme.link_rule(document), len(document.units)
        window = self.window or units
        pairs = [
            (head, tail)
            for head in head_units
            for tail in range(max(head - window, 0), min(head + window + 1, units))
            if tail != head and not broken(head, tail)
        ]
        return np.array(pairs, dtype=np.int64).reshape(-1, 2)

    def _inputs(self, document: Document, pairs: Pairs) -> Sparse:
        return _scaled(self.features.matrix(document, pairs)[0], self.scale)

    def _training_pairs(self, documents: Sequence[Document]) -> tuple[Sparse, Labels]:
        matrices, labels = [], []
        for document in documents:
            pairs = self._pairs(document.without_labels(), self._head_units(document))
            matrix, widths = self.features.matrix(document, pairs)
            true = {
                (link.head, link.tail): 1 + self.link_types.index(link.type) for link in document.links or ()
            }
            matrices.append(matrix)
            labels += [true.pop((head, tail), 0) for head, tail in pairs.tolist()]
            for head, tail in true:
                far = self.window is not None and abs(head - tail) > self.window
                self.left_out["links outside the window" if far else "links that the scheme forbids"] += 1
        if not any(labels):
            raise InputError(
                "no training link lies inside the window and obeys the scheme.\nRaise --model.window."
            )
        stacked = require("scipy.sparse").vstack(matrices, format="csr")
        self.scale = group_scale(stacked, widths)
        return _scaled(stacked, self.scale), np.array(labels, dtype=np.int64)

    def _sample(self, matrix: Sparse, labels: Labels) -> tuple[Sparse, Labels]:
        """At most `most_pairs` pairs. Links go only where they would fill over half of the sample."""
        if self.most_pairs is None or len(labels) <= self.most_pairs:
            return matrix, labels
        order = np.random.default_rng(self.seed).permutation(len(labels))
        linked, unlinked = order[labels[order] > 0], order[labels[order] == 0]
        links = min(len(linked), max(self.most_pairs // 2, self.most_pairs - len(unlinked)))
        others = self.most_pairs - links
        self.left_out["linked pairs beyond the sample"] += len(linked) - links
        self.left_out["unlinked pairs beyond the sample"] += len(unlinked) - others
        rows = np.sort(np.concatenate([linked[:links], unlinked[:others]]))
        return matrix[rows], labels[rows]

    def _candidates(self, machine: Machine, pairs: Pairs, inputs: Sparse) -> Candidates:
        if not len(pairs):
            return []
        margins = machine.margins(inputs)
        types = margins[:, 1:].argmax(axis=1)
        return [
            (Link(head, tail, self.link_types[index]), margin)
            for (head, tail), index, margin in zip(pairs.tolist(), types, margins[:, 0].tolist(), strict=True)
        ]

    def _decode(self, document: Document, candidates: Candidates, threshold: float) -> tuple[Link, ...]:
        return decode_links(
            document, self.scheme, ((link, margin - threshold) for link, margin in candidates)
        )

    def _best_threshold(
        self, gold: Sequence[Document], blanks: Sequence[Document], candidates: Sequence[Candidates]
    ) -> tuple[float, float]:
        """The best strict score and its threshold."""
        margins = np.unique([margin for found in candidates for _, margin in found], return_counts=True)
        trials = {}
        for threshold in _thresholds(*margins, links=sum(len(document.links or ()) for document in gold)):
            predicted = [
                replace(blank, links=self._decode(blank, found, threshold))
                for blank, found in zip(blanks, candidates, strict=True)
            ]
            trials[threshold] = self._strict_score(gold, predicted)
        best = max(trials, key=trials.__getitem__)
        return trials[best], best

    def _save(self, folder: Path) -> dict[str, Any]:
        (folder / WEIGHTS_FILE).write_bytes(save({"scale": self.scale, **self.machine.arrays()}))
        return {"link_types": self.link_types, "lemmas": self.features.lemmas, "tags": self.features.tags}

    def _load(self, folder: Path, state: dict[str, Any]) -> None:
        arrays = load_file(folder / WEIGHTS_FILE)
        self.scale = arrays.pop("scale")
        self.machine = Machine(**arrays)
        self.features = Features(state["lemmas"], state["tags"])
        self.link_types = state["link_types"]


class LinearSvm(Svm):
    def _machines(self, pairs: Sparse, labels: Labels) -> Iterator[tuple[float, Machine]]:
        return linear_machines(pairs, labels)


class RbfSvm(Svm):
    most_pairs = 10_000  # the kernel matrix then takes 0.8 GB

    def _machines(self, pairs: Sparse, labels: Labels) -> Iterator[tuple[float, Machine]]:
        return rbf_machines(pairs, labels)


def _scaled(matrix: Sparse, scale: Floats) -> Sparse:
    matrix.data *= scale[matrix.indices]
    return matrix


def _thresholds(margins: Floats, counts: Labels, links: int) -> list[float]:
    """0, then points midway between two distinct margins, so that rounding decides no pair."""
    if len(margins) < 2:
        return [0.0]
    failed = counts.sum() - PASSED_PER_LINK * links
    below = np.unique(np.searchsorted(counts.cumsum(), failed).clip(0, len(margins) - 2))
    return [0.0, *((margins[below] + margins[below + 1]) / 2).tolist()]
