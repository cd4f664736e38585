"""Counts over documents, taken one document at a time."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from datamodules.analysis.markers import MARKERS, markers_in
from datamodules.document import Document

WINDOWS = (5, 10, 20)
ROLES = ("head", "tail", "both", "neither")
UNTYPED = "untyped"


@dataclass
class Statistics:
    documents: int = 0
    labelled_documents: int = 0  # those whose links are known, even if there are none
    units: int = 0
    labelled_units: int = 0  # the units of labelled documents
    marked_units: int = 0  # those with at least one discourse marker
    words: int = 0
    heads: int = 0
    unit_types: Counter[str] = field(default_factory=Counter)
    link_types: Counter[str] = field(default_factory=Counter)
    distances: Counter[int] = field(default_factory=Counter)  # tail minus head, in units
    markers: Counter[tuple[str, str]] = field(default_factory=Counter)  # units by (marker, role)

    @classmethod
    def of(cls, documents: Iterable[Document]) -> "Statistics":
        statistics = cls()
        for document in documents:
            statistics._add(document)
        return statistics

    @property
    def links(self) -> int:
        return self.link_types.total()

    @property
    def density(self) -> float | None:
        """The share of units that are heads. Documents that nobody has labelled do not dilute it."""
        return _share(self.heads, self.labelled_units)

    def coverage(self, window: int) -> float | None:
        """The share of links whose tail is at most `window` units from its head."""
        return _share(sum(n for distance, n in self.distances.items() if abs(distance) <= window), self.links)

    def marker_roles(self) -> dict[str, dict[str, int]]:
        """Per marker, most frequent first: how many of the units that hold it have each role."""
        roles = {marker: {role: self.markers[marker, role] for role in ROLES} for marker in MARKERS}
        return dict(sorted(roles.items(), key=lambda item: -sum(item[1].values())))

    def to_dict(self) -> dict[str, Any]:
        return {
            "documents": self.documents,
            "labelled_documents": self.labelled_documents,
            "words": self.words,
            "units": self.units,
            "links": self.links,
            "heads": self.heads,
            "density": self.density,
            "unit_types": dict(self.unit_types.most_common()),
            "link_types": dict(self.link_types.most_common()),
            "distances": {str(distance): n for distance, n in sorted(self.distances.items())},
            "window_coverage": {str(window): self.coverage(window) for window in WINDOWS},
            "marked_units": self.marked_units,
            "marked_share": _share(self.marked_units, self.units),
            "markers": self.marker_roles(),
        }

    def _add(self, document: Document) -> None:
        links, heads = document.links or (), document.head_units
        tails = {link.tail for link in links}
        self.documents += 1
        self.words += len(document.text.split())
        self.units += len(document.units)
        self.heads += len(heads)
        if document.links is not None:
            self.labelled_documents += 1
            self.labelled_units += len(document.units)
        self.unit_types.update(unit.type for unit in document.units if unit.type)
        self.link_types.update(link.type or UNTYPED for link in links)
        self.distances.update(link.tail - link.head for link in links)
        for index in range(len(document.units)):
            found = markers_in(document.unit_text(index))
            self.marked_units += bool(found)
            self.markers.update((marker, _role(index in heads, index in tails)) for marker in found)


def _role(is_head: bool, is_tail: bool) -> str:
    if is_head:
        return "both" if is_tail else "head"
    return "tail" if is_tail else "neither"


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
