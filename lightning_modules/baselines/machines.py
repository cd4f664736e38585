"""Trained SVMs as plain arrays: scikit-learn fits them, and saving them needs no pickle."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lightning_modules.baselines.extra import require
from lightning_modules.baselines.features import Floats, Sparse

C_VALUES = (0.1, 0.5, 1.0, 10.0)
KERNEL_ROWS = 1000  # at a time, which bounds the memory of a long document

Labels = NDArray[np.int64]  # per pair: 0 for no link, else 1 + the index of its type


@dataclass(frozen=True)
class Machine:
    """Output 0 tells linked pairs from unlinked ones; output 1 + k tells type k from other links."""

    weights: Floats  # [features or support vectors, outputs]
    bias: Floats  # [outputs]
    vectors: Floats | None = None  # [features, support vectors]; None without a kernel

    def margins(self, pairs: Sparse) -> Floats:
        """[pairs, outputs]"""
        if self.vectors is None:
            return pairs @ self.weights + self.bias
        return np.vstack([block @ self.weights for block in _rbf(pairs, self.vectors)]) + self.bias

    def arrays(self) -> dict[str, Floats]:
        return {name: np.ascontiguousarray(array) for name, array in vars(self).items() if array is not None}


def linear_machines(pairs: Sparse, labels: Labels) -> Iterator[tuple[float, Machine]]:
    svm = require("sklearn.svm")
    for c in C_VALUES:
        weights, bias = _untrained(pairs.shape[1], labels)
        for output, rows, targets in _problems(labels):
            fitted = svm.LinearSVC(C=c, class_weight="balanced", dual=False).fit(pairs[rows], targets)
            weights[:, output], bias[output] = fitted.coef_[0], fitted.intercept_[0]
        yield c, Machine(weights, bias)


def rbf_machines(pairs: Sparse, labels: Labels) -> Iterator[tuple[float, Machine]]:
    svm = require("sklearn.svm")
    vectors = np.ascontiguousarray(pairs.toarray().T)
    # One kernel matrix serves every C, and is many times faster than libsvm's own.
    kernel = np.empty((len(labels), len(labels)))
    for number, block in enumerate(_rbf(pairs, vectors)):
        kernel[number * KERNEL_ROWS :][: len(block)] = block
    for c in C_VALUES:
        weights, bias = _untrained(len(labels), labels)
        for output, rows, targets in _problems(labels):
            part = kernel if len(rows) == len(labels) else kernel[np.ix_(rows, rows)]
            fitted = svm.SVC(C=c, class_weight="balanced", kernel="precomputed").fit(part, targets)
            weights[rows[fitted.support_], output], bias[output] = fitted.dual_coef_[0], fitted.intercept_[0]
        used = weights.any(axis=1)
        yield c, Machine(weights[used], bias, np.ascontiguousarray(vectors[:, used]))


def _untrained(inputs: int, labels: Labels) -> tuple[Floats, Floats]:
    """An output with one class to learn from keeps these: its margin is always 1 or always -1."""
    seen = np.bincount(labels) > 0
    seen[0] = True
    return np.zeros((inputs, len(seen))), np.where(seen, 1.0, -1.0)


def _problems(labels: Labels) -> Iterator[tuple[int, NDArray[np.intp], NDArray[np.bool_]]]:
    """Each output that has two classes, with the rows it learns from and their targets."""
    linked = np.flatnonzero(labels)
    for output in range(labels.max() + 1):
        rows, targets = (linked, labels[linked] == output) if output else (np.arange(len(labels)), labels > 0)
        if targets.any() and not targets.all():
            yield output, rows, targets


def _rbf(pairs: Sparse, vectors: Floats) -> Iterator[Floats]:
    """The kernel, in blocks of rows. Gamma is 1, as the features' total variance is."""
    norms = (vectors**2).sum(axis=0)
    for start in range(0, pairs.shape[0], KERNEL_ROWS):
        block = pairs[start : start + KERNEL_ROWS]
        yield np.exp(2 * (block @ vectors) - block.power(2).sum(axis=1)[:, None] - norms)
