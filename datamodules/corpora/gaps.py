"""The text between annotated units. Hua & Wang make units of it, which the model must learn to pass over."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from datamodules.document import Document, Unit

NON_ARGUMENT = "non_argument"


def gaps(document: Document) -> Iterator[tuple[int, int]]:
    """The spans, none empty, that no unit covers."""
    covered = 0
    for unit in document.units:
        if unit.start > covered:
            yield covered, unit.start
        covered = max(covered, unit.end)
    if covered < len(document.text):
        yield covered, len(document.text)


def with_non_arguments(document: Document, spans: Iterable[tuple[int, int]]) -> Document:
    """Add an unlinked unit for each span. Links keep joining the units that they joined."""
    units = [*document.units, *(Unit(start, end, NON_ARGUMENT) for start, end in spans)]
    order = sorted(range(len(units)), key=lambda old: units[old].start)
    new = {old: index for index, old in enumerate(order)}
    links = (replace(link, head=new[link.head], tail=new[link.tail]) for link in document.links or ())
    return replace(document, units=tuple(units[old] for old in order), links=tuple(links))
