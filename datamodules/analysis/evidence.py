"""Evidence lookup, as in section 3.2 of Accuosto, Neves & Saggion (2021)."""

from collections import defaultdict
from dataclasses import dataclass

from datamodules.document import Document
from datamodules.errors import InputError

EVIDENCE_LINKS = ("support", "attack")
REQUIRED_LINK = "info-required"


@dataclass(frozen=True, slots=True)
class Evidence:
    """A unit that supports or attacks another, with the units needed to understand it."""

    unit: int
    type: str  # of the link
    prob: float | None
    required: tuple[int, ...]  # everything below `unit` along info-required links, in reading order


def find_evidence(document: Document, unit: int | None = None) -> list[Evidence]:
    """The evidence for and against a unit, by default the main one, in reading order."""
    target = _target(document, unit)
    needs: dict[int, list[int]] = defaultdict(list)
    for link in document.links or ():
        if link.type == REQUIRED_LINK:
            needs[link.head].append(link.tail)
    found = [
        Evidence(link.tail, link.type, link.prob, _chain(needs, link.tail, target))
        for link in document.links or ()
        if link.head == target and link.type in EVIDENCE_LINKS
    ]
    return sorted(found, key=lambda evidence: evidence.unit)


def _target(document: Document, unit: int | None) -> int:
    if unit is None:
        if document.main_unit is None:
            raise InputError(f"document {document.id!r} has no main unit.\nName a unit by its number.")
        return document.main_unit
    if not 0 <= unit < len(document.units):
        raise InputError(
            f"document {document.id!r} has no unit {unit}.\n"
            f"Choose one of its {len(document.units)} units, which are counted from 0."
        )
    return unit


def _chain(needs: dict[int, list[int]], start: int, target: int) -> tuple[int, ...]:
    # A cycle may lead back to the target, which is no part of its own evidence.
    seen, waiting = {start, target}, [start]
    while waiting:
        fresh = [tail for tail in needs.get(waiting.pop(), ()) if tail not in seen]
        seen.update(fresh)
        waiting += fresh
    return tuple(sorted(seen - {start, target}))
