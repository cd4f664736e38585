"""The type of each unit's link to its parent; `none` for the root."""

from dataclasses import replace

from torch import Tensor

from datamodules.batching.batch import Batch
from datamodules.document import NO_LINK, Document
from datamodules.scheme import Scheme
from lightning_modules.heads.base import UnitHead
from lightning_modules.heads.outputs import Scores
from lightning_modules.settings import ModelSettings


class RelationTypeHead(UnitHead):
    @staticmethod
    def lacks(scheme: Scheme, settings: ModelSettings) -> str | None:
        if scheme.structure == "graph":
            return "a scheme in which a unit has at most one parent"
        return None if scheme.link_types else "link types"

    @classmethod
    def suits(cls, scheme: Scheme) -> bool:
        return scheme.structure == "tree" and len(scheme.link_types) > 1

    def comparable(self, scheme: Scheme) -> bool:
        return scheme.structure != "graph"

    @property
    def classes(self) -> tuple[str, ...]:
        return (NO_LINK, *self.scheme.link_types)

    def targets(self, batch: Batch) -> Tensor:
        return batch.relation_type

    def annotate(self, document: Document, scores: Scores, constrained: bool) -> Document:
        if document.links is not None:
            types = scores.units[:, 1:].argmax(-1)
            links = tuple(
                replace(link, type=self.scheme.link_types[types[link.tail]]) for link in document.links
            )
            document = replace(document, links=links)
            if constrained:
                return document
        units = tuple(
            replace(unit, relation=self.classes[row.argmax()])
            for unit, row in zip(document.units, scores.units, strict=True)
        )
        return replace(document, units=units)
