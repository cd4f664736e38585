"""Bytes to text: UTF-8, UTF-16, UTF-32 or Windows-1252, with or without a byte-order mark."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, TextIO

from datamodules.formats import limits
from datamodules.formats.records import PlacedError, line_of, located
from datamodules.formats.sources import Source

BOM = "\ufeff"
_CHUNK = 2**16
_MARKS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
_SIGNATURES = (
    b"%PDF-",
    b"PK\x03\x04",
    b"\x1f\x8b",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"\xd0\xcf\x11\xe0",
    b"{\\rtf",
)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_UTF8_SEQUENCE = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}")
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")


def decode(data: bytes, label: str) -> str:
    """The text exactly as it is stored, with any byte-order mark and its own line ends."""
    return data.decode(_encoding(io.BytesIO(data), label))


def tidy(text: str) -> str:
    """The text without a byte-order mark, and with LF line ends."""
    return text.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def open_text(source: Source) -> Iterator[TextIO]:
    """A stream of the tidied text."""
    with source.open() as raw:
        encoding = _encoding(raw, source.label)
    with source.open() as raw:
        mark = BOM.encode(encoding, errors="ignore")
        if raw.read(len(mark)) != mark:
            raw.seek(0)
        with io.TextIOWrapper(raw, encoding) as stream:
            yield stream


def lines(stream: TextIO, label: str) -> Iterator[str]:
    for number, line in enumerate(iter(partial(stream.readline, limits.RECORD + 1), ""), 1):
        if len(line) > limits.RECORD:
            with located(line_of(label, number)):
                limits.check_record(len(line))
        yield line


def _encoding(raw: IO[bytes], label: str) -> str:
    head = raw.read(_CHUNK)
    encoding = next((name for name in _MARKS if head.startswith(BOM.encode(name))), None) or _wide(head)
    if encoding in (None, "utf-8") and _is_binary(head):
        raise PlacedError(
            line_of(label, 1), "this is a binary file, not text.\nSave it as plain text, CSV or JSON Lines."
        )
    line = _first_bad_line(raw, encoding or "utf-8")
    if line is None:
        return encoding or "utf-8"
    if encoding is None and _is_western(raw):
        return "cp1252"
    raise PlacedError(
        line_of(label, line),
        "the text is damaged, or is not UTF-8, UTF-16 or Windows-1252.\nSave the file as UTF-8.",
    )


def _is_binary(head: bytes) -> bool:
    # Text copied from a PDF has the odd control character, but never a zero byte.
    return head.startswith(_SIGNATURES) or b"\0" in head or len(_CONTROL.findall(head)) > 4 + len(head) / 20


def _wide(head: bytes) -> str | None:
    """UTF-16 without a mark shows in Latin text as a zero in every second byte."""
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) <= len(head) / 40:
        encoding = "utf-16-be" if even > odd else "utf-16-le"
        return None if _is_binary(head.decode(encoding, "replace").encode()) else encoding
    return None


def _chunks(raw: IO[bytes]) -> Iterator[bytes]:
    raw.seek(0)
    return iter(partial(raw.read, _CHUNK), b"")


def _first_bad_line(raw: IO[bytes], encoding: str) -> int | None:
    decoder = codecs.getincrementaldecoder(encoding)()
    line = 1
    try:
        for chunk in _chunks(raw):
            line += decoder.decode(chunk).count("\n")
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        return line + error.object[: error.start].decode(encoding, "replace").count("\n")
    return None


def _is_western(raw: IO[bytes]) -> bool:
    """Accents and quotation marks come singly. Long runs mean another script, or damaged UTF-8."""
    runs = suspect = 0
    for chunk in _chunks(raw):
        for run in _HIGH_RUN.findall(chunk):
            if "\ufffd" in run.decode("cp1252", "replace"):
                return False
            runs += 1
            suspect += len(run) > 3 or bool(_UTF8_SEQUENCE.fullmatch(run))
    return suspect <= runs / 4
