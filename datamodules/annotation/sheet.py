"""A batch as a spreadsheet: a row for each unit, with the suggestion beside empty cells for the answer."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from datamodules.annotation.items import Answer, Earlier, FindPassage, Passage, Reply
from datamodules.annotation.regions import settled_context
from datamodules.errors import InputError
from datamodules.formats import cells, limits
from datamodules.formats.decoding import lines, open_text
from datamodules.formats.records import PlacedError, excerpt, fold, line_of, located
from datamodules.formats.sources import Source
from datamodules.formats.table import find_header
from datamodules.scheme import Scheme

LABELS = ("type", "head", "relation", "main")
NO_HEAD = ("0", "none", "no link")
UNSAID = cells.BLANKS - {"none"}  # "n/a" is a skip, never "no link"
_HEAD = 2**16


def write(passages: Sequence[Passage], scheme: Scheme, earlier: Earlier, out: Path) -> None:
    unused = {"type": not scheme.unit_types, "main": not scheme.main_unit}
    labels = [label for label in LABELS if not unused.get(label)]
    suggests = any(answer != Answer() for passage in passages for answer in passage.asked.values())
    offer = [*(f"suggested_{label}" for label in labels), "accept"] if suggests else []
    columns = ["passage", "doc_id", "unit", "text", "ask", *offer, *labels, "earlier"]
    with out.open("w", encoding="utf-8-sig", newline="") as stream:  # Excel needs the mark
        writer = csv.writer(stream, quoting=csv.QUOTE_ALL)  # so that no other delimiter can split a cell
        writer.writerow(columns)
        for passage in passages:
            settled = settled_context(passage, earlier)
            for unit in passage.units:
                row = {"passage": passage.name, "doc_id": passage.document.id, "unit": str(unit + 1)}
                row |= {"text": passage.document.unit_text(unit), "earlier": settled.get(unit, "")}
                if unit in passage.asked:
                    row |= {"ask": "yes", **_suggested(passage.asked[unit])}
                writer.writerow(cells.guard(cells.shown(row.get(column, ""))) for column in columns)


def _suggested(answer: Answer) -> dict[str, str]:
    heads = cells.SEPARATOR.join(str(head + 1) for head, _ in answer.links or ())
    return {
        "suggested_type": answer.type or "",
        "suggested_head": "0" if answer.links == () else heads,
        "suggested_relation": cells.SEPARATOR.join(kind or "" for _, kind in answer.links or ()),
        "suggested_main": "yes" if answer.main else "",
    }


def read(source: Source, find: FindPassage) -> Iterator[Reply]:
    for place, row in _rows(source):
        with located(place):
            own = {label: _said(row.get(label, "")) for label in LABELS}
            accepted = cells.flag(row.get("accept", ""), "accept")
            # A sheet of check boxes has FALSE in every row.
            if accepted or own["type"] or own["head"] or own["relation"] or cells.flag(own["main"], "main"):
                # From the file, not from the store: what counts is what the person saw.
                offered = {label: _said(row.get(f"suggested{label}", "")) * accepted for label in LABELS}
                passage = find(row["passage"])
                unit, answer = _unit(row["unit"], "unit", passage), _answer(own, offered, passage)
                if unit in passage.asked or answer != Answer():  # accept may be filled down over the context
                    yield Reply(place, passage, unit, answer)


def _said(cell: str) -> str:
    return "" if cell.casefold() in UNSAID else cell.casefold()


def _is_none(cell: str) -> bool:
    return cell in NO_HEAD or cells.number(cell) == 0


def _answer(own: Mapping[str, str], offered: Mapping[str, str], passage: Passage) -> Answer:
    given = {label: own[label] or offered[label] for label in LABELS}
    kind, main = fold(given["type"]), cells.flag(given["main"], "main")
    # What the person wrote wins over what they accepted.
    link = own if _is_none(own["head"]) or _is_none(own["relation"]) else given
    no_head, no_relation = _is_none(link["head"]), _is_none(link["relation"])
    if no_head or no_relation:
        if (link["head"] and not no_head) or (link["relation"] and not no_relation):
            raise InputError(
                f"head is {excerpt(link['head'])}, but relation is {excerpt(link['relation'])}.\n"
                "For no link, write 0 as the head and leave the relation empty. For a link, give both."
            )
        return Answer(kind, main, ())
    if not link["head"]:
        return Answer(kind, main)
    heads = [_unit(cell, "head", passage) for cell in link["head"].split(cells.SEPARATOR)]
    kinds = list(map(fold, link["relation"].split(cells.SEPARATOR)))
    if len(kinds) not in (1, len(heads)):
        raise InputError(
            f"there are {len(kinds)} relations for {len(heads)} heads.\nGive one, or one for each head."
        )
    return Answer(kind, main, tuple(zip(heads, kinds * (len(heads) // len(kinds)), strict=True)))


def _unit(cell: str, column: str, passage: Passage) -> int:
    number = cells.number(cell.strip())
    if not (number and number.is_integer() and int(number) - 1 in passage.units):
        several = f", several as 2{cells.SEPARATOR}5, or 0 for no link" if column == "head" else ""
        raise InputError(
            f"{column} is {excerpt(cell)}.\nWrite the number of a unit of this passage, from "
            f"{passage.units[0] + 1} to {passage.units[-1] + 1}{several}."
        )
    return int(number) - 1


def _rows(source: Source) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place, and its cells by their header, in lower case and without punctuation."""
    with open_text(source) as stream:
        header = find_header(stream.read(_HEAD), "passage")
    names = [re.sub(r"[\W_]", "", name.casefold()) for name in header.names] if header else []
    for name in ("passage", "unit", "head", "relation", "type", "main", "accept"):
        if names.count(name) > 1 or (name in ("passage", "unit", "head") and name not in names):
            raise PlacedError(
                line_of(source.label, header.line if header else 1),
                f"there must be one column named {name}, and there are {names.count(name)}.\n"
                "Give a sheet from `annotate export`, with its header row as it was.",
            )
    assert header is not None
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD))
    with open_text(source) as stream:
        body = islice(lines(stream, source.label), header.line, None)
        reader = csv.reader(body, delimiter=header.delimiter, skipinitialspace=True, strict=True)
        place = line_of(source.label, header.line + 1)
        try:
            for raw in reader:
                values = [cells.unguard(cell.strip()) for cell in raw]
                if any(values[len(names) :]):
                    raise csv.Error("it has more cells than the header")
                if values != header.names:
                    yield place, dict.fromkeys(names, "") | dict(zip(names, values, strict=False))
                place = line_of(source.label, header.line + reader.line_num + 1)
        except csv.Error as error:
            raise PlacedError(
                place, f"this row cannot be read: {error}.\nSave the sheet as CSV from a spreadsheet program."
            ) from None
