"""Two rules that read no text: the floor for every table."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from datamodules.document import Document, Link
from lightning_modules.baselines.base import Baseline, labelled

TAIL_OFFSETS = {"previous": 1, "next": -1}  # by the neighbour that a unit supports


class NoLinks(Baseline):
    def fit(self, train: Sequence[Document], val: Sequence[Document]) -> None:
        """There is nothing to learn."""

    def _links(self, document: Document, head_units: Sequence[int]) -> tuple[Link, ...]:
        return ()


class Adjacent(Baseline):
    """Each unit supports the previous unit, or each supports the next."""

    link_type: str | None = None

    def fit(self, train: Sequence[Document], val: Sequence[Document]) -> None:
        types = Counter(
            link.type for document in labelled(train, "training") for link in document.links or ()
        )
        self.link_type = types.most_common(1)[0][0]
        val = labelled(val, "validation")
        scores = {}
        for direction in TAIL_OFFSETS:
            self.chosen = {"direction": direction}
            scores[direction] = self._strict_score(val, self.predict(val))
        self.chosen = {"direction": max(scores, key=scores.__getitem__)}

    def _links(self, document: Document, head_units: Sequence[int]) -> tuple[Link, ...]:
        broken = self.scheme.link_rule(document)
        offset = TAIL_OFFSETS[self.chosen["direction"]]
        return tuple(
            Link(head, head + offset, self.link_type)
            for head in head_units
            if 0 <= head + offset < len(document.units) and not broken(head, head + offset)
        )

    def _save(self, folder: Path) -> dict[str, Any]:
        return {"link_type": self.link_type}

    def _load(self, folder: Path, state: dict[str, Any]) -> None:
        self.link_type = state["link_type"]
