"""What annotation tools have in common: named units in any order, links between them, and label sets."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from datamodules.document import Document, Link, Unit
from datamodules.errors import InputError
from datamodules.formats.records import fold

# Tools insist on a label, so this one stands for none.
UNLABELLED = "unlabelled"
_ESCAPE = re.compile(r"_x(0[0-9a-f]{5}|[0-9a-ce-f][0-9a-f]{3}|d[0-7][0-9a-f]{2}|10[0-9a-f]{4})_")


def to_tool_label(label: str | None, unsafe: str = r"[\x00-\x1f]") -> str:
    """The label, with each character that matches `unsafe` spelled like `_x0020_`."""
    if label is None:
        return UNLABELLED
    pattern = rf"{unsafe}|_(?=x[0-9a-f]{{4}})|^u(?={UNLABELLED[1:]}$)"
    return re.sub(pattern, lambda match: f"_x{ord(match[0]):0{4 if match[0] <= chr(0xFFFF) else 6}x}_", label)


def from_tool_label(name: str | None) -> str | None:
    label = fold(name)
    if label is None or label == UNLABELLED:
        return None
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), label)


class LinkSet:
    """Collects links. An exact repeat is dropped and counted; a contradiction is an error."""

    def __init__(self, left_out: Counter[str]) -> None:
        self._links: dict[tuple[int, int], tuple[Link, str]] = {}
        self._left_out = left_out

    def __iter__(self) -> Iterator[Link]:
        return (link for link, _ in self._links.values())

    def add(self, link: Link, name: str) -> None:
        if link.head == link.tail:
            raise InputError(f"{name} links a unit to itself.\nRemove the link.")
        earlier, earlier_name = self._links.setdefault((link.head, link.tail), (link, name))
        if earlier.type != link.type:
            raise InputError(
                f"{name} joins the same units as {earlier_name}, with another type.\nKeep one of the links."
            )
        if earlier is not link:
            self._left_out["repeated links"] += 1


def assemble(doc_id: str, text: str, units: Sequence[Unit], links: Sequence[Link]) -> Document:
    """A document from a tool that keeps its units in any order."""
    order = sorted(range(len(units)), key=lambda index: units[index].start)
    rank = {index: position for position, index in enumerate(order)}
    moved = tuple(replace(link, head=rank[link.head], tail=rank[link.tail]) for link in links)
    return Document(doc_id, text, tuple(units[index] for index in order), moved if units else None)
