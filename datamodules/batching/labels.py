"""A document's labels as class indices. What nobody has labelled is UNKNOWN, and enters no loss."""

from collections.abc import Iterable

from datamodules.document import NO_LINK
from datamodules.layouts.example import Example
from datamodules.scheme import Scheme

UNKNOWN = -100
# The classes of a (head, tail) pair's direction.
UNLINKED, TAIL_TO_HEAD, HEAD_TO_TAIL = 0, 1, 2


def unit_labels(example: Example, scheme: Scheme) -> list[tuple[int, int, int, int]]:
    """Per unit: its type, whether it is the main unit, its relation type, and whether it is a root."""
    if not example.units:
        return []
    document = example.document
    types, relation_types = _index(scheme.unit_types), _index((NO_LINK, *scheme.link_types))
    relations = document.relations()
    has_main = document.main_unit is not None
    judged = document.judged.units if document.judged else ()
    tails = {link.tail for link in document.links or ()}
    return [
        (
            types.get(document.units[unit].type, UNKNOWN),
            int(document.units[unit].main) if has_main or unit in judged else UNKNOWN,
            relation_types.get(relations[unit], UNKNOWN),
            0 if unit in tails else 1 if document.knows_unit(unit) else UNKNOWN,
        )
        for unit, _ in example.units
    ]


def pair_labels(example: Example, scheme: Scheme) -> list[tuple[int, int]]:
    """Per pair: the type of the link from tail to head (0 for none), and the pair's direction."""
    document = example.document
    if document.links is None:
        return [(UNKNOWN, UNKNOWN)] * len(example.pairs)
    types = _index((NO_LINK, *scheme.link_types))
    labels = {(link.tail, link.head): (0, HEAD_TO_TAIL) for link in document.links}
    for link in document.links:
        labels[link.head, link.tail] = (types.get(link.type, UNKNOWN), TAIL_TO_HEAD)
    rows = [labels.get((head, tail), (0, UNLINKED)) for head, tail, _, _ in example.pairs]
    if document.judged is None:
        return rows
    for row, (head, tail, _, _) in enumerate(example.pairs):
        link_type, direction = rows[row]
        if direction == UNLINKED and not (document.knows(head, tail) and document.knows(tail, head)):
            direction = UNKNOWN
        rows[row] = (link_type if document.knows(head, tail) else UNKNOWN, direction)
    return rows


def _index(labels: Iterable[str]) -> dict[str | None, int]:
    return {label: index for index, label in enumerate(labels)}
