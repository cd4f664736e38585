"""An annotation scheme: its labels and its structural rules."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from datamodules.document import Document

# tree: one root, and every other unit has one parent.
# forest: at most one outgoing link per unit, and no cycle.
# graph: any links.
Structure = Literal["tree", "forest", "graph"]


@dataclass(frozen=True)
class Scheme:
    name: str
    unit_types: tuple[str, ...] = ()
    link_types: tuple[str, ...] = ()
    structure: Structure = "graph"
    main_unit: bool = False  # exactly one per document
    within_paragraph: bool = False
    forbidden: tuple[tuple[str, str], ...] = ()  # (head type, tail type) pairs that no link may join
    coarse_types: Mapping[str, str] = field(default_factory=dict)

    def link_rule(self, document: Document) -> Callable[[int, int], str | None]:
        """A function of (head, tail) that gives the rule which that link would break, or None.

        Checking and decoding both ask here, so they cannot disagree.
        """
        paragraphs = document.paragraphs() if self.within_paragraph else None

        def broken(head: int, tail: int) -> str | None:
            if paragraphs and paragraphs[head] != paragraphs[tail]:
                return "a link may not leave its paragraph"
            types = (document.units[head].type, document.units[tail].type)
            if types in self.forbidden:
                return f"a unit of type {types[0]} may not be the head of one of type {types[1]}"
            return None

        return broken

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Scheme":
        tuples = {
            "unit_types": tuple(values.get("unit_types", ())),
            "link_types": tuple(values.get("link_types", ())),
            "forbidden": tuple(tuple(pair) for pair in values.get("forbidden", ())),
        }
        return cls(**{**values, **tuples})
