"""Checks a document's labels against a scheme, in time linear in its size."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from datamodules.document import NO_LINK, Document
from datamodules.scheme import Scheme

LISTED_UNITS = 10  # a sentence names this many; `Problem.units` has them all

Fault = tuple[str, Sequence[int], str]  # rule, units, message


@dataclass(frozen=True, slots=True)
class Problem:
    document: str
    annotator: str | None
    rule: str  # unit_type, link_type, link_rule, outgoing_links, cycle, roots or main_unit
    units: tuple[int, ...]
    message: str

    def __str__(self) -> str:
        author = "" if self.annotator is None else f" by {self.annotator}"
        return f"In document {self.document!r}{author}, {self.message}."


def problems(document: Document, scheme: Scheme) -> list[Problem]:
    """Every way in which the document breaks the scheme. What is unlabelled breaks nothing."""
    checks = (_unknown_labels, _forbidden_links, _outgoing_links, _cycles, _roots, _main_units)
    return [
        Problem(document.id, document.meta.get("annotator"), rule, tuple(units), message)
        for check in checks
        for rule, units, message in check(document, scheme)
    ]


def _unknown_labels(document: Document, scheme: Scheme) -> Iterator[Fault]:
    unit_types = [(index, unit.type) for index, unit in enumerate(document.units)]
    link_types = [(link.tail, link.type) for link in document.links or ()]
    link_types += [(i, unit.relation) for i, unit in enumerate(document.units) if unit.relation != NO_LINK]
    for label, units in _outside(unit_types, scheme.unit_types):
        yield "unit_type", units, f"the type {label!r} of {_named(units)} is not in scheme {scheme.name}"
    for label, units in _outside(link_types, scheme.link_types):
        yield (
            "link_type",
            units,
            f"the link type {label!r} from {_named(units)} is not in scheme {scheme.name}",
        )


def _outside(labels: Iterable[tuple[int, str | None]], known: Sequence[str]) -> list[tuple[str, list[int]]]:
    """Each unknown label with its units. A scheme that lists no labels allows any."""
    units = defaultdict(set)
    for index, label in labels:
        if known and label is not None and label not in known:
            units[label].add(index)
    return [(label, sorted(found)) for label, found in units.items()]


def _forbidden_links(document: Document, scheme: Scheme) -> Iterator[Fault]:
    broken = scheme.link_rule(document)
    for link in document.links or ():
        if rule := broken(link.head, link.tail):
            yield (
                "link_rule",
                (link.tail, link.head),
                f"unit {link.tail} links to unit {link.head}, but {rule}",
            )


def _outgoing_links(document: Document, scheme: Scheme) -> Iterator[Fault]:
    if scheme.structure == "graph":
        return
    heads = defaultdict(list)
    for link in document.links or ():
        heads[link.tail].append(link.head)
    for tail, found in heads.items():
        if len(found) > 1:
            found.sort()
            message = f"unit {tail} links to {_named(found)}, but a unit may have only one outgoing link"
            yield "outgoing_links", (tail, *found), message


def _cycles(document: Document, scheme: Scheme) -> Iterator[Fault]:
    if scheme.structure == "graph" or not document.links:
        return
    import networkx as nx

    graph = nx.DiGraph((link.tail, link.head) for link in document.links)
    # Cycles that share a unit are reported as one: there can be exponentially many.
    for units in sorted(sorted(part) for part in nx.strongly_connected_components(graph) if len(part) > 1):
        yield "cycle", units, f"the links between {_named(units)} form a cycle"


def _roots(document: Document, scheme: Scheme) -> Iterator[Fault]:
    if scheme.structure != "tree" or document.links is None:
        return
    tails = {link.tail for link in document.links}
    roots = [
        index for index in range(len(document.units)) if index not in tails and document.knows_unit(index)
    ]
    # No root at all means a cycle, which is reported as such.
    if len(roots) > 1:
        yield "roots", roots, f"{_named(roots)} have no outgoing link, but a tree has only one root"


def _main_units(document: Document, scheme: Scheme) -> Iterator[Fault]:
    if not scheme.main_unit:
        return
    marked = [index for index, unit in enumerate(document.units) if unit.main]
    if len(marked) > 1:
        yield "main_unit", marked, f"{_named(marked)} are marked as main, but only one may be"
    # `main` has no value for "unknown", so the links tell whether the structure has been labelled.
    elif not marked and document.units and all(map(document.knows_unit, range(len(document.units)))):
        yield "main_unit", (), "no unit is marked as main, but one must be"


def _named(units: Sequence[int]) -> str:
    if len(units) == 1:
        return f"unit {units[0]}"
    names = [str(index) for index in units[:LISTED_UNITS]]
    if len(units) > LISTED_UNITS:
        names.append(f"{len(units) - LISTED_UNITS} more")
    return f"units {', '.join(names[:-1])} and {names[-1]}"
