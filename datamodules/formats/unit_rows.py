"""A document from the rows of its units. The cells rule; the bookkeeping only fills in around them."""

import io
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from datamodules.document import NO_LINK, Document, Link, Unit
from datamodules.errors import InputError
from datamodules.formats import bookkeeping, cells, json_stream
from datamodules.formats.annotations import LinkSet, from_tool_label
from datamodules.formats.records import PlacedError, excerpt, fold, located
from datamodules.formats.values import optional

_NO_HEAD = cells.BLANKS | {"0", "-1", "root"}
_NO_RELATION = cells.BLANKS | {"root"}


@dataclass
class Row:
    place: str
    named: dict[str, str]  # the cells by role
    values: Sequence[str]
    fault: str | None

    def cell(self, role: str) -> str:
        return self.named.get(role, "")

    @cached_property
    def _kept(self) -> dict[str, Any]:
        cell = self.cell(bookkeeping.KEY)
        return json_stream.load_object(cell) if cell else {}

    def kept(self, key: str, kind: type) -> Any:
        try:
            return optional(self._kept, key, kind)
        except InputError:
            raise PlacedError(
                self.place, f"the {bookkeeping.KEY} cell is damaged.\nEmpty it; the labels are kept."
            ) from None


def doc_id(row: Row) -> str | None:
    cell = row.cell("doc_id")
    if '"id"' in row.cell(bookkeeping.KEY):
        with suppress(InputError):  # reported when the document is read
            exact = row.kept("id", str)
            number = cells.number(cell)
            if exact is not None and (
                cells.shown(exact) == cell or (number is not None and number == cells.number(exact))
            ):
                return exact
    return cell or None


def to_documents(document_id: str, rows: list[Row], left_out: Counter[str]) -> list[Document]:
    for row in rows:
        if row.fault:
            raise PlacedError(row.place, row.fault)
        if not row.cell("text") and bookkeeping.KEY not in row.named:
            raise PlacedError(row.place, "the unit has no text.\nFill it in, or remove the row.")
    if all(cells.number(row.cell("unit")) is not None for row in rows):
        rows = sorted(rows, key=lambda row: cells.number(row.cell("unit")) or 0)
    text, spans = _layout(rows)
    unknown = "head" not in rows[0].named or any(row.kept("links_unknown", bool) for row in rows)
    unknown = unknown and not any(row.cell("head") for row in rows)
    if (
        len(rows) == 1
        and rows[0].kept("whole", bool)
        and not any(map(rows[0].cell, ("unit", "type", "main")))
    ):
        return [Document(document_id, text, (), None if unknown else (), _meta(rows))]

    indices = _unit_names(rows)
    units, links = [], LinkSet(left_out)
    order: dict[Link, int] = {}
    for index, (row, span) in enumerate(zip(rows, spans, strict=True)):
        with located(row.place):
            own = list(_links(row, index, indices))
            units.append(replace(_unit(row, span), relation=_relation(row, own, unknown)))
            for name, link in own:
                links.add(link, f"the link to {name}")
            positions = [at for at in row.kept("order", list) or () if isinstance(at, int)]
            order.update(zip((link for _, link in own), positions, strict=False))
    ordered = tuple(sorted(links, key=lambda link: order.get(link, math.inf)))
    return [Document(document_id, text, tuple(units), None if unknown else ordered, _meta(rows))]


def _meta(rows: Sequence[Row]) -> dict[str, Any]:
    meta = dict(next(filter(None, (row.kept("meta", dict) for row in rows)), {}))
    annotator = next(filter(None, (row.cell("annotator") for row in rows)), "")
    if "annotator" in rows[0].named and annotator != cells.annotator(meta):
        meta = {key: value for key, value in meta.items() if key != "annotator"}
        return meta | ({"annotator": annotator} if annotator else {})
    return meta


