"""What the heads give: tensors for a batch, then arrays for each document."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from torch import Tensor

from datamodules.batching.batch import Batch
from datamodules.document import Document


class Output(NamedTuple):
    """Log-probabilities for a batch."""

    units: Tensor | None = None  # [units, classes]
    pairs: Tensor | None = None  # [pairs, classes]


@dataclass(frozen=True)
class Scores:
    """One head's output for one document."""

    units: np.ndarray  # [units, classes]
    pairs: np.ndarray  # [pairs, classes]
    ends: np.ndarray  # [pairs, 2]: head, tail


def per_document(outputs: dict[str, Output], batch: Batch) -> list[tuple[Document, dict[str, Scores]]]:
    def split(values: Tensor | None, sizes: list[int]) -> list[np.ndarray]:
        rows = np.empty((sum(sizes), 0)) if values is None else values.cpu().numpy()
        return np.split(rows, np.cumsum(sizes)[:-1])

    unit_counts = [len(example.units) for example in batch.examples]
    pair_counts = [len(example.pairs) for example in batch.examples]
    units = {name: split(output.units, unit_counts) for name, output in outputs.items()}
    pairs = {name: split(output.pairs, pair_counts) for name, output in outputs.items()}
    documents = []
    for index, example in enumerate(batch.examples):
        ends = np.array(example.pairs, dtype=np.int64).reshape(-1, 4)[:, :2]
        scores = {name: Scores(units[name][index], pairs[name][index], ends) for name in outputs}
        documents.append((example.document, scores))
    return documents


def probability(log_prob: float) -> float:
    # Further digits are noise: they change with the other documents in the batch.
    return round(min(float(np.exp(log_prob)), 1.0), 4)
