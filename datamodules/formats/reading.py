"""Finds the files, tells their formats, and yields their documents."""

import io
import logging
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from datamodules.document import Document
from datamodules.errors import InputError
from datamodules.formats import aif, brat, json_stream, jsonl, label_studio, limits, table
from datamodules.formats.decoding import open_text
from datamodules.formats.records import PlacedError, Record, line_of, located
from datamodules.formats.sources import Source, expand, spool, walk

logger = logging.getLogger(__name__)

_JSON = (".json", ".jsonl", ".ndjson")
_TABLES = (".csv", ".tsv", ".tab")
_TEXT = (".txt", ".text")
_BRAT = (".ann", ".txt", brat.SIDECAR)
_COMPANIONS = (".conf", brat.SIDECAR)
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\]\s*$')
_HEAD = 2**16


def read_documents(
    inputs: Sequence[str | Path], *, skip_bad: bool = False, text_column: str | None = None
) -> Iterator[Document]:
    """Streams the documents in files, folders, zip archives and standard input (`-`).

    With `skip_bad`, a bad document is logged and left out, unless nothing else can be read.
    """
    reading = _Reading(skip_bad, text_column)
    paths = [Path(path) for path in inputs]
    for path in paths:
        if str(path) != "-" and not path.exists():
            raise PlacedError(str(path), "there is no such file or folder.\nCheck the path.")
    annotated = {path.with_suffix("") for path in paths if path.suffix.lower() == ".ann"}
    for path in paths:
        # `folder/*` names each of brat's files.
        if not (path.suffix.lower() == ".txt" and path.with_suffix("") in annotated):
            yield from reading.documents(path)
    reading.finish(paths)


class _Reading:
    def __init__(self, skip_bad: bool, text_column: str | None) -> None:
        self.skip_bad, self.text_column = skip_bad, text_column
        self.left_out: Counter[str] = Counter()
        self.seen: set[int] = set()  # hashes, so that long ids cost no memory
        self.skipped = self.unreviewed = 0

    def documents(self, path: Path) -> Iterator[Document]:
        for _, group in groupby(self._sources(path), key=lambda source: source.stem):
            sources = list(group)
            files = {source.suffix: source for source in sources}
            if ".ann" in files:
                sources = [source for source in sources if source.suffix not in _BRAT]
                yield from self._parse([Record(files[".ann"].label, partial(self._brat, files))])
            for source in sources:
                named = source.label in (str(path), "standard input")
                if source.suffix in _COMPANIONS:
                    continue
                if named or source.suffix in _JSON + _TABLES + _TEXT:
                    yield from self._parse(self._records(source))
                else:
                    self.left_out[f"files ending in {source.suffix or 'no suffix'}"] += 1

    def finish(self, paths: Sequence[Path]) -> None:
        if self.left_out:
            counts = ", ".join(f"{reason} ({count:,})" for reason, count in self.left_out.items())
            logger.info("note: left out on reading: %s.", counts)
        if self.unreviewed:
            logger.warning(
                "note: %d tasks have no annotation, so their predictions were read.", self.unreviewed
            )
        if paths and not self.seen:
            fix = (
                "Correct the faults listed above." if self.skipped else "Give text, brat, JSON or CSV files."
            )
            raise PlacedError(", ".join(map(str, paths[:3])), f"no documents were found.\n{fix}")
        if self.skipped:
            logger.warning("Read %d and skipped %d, listed above.", len(self.seen), self.skipped)

    def _sources(self, path: Path) -> Iterable[Source]:
        if str(path) == "-":
            stream = getattr(sys.stdin, "buffer", None) or io.BytesIO(sys.stdin.read().encode())
            return expand(spool(stream, "stdin", "standard input"), self._reject)
        if path.suffix.lower() == ".ann" and path.is_file():
            beside = (path.with_suffix(suffix) for suffix in (".TXT", ".Txt", ".txt", brat.SIDECAR))
            return [source for file in (path, *beside) if file.is_file() for source in walk(file)]
        return walk(path, self._reject)

    def _reject(self, error: InputError) -> None:
        if not self.skip_bad:
            raise error
        self.skipped += 1
        logger.warning("skipped %s", str(error).partition("\n")[0])

    def _parse(self, records: Iterable[Record]) -> Iterator[Document]:
        try:
            for record in records:
                try:
                    with located(record.place):
                        documents = record.parse()
                        for document in documents:
                            self._admit(document)
                except InputError as error:
                    self._reject(error)
                else:
                    yield from documents
        except InputError as error:
            self._reject(error)
        except OSError as error:
            problem = f"{error.strerror}.\nCheck the permissions."
            self._reject(PlacedError(str(error.filename), problem))

    def _admit(self, document: Document) -> None:
        limits.check_size(
            characters=len(document.text), units=len(document.units), links=len(document.links or ())
        )
        identity = hash((document.id, repr(document.meta.get("annotator"))))
        if identity in self.seen:
            raise InputError(f"the id {document.id!r} is repeated.\nGive each document its own id.")
        self.seen.add(identity)

    def _brat(self, files: dict[str, Source]) -> list[Document]:
        return [brat.read(files[".ann"].stem, files, self.left_out)]

    def _records(self, source: Source) -> Iterator[Record]:
        with open_text(source) as stream:
            head = stream.read(_HEAD)
        if not head.strip() and len(head) < _HEAD:
            self.left_out["empty files"] += 1
            return
        if source.suffix in _JSON or _JSON_START.match(head):
            yield from self._json_records(source, head)
            return
        header = table.find_header(head, self.text_column)
        # Standard input has no suffix to go by, and Excel saves "Unicode text" as a .txt table.
        is_table = source.suffix in _TABLES or (self.text_column and source.suffix not in _TEXT)
        if header and (is_table or header.unmistakable):
            yield from table.records(source, header, self.left_out)
        elif is_table:
            raise table.missing_header(source, head, self.text_column)
        else:
            yield Record(source.label, partial(_plain_text, source))

    def _json_records(self, source: Source, head: str) -> Iterator[Record]:
        one_a_line = json_stream.is_one_a_line(head, source.suffix)
        entries = json_stream.line_entries if one_a_line else json_stream.value_entries
        with open_text(source) as stream:
            for count, (line, load) in enumerate(entries(stream, source.label), 1):
                place = line_of(source.label, line)
                yield Record(place, partial(self._json_documents, load, source.stem, count, place))

    def _json_documents(
        self, load: Callable[[], dict[str, Any]], stem: str, count: int, place: str
    ) -> list[Document]:
        values, default_id = load(), f"{stem}-{count}"
        if aif.is_graph(values):
            return [aif.from_graph(values, stem if count == 1 else default_id, self.left_out)]
        if label_studio.is_task(values):
            self.unreviewed += label_studio.is_unreviewed(values)
            return label_studio.from_task(values, default_id, self.text_column, place, self.left_out)
        return [jsonl.from_dict(values, default_id, self.text_column or "text")]


def _plain_text(source: Source) -> list[Document]:
    with open_text(source) as stream:
        return [Document(source.stem, stream.read(limits.CHARACTERS + 1))]