def _layout(rows: Sequence[Row]) -> tuple[str, list[tuple[int, int]]]:
    text = io.StringIO(newline="")
    spans: list[tuple[int, int]] = []
    for row in rows:
        exact = row.kept("exact", str)
        core = exact if exact and cells.shown(exact) == row.cell("text") else row.cell("text")
        unit = (row.kept("lead", str) or "") + core + (row.kept("trail", str) or "")
        length = text.seek(0, io.SEEK_END)
        start, shared = length - (row.kept("overlap", int) or 0), None
        if spans and spans[-1][0] <= start < length:
            text.seek(start)
            shared = text.read(len(unit))
            text.seek(0, io.SEEK_END)
        if shared is not None and unit.startswith(shared):
            text.write(unit[len(shared) :])
        else:  # also where an edit has parted two overlapping units
            before = row.kept("before", str)
            start = length + text.write(before if before is not None else " " if spans else "")
            text.write(unit)
        spans.append((start, start + len(unit)))
    text.writelines(row.kept("after", str) or "" for row in rows)
    return text.getvalue(), spans


def _unit_names(rows: Sequence[Row]) -> dict[str, int]:
    if not any(row.cell("unit") for row in rows):
        return {str(index + 1): index for index in range(len(rows))}
    indices: dict[str, int] = {}
    for index, row in enumerate(rows):
        name = cells.unit_name(row.cell("unit"))
        if name and indices.setdefault(name, index) != index:
            raise PlacedError(
                row.place, f"the document has two units numbered {name}.\nGive each its own number."
            )
    return indices


def _unit(row: Row, span: tuple[int, int]) -> Unit:
    return Unit(
        *span,
        from_tool_label(row.cell("type")),
        cells.flag(row.cell("main"), "main"),
        cells.probability(row.cell("type_prob"), "type_prob"),
        cells.probability(row.cell("main_prob"), "main_prob"),
    )


def _links(row: Row, tail: int, indices: Mapping[str, int]) -> Iterator[tuple[str, Link]]:
    """The row's links, each with the name of its head."""
    whole = cells.unit_name(row.cell("head"))
    if whole in _NO_HEAD and whole not in indices:
        relation = row.cell("relation")
        # Unless argweave wrote the table, this is more likely a count from 0 than a removed link.
        if whole == "0" and relation.casefold() not in _NO_RELATION and bookkeeping.KEY not in row.named:
            raise InputError(
                f"head 0 means no link, but the relation is {excerpt(relation)}.\n"
                "Count the units from 1, or number them in a column named unit."
            )
        return
    names = (
        [whole] if whole in indices else [cells.unit_name(part) for part in re.findall(r"[^|;,\s]+", whole)]
    )
    kinds = _per_link(row, "relation", "[|;,]", len(names))
    probabilities = _per_link(row, "link_prob", "[|;]", len(names))
    for name, kind, probability in zip(names, kinds, probabilities, strict=True):
        if name not in indices:
            raise InputError(
                f"the head is {excerpt(name)}, but the document has no such unit.\n"
                "Give the number of one of its units, or 0 for none."
            )
        yield (
            name,
            Link(indices[name], tail, from_tool_label(kind), cells.probability(probability, "link_prob")),
        )


def _per_link(row: Row, role: str, separators: str, count: int) -> list[str]:
    values = [value.strip() for value in re.split(separators, row.cell(role))]
    if len(values) == count:
        return values
    if role == "link_prob":  # links were added or removed, so there is no telling which is whose
        return [""] * count
    if len(values) == 1:
        return values * count
    raise InputError(
        f"there are {count} heads and {len(values)} relations.\nGive one relation, or one for each head."
    )


def _relation(row: Row, links: Sequence[tuple[str, Link]], links_unknown: bool) -> str | None:
    if links_unknown and row.cell("relation"):
        relation = from_tool_label(row.cell("relation"))
        return NO_LINK if relation in _NO_RELATION else relation
    unchanged = row.kept("relation_for", list) == [[name, link.type] for name, link in links]
    return fold(row.kept("relation", str)) if unchanged else None
