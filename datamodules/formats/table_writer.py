"""Writes CSV: a unit a row, with its links. The last column holds what the others cannot show."""

import csv
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from datamodules.document import Document, Link, Unit
from datamodules.formats import bookkeeping, cells, jsonl
from datamodules.formats.annotations import to_tool_label

logger = logging.getLogger(__name__)

_COLUMNS = (
    "doc_id",
    "annotator",
    "unit",
    "text",
    "type",
    "main",
    "head",
    "relation",
    "type_prob",
    "main_prob",
    "link_prob",
    bookkeeping.KEY,
)
_EXCEL_CELL = 32_767
_SHORT_META = 200


def write(documents: Iterable[Document], stream: TextIO) -> None:
    writer = csv.DictWriter(stream, _COLUMNS, lineterminator="\n")
    writer.writeheader()
    long_cells = 0
    for document in documents:
        for row in _rows(document):
            long_cells += sum(len(cell) > _EXCEL_CELL for cell in row.values())
            writer.writerow({column: cells.guard(cell) for column, cell in row.items()})
    if long_cells:
        logger.warning(
            "note: %d cells hold over %d characters, which Excel cuts off. Do not save the file from Excel.",
            long_cells,
            _EXCEL_CELL,
        )


def _rows(document: Document) -> Iterator[dict[str, str]]:
    identity = {"doc_id": cells.shown(document.id), "annotator": cells.annotator(document.meta)}
    shared = _shared(document)
    # Short meta goes on every row, so that any row can be deleted.
    meta = {"meta": dict(document.meta)} if document.meta else {}
    every_row = len(jsonl.dumps(meta)) <= _SHORT_META
    rows = _unit_rows(document) if document.units else [_text_cells(document.text, {"whole": True})]
    for index, (row, kept) in enumerate(rows):
        kept |= shared | (meta if every_row or not index else {})
        yield identity | row | {bookkeeping.KEY: jsonl.dumps(kept) if kept else ""}


def _shared(document: Document) -> dict[str, Any]:
    kept: dict[str, Any] = {} if document.links is not None else {"links_unknown": True}
    # A spreadsheet rewrites 00195 as 195.
    fragile = cells.number(document.id) is not None and not re.fullmatch(r"[1-9][0-9]{0,10}", document.id)
    if fragile or not document.id or cells.shown(document.id) != document.id:
        kept["id"] = document.id
    return kept


def _unit_rows(document: Document) -> Iterator[tuple[dict[str, str], dict[str, Any]]]:
    links = document.links or ()
    outgoing = defaultdict(list)
    for position, link in enumerate(links):
        outgoing[link.tail].append(position)
    in_order = [link.tail for link in links] == sorted(link.tail for link in links)
    covered = 0
    for index, unit in enumerate(document.units):
        kept: dict[str, Any] = {}
        if unit.start < covered:
            kept["overlap"] = covered - unit.start
        elif (before := document.text[covered : unit.start]) != (" " if index else ""):
            kept["before"] = before
        covered = max(covered, unit.end)
        if index == len(document.units) - 1 and covered < len(document.text):
            kept["after"] = document.text[covered:]
        own = [links[position] for position in outgoing[index]]
        if own and not in_order:
            kept["order"] = outgoing[index]
        if unit.relation:
            kept["relation"] = unit.relation
            kept["relation_for"] = [[str(link.head + 1), link.type] for link in own]
        row, kept = _text_cells(document.unit_text(index), kept)
        yield row | {"unit": str(index + 1)} | _label_cells(unit, own, document.links is not None), kept


def _text_cells(text: str, kept: dict[str, Any]) -> tuple[dict[str, str], dict[str, Any]]:
    core = text.strip()
    lead = len(text) - len(text.lstrip())
    extras = {"lead": text[:lead], "trail": text[lead + len(core) :]}
    if cells.shown(core) != core:
        extras["exact"] = core
    return {"text": cells.shown(core)}, kept | {key: value for key, value in extras.items() if value}


def _label_cells(unit: Unit, links: list[Link], links_known: bool) -> dict[str, str]:
    return {
        "type": _label(unit.type),
        "main": "yes" if unit.main else "",
        "head": _joined(str(link.head + 1) for link in links) or ("0" if links_known else ""),
        "relation": _joined(_label(link.type) for link in links),
        "type_prob": _probability(unit.prob),
        "main_prob": _probability(unit.main_prob),
        "link_prob": _joined(_probability(link.prob) for link in links),
    }


def _joined(values: Iterable[str]) -> str:
    joined = cells.SEPARATOR.join(values)
    return joined if joined.strip(cells.SEPARATOR) else ""


def _label(label: str | None) -> str:
    return "" if label is None else to_tool_label(label, unsafe=r"[\x00-\x1f|,;]")


def _probability(value: float | None) -> str:
    return "" if value is None else str(float(value))
