"""Reads CSV and TSV: finds the delimiter and the header, then a document or a unit a row."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from datamodules.document import Document
from datamodules.errors import InputError
from datamodules.formats import bookkeeping, cells, limits, unit_rows
from datamodules.formats.decoding import lines, open_text
from datamodules.formats.records import PlacedError, Record, excerpt, line_of
from datamodules.formats.sources import Source
from datamodules.formats.unit_rows import Row

_UNIT_TEXT = ("unittext", "sentence", "sentencetext", "proposition")
# Each role's headers, best first, in lower case and without spaces or punctuation.
_ROLES = {
    "text": ("text", *_UNIT_TEXT, "abstract", "body", "content", "review", "comment"),
    "doc_id": ("docid", "documentid", "doc", "document", "id"),
    "annotator": ("annotator",),
    "unit": ("unit", "unitid", "unitnumber", "unitno", "sentenceid", "adupos", "position", "id"),
    "type": ("type", "unittype", "label", "aty"),
    "main": ("main", "mainunit", "ismain"),
    "head": ("head", "parent", "heads", "headunit", "headid", "parentid", "parentpos"),
    "relation": ("relation", "relationtype", "linktype", "relations", "afu"),
    "type_prob": ("typeprob", "prob"),
    "main_prob": ("mainprob",),
    "link_prob": ("linkprob",),
    bookkeeping.KEY: (bookkeeping.KEY,),
}
_TITLE_ROWS = 30
_NO_DELIMITER = "\x1f"  # for a single column, whose commas are text


@dataclass(frozen=True)
class Header:
    names: Sequence[str]
    roles: dict[str, int]
    delimiter: str
    line: int  # its last
    quoted: bool = True

    @property
    def unmistakable(self) -> bool:
        """Whether this makes a table of a file whose name does not."""
        return len(self.roles) > 1 or (
            self.delimiter == "\t" and _plain(self.names[self.roles["text"]]) == "text"
        )


def find_header(head: str, text_column: str | None) -> Header | None:
    """The row near the top that names a text column, and the most other known columns."""
    candidates = []
    for delimiter in ",\t;|":
        reader = csv.reader(io.StringIO(head), delimiter=delimiter, skipinitialspace=True)
        with suppress(csv.Error):
            for row in islice((row for row in reader if "".join(row).strip()), _TITLE_ROWS):
                names = [name.strip() for name in row]
                if "text" in (roles := _roles(names, text_column)):
                    splitter = delimiter if len(names) > 1 else _NO_DELIMITER
                    candidates.append(Header(names, roles, splitter, reader.line_num))
                    if sum(map(bool, names)) > 1:
                        break
    return max(candidates, key=lambda header: (len(header.roles), -header.line), default=None)


def missing_header(source: Source, head: str, text_column: str | None) -> InputError:
    first = head.lstrip().partition("\n")[0]
    return PlacedError(
        line_of(source.label, 1),
        f"there is no column named {text_column or 'text'!r}; the file starts with {excerpt(first)}.\n"
        "Add a header row, or name the column that holds the text with --text_column.",
    )


def records(source: Source, header: Header, left_out: Counter[str]) -> Iterator[Record]:
    # A first pass counts each document's rows, so that they may stand anywhere and still stream.
    try:
        sizes = _sizes(source, header)
    except _QuotingError:
        if header.delimiter not in ("\t", _NO_DELIMITER):
            raise
        header = replace(header, quoted=False)  # many TSV files take a quotation mark as text
        sizes = _sizes(source, header)
    roles, repeats = header.roles, "doc_id" in header.roles and max(sizes.values(), default=0) > 1
    of_units = {"unit", "type", "main"} & roles.keys() or _plain(header.names[roles["text"]]) in _UNIT_TEXT
    if not ({"head", "relation", bookkeeping.KEY} & roles.keys() or (repeats and of_units)):
        for count, row in enumerate(_rows(source, header), 1):
            yield Record(row.place, partial(_document, row, header, f"{source.stem}-{count}", left_out))
        return
    if (
        not repeats
        and "unit" not in roles
        and _plain(header.names[roles.get("doc_id", roles["text"])]) == "id"
    ):
        # The ids are those of the units of one document.
        header = replace(header, roles={role.replace("doc_id", "unit"): at for role, at in roles.items()})
        sizes = _sizes(source, header)
    pending: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for key, row in _keyed_rows(source, header):
        if sizes[hash(key)] <= limits.UNITS or not pending[key]:
            pending[key].append(row)
        if len(pending[key]) == sizes[hash(key)]:
            rows = pending.pop(key)
            yield Record(rows[0].place, partial(unit_rows.to_documents, key[0], rows, left_out))
    for key, rows in pending.items():
        yield Record(rows[0].place, partial(_too_long, sizes[hash(key)]))


class _QuotingError(PlacedError):
    pass


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold()) or name


def _roles(names: Sequence[str], text_column: str | None) -> dict[str, int]:
    # A label that ends in a colon, such as "Comment:", belongs to a title block.
    free = {_plain(name): at for at, name in reversed(list(enumerate(names))) if not name.endswith(":")}
    wanted = _ROLES | ({"text": (_plain(text_column),)} if text_column else {})
    roles = {}
    for role, headers in wanted.items():
        if found := next((header for header in headers if header in free), None):
            roles[role] = free.pop(found)
    return roles


def _rows(source: Source, header: Header) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD))
    with open_text(source) as stream:
        body = islice(lines(stream, source.label), header.line, None)
        quote = '"' if header.quoted else None
        reader = csv.reader(
            body, delimiter=header.delimiter, quotechar=quote, skipinitialspace=True, strict=True
        )
        place = line_of(source.label, header.line + 1)
        try:
            for raw in reader:
                values = [cells.unguard(cell.strip()) for cell in raw]
                if any(values) and (len(values) == 1 or values != header.names):
                    named = {
                        role: values[at] if at < len(values) else "" for role, at in header.roles.items()
                    }
                    yield Row(place, named, values, _fault(values, header))
                place = line_of(source.label, header.line + reader.line_num + 1)
        except csv.Error:
            raise _QuotingError(
                place,
                "a quoted cell is not closed, or goes on after its closing quotation mark.\n"
                'Put the whole cell in quotation marks, and write each one inside it twice ("").',
            ) from None


def _fault(values: Sequence[str], header: Header) -> str | None:
    if any(values[len(header.names) :]) or len(values) <= header.roles["text"]:
        return (
            f"the header has {len(header.names)} cells, but this row has {len(values)}.\n"
            f"Give it one for each column, with quotation marks around text that holds {header.delimiter!r}."
        )
    return None


def _keyed_rows(source: Source, header: Header) -> Iterator[tuple[tuple[str, str], Row]]:
    key = (source.stem, "")
    for row in _rows(source, header):
        doc_id, annotator = unit_rows.doc_id(row), row.named.get("annotator", "")
        # A blank id continues the document above, as merged cells do.
        key = (key[0], annotator or key[1]) if doc_id is None else (doc_id, annotator)
        yield key, row


def _sizes(source: Source, header: Header) -> Counter[int]:
    return Counter(hash(key) for key, row in _keyed_rows(source, header))


def _too_long(units: int) -> list[Document]:
    limits.check_size(units=units)
    raise InputError("the file changed while it was being read.\nRun the command again.")


def _document(row: Row, header: Header, default_id: str, left_out: Counter[str]) -> list[Document]:
    if row.fault:
        raise InputError(row.fault)
    if not row.named["text"]:
        left_out["rows without text"] += 1
        return []
    used = (header.roles["text"], header.roles.get("doc_id"))
    columns = enumerate(zip(header.names, row.values, strict=False))
    meta = {name.lower(): cell for at, (name, cell) in columns if name and cell and at not in used}
    return [Document(row.named.get("doc_id") or default_id, row.named["text"], meta=meta)]
