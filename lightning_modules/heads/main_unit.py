"""The unit that states the main claim."""

from dataclasses import replace

from torch import Tensor

from datamodules.batching.batch import Batch
from datamodules.document import Document
from datamodules.scheme import Scheme
from lightning_modules.heads.base import UnitHead
from lightning_modules.heads.outputs import Scores, probability
from lightning_modules.settings import ModelSettings


class MainUnitHead(UnitHead):
    @staticmethod
    def lacks(scheme: Scheme, settings: ModelSettings) -> str | None:
        return None if scheme.main_unit else "main-unit labels"

    @property
    def classes(self) -> tuple[str, ...]:
        return ("secondary", "main")

    def targets(self, batch: Batch) -> Tensor:
        return batch.is_main

    def annotate(self, document: Document, scores: Scores, constrained: bool) -> Document:
        margins = scores.units[:, 1] - scores.units[:, 0]
        main = [margins.argmax()] if constrained else (margins > 0).nonzero()[0]
        units = tuple(
            replace(unit, main=index in main, main_prob=probability(scores.units[index, 1]))
            for index, unit in enumerate(document.units)
        )
        return replace(document, units=units)
