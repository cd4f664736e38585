"""The data model. Corpora, users' files and predictions are all `Document`s."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from datamodules.errors import InputError

NO_LINK = "none"


@dataclass(frozen=True, slots=True)
class Unit:
    """A sentence or clause: `text[start:end]`, counted in code points."""

    start: int
    end: int
    type: str | None = None
    main: bool = False
    prob: float | None = None  # of `type`
    main_prob: float | None = None
    # The type of the link to the unit's parent, from a model that predicts it apart from the link.
    relation: str | None = None


@dataclass(frozen=True, slots=True)
class Link:
    """The tail supports, attacks or depends on the head. Both index `Document.units`."""

    head: int
    tail: int
    type: str | None = None
    prob: float | None = None


@dataclass(frozen=True, slots=True)
class Judged:
    """What has been looked at in a partly labelled document. All else is unknown, not unlinked."""

    units: frozenset[int] = frozenset()  # each with its type, whether it is main, and every link from it
    pairs: frozenset[tuple[int, int]] = frozenset()  # head, tail


@dataclass(frozen=True, slots=True)
class Document:
    """A text with its units in reading order.

    `links` is None when nobody has labelled them, and empty when there are none.
    `meta` holds JSON values that travel with the document, such as `annotator` or `subset`.
    `judged` is None unless the document is labelled only in part.
    """

    id: str
    text: str
    units: tuple[Unit, ...] = ()
    links: tuple[Link, ...] | None = None
    meta: Mapping[str, Any] = field(default_factory=dict)
    judged: Judged | None = None

    def __post_init__(self) -> None:
        # Readers put the file and line in front of these messages.
        object.__setattr__(self, "units", tuple(self.units))
        self._check_units()
        if self.links is not None:
            object.__setattr__(self, "links", tuple(self.links))
            self._check_links()
        if self.judged is not None:
            object.__setattr__(self, "judged", self._checked(self.judged))

    def knows(self, head: int, tail: int) -> bool:
        """Whether the labels tell if `tail` is linked to `head`."""
        if self.judged is None:
            return self.links is not None
        return tail in self.judged.units or (head, tail) in self.judged.pairs

    def knows_unit(self, index: int) -> bool:
        """Whether the labels tell every link from this unit."""
        return self.links is not None if self.judged is None else index in self.judged.units

    def unit_text(self, index: int) -> str:
        unit = self.units[index]
        return self.text[unit.start : unit.end]

    @property
    def head_units(self) -> frozenset[int]:
        """The units with at least one incoming link."""
        return frozenset(link.head for link in self.links or ())

    @property
    def main_unit(self) -> int | None:
        return next((index for index, unit in enumerate(self.units) if unit.main), None)

    @property
    def has_labels(self) -> bool:
        return bool(self.units) and (self.links is not None or any(u.type or u.main for u in self.units))

    def relations(self) -> list[str | None]:
        """Per unit, the type of its link to its parent: `none` for a root, None where unknown."""
        outgoing = {link.tail: link.type for link in self.links or ()}
        return [
            unit.relation or outgoing.get(index, NO_LINK if self.knows_unit(index) else None)
            for index, unit in enumerate(self.units)
        ]

    def paragraphs(self) -> list[int]:
        """Per unit, the line of the text on which its first visible character stands."""
        lines, line, position = [], 0, 0
        for index, unit in enumerate(self.units):
            line += self.text.count("\n", position, unit.start)
            position = unit.start
            first_visible = unit.end - len(self.unit_text(index).lstrip())
            lines.append(line + self.text.count("\n", unit.start, first_visible))
        return lines

    def without_labels(self) -> "Document":
        return replace(self, units=tuple(Unit(unit.start, unit.end) for unit in self.units), links=None)

    def only(self, judged: Judged) -> "Document":
        """The document as it would be, had no more than `judged` been labelled."""
        units = frozenset(filter(self.knows_unit, judged.units))
        asked = {(head, tail) for head, tail in (self.judged or Judged()).pairs if tail in judged.units}
        pairs = frozenset(pair for pair in judged.pairs | asked if self.knows(*pair))
        links = [link for link in self.links or () if link.tail in units or (link.head, link.tail) in pairs]
        return replace(
            self,
            units=tuple(u if i in judged.units else Unit(u.start, u.end) for i, u in enumerate(self.units)),
            links=None if self.links is None else tuple(links),
            judged=None if len(units) == len(self.units) else Judged(units, pairs),
        )

    def _checked(self, judged: Judged) -> Judged | None:
        if self.links is None:
            return None
        for unit in (*judged.units, *(end for pair in judged.pairs for end in pair)):
            if not 0 <= unit < len(self.units):
                raise InputError(
                    f'"judged" names unit {unit}, but there are {len(self.units)} units, counted from 0.\n'
                    "Correct the number or remove it."
                )
        # Whoever drew a link has judged its pair.
        pairs = judged.pairs | {(link.head, link.tail) for link in self.links}
        return Judged(judged.units, frozenset((h, t) for h, t in pairs if t not in judged.units and h != t))

    def _check_units(self) -> None:
        previous = 0
        for index, unit in enumerate(self.units):
            if not 0 <= unit.start <= unit.end <= len(self.text):
                raise InputError(
                    f"unit {index} spans {unit.start} to {unit.end}, but the text runs from 0 to "
                    f"{len(self.text)}.\nCorrect its offsets: they count code points, end exclusive."
                )
            if unit.start < previous:
                raise InputError(
                    f"unit {index} starts before unit {index - 1}.\nList the units in reading order."
                )
            previous = unit.start

    def _check_links(self) -> None:
        seen = set()
        for link in self.links or ():
            for end in (link.head, link.tail):
                if not 0 <= end < len(self.units):
                    raise InputError(
                        f"a link points at unit {end}, but there are {len(self.units)} units, "
                        "counted from 0.\nCorrect the link or remove it."
                    )
            if link.head == link.tail:
                raise InputError(f"unit {link.head} is linked to itself.\nRemove the link.")
            if (link.head, link.tail) in seen:
                raise InputError(
                    f"unit {link.tail} is linked to unit {link.head} twice.\nKeep one of the links."
                )
            seen.add((link.head, link.tail))
