"""The role of each unit."""

from dataclasses import replace

from torch import Tensor

from datamodules.batching.batch import Batch
from datamodules.document import Document
from datamodules.scheme import Scheme
from lightning_modules.heads.base import UnitHead
from lightning_modules.heads.outputs import Scores, probability
from lightning_modules.settings import ModelSettings


class UnitTypeHead(UnitHead):
    @staticmethod
    def lacks(scheme: Scheme, settings: ModelSettings) -> str | None:
        return None if len(scheme.unit_types) > 1 else "two or more unit types"

    def comparable(self, scheme: Scheme) -> bool:
        return not set(scheme.unit_types).isdisjoint(self.classes)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.scheme.unit_types

    def targets(self, batch: Batch) -> Tensor:
        return batch.unit_type

    def annotate(self, document: Document, scores: Scores, constrained: bool) -> Document:
        units = tuple(
            replace(unit, type=self.classes[row.argmax()], prob=probability(row.max()))
            for unit, row in zip(document.units, scores.units, strict=True)
        )
        return replace(document, units=units)
