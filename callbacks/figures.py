"""Confusion matrices and example documents for TensorBoard."""

from collections.abc import Sequence
from typing import Protocol, cast

import numpy as np
from matplotlib.figure import Figure
from pytorch_lightning import Callback, LightningModule, Trainer
from pytorch_lightning.loggers import TensorBoardLogger

from datamodules.document import Document
from datamodules.formats.outline import outline

EXAMPLES = 3
EXAMPLE_UNITS = 30


class Evaluated(Protocol):
    evaluated: list[tuple[Document, Document]]  # true, predicted

    def confusions(self) -> dict[str, tuple[tuple[str, ...], np.ndarray]]: ...


class ValidationFigures(Callback):
    """Examples after every validation; matrices, which are slow to draw, for the chosen checkpoint."""

    def on_validation_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if trainer.sanity_checking or not trainer.is_global_zero:
            return
        model = cast(Evaluated, pl_module)
        for logger in trainer.loggers:
            if not isinstance(logger, TensorBoardLogger):
                continue
            if trainer.state.fn == "fit":
                for index, (gold, predicted) in enumerate(_examples(model.evaluated)):
                    text = side_by_side(gold, predicted)
                    logger.experiment.add_text(f"val/example_{index}", text, trainer.global_step)
            else:
                for task, (classes, matrix) in model.confusions().items():
                    figure = confusion_figure(task, classes, matrix)
                    logger.experiment.add_figure(f"val/{task}/confusion", figure, trainer.global_step)


def _examples(evaluated: Sequence[tuple[Document, Document]]) -> list[tuple[Document, Document]]:
    """Short documents, and with links where there are such."""
    ranked = sorted(evaluated, key=lambda p: (not p[0].links, max(len(p[0].units), EXAMPLE_UNITS), p[0].id))
    return ranked[:EXAMPLES]


def side_by_side(gold: Document, predicted: Document) -> str:
    lines = [f"{gold.id!r}, true:", *outline(gold)[:EXAMPLE_UNITS], "", "predicted:"]
    lines += outline(predicted)[:EXAMPLE_UNITS]
    # Indented, TensorBoard's Markdown shows the text as it is.
    return "\n".join(f"    {line}" for line in lines)


def confusion_figure(task: str, classes: Sequence[str], matrix: np.ndarray) -> Figure:
    size = len(classes)
    counts = matrix[:size, :size]
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    figure = Figure(figsize=(3 + 0.45 * size, 2.6 + 0.45 * size), layout="constrained")
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    axes.set_xticks(range(size), classes, rotation=45, ha="right", parse_math=False)
    axes.set_yticks(range(size), classes, parse_math=False)
    axes.set(title=task, xlabel="predicted", ylabel="true")
    for row, column in zip(*counts.nonzero(), strict=True):
        colour = "white" if shares[row, column] > 0.5 else "black"
        axes.text(column, row, str(counts[row, column]), ha="center", va="center", color=colour, size=9)
    return figure
