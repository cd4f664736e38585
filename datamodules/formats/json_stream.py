"""The values in a JSON file, one at a time: one a line, the items of a list, or indented objects."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TextIO

from datamodules.errors import InputError
from datamodules.formats import limits
from datamodules.formats.decoding import BOM, lines
from datamodules.formats.records import PlacedError, excerpt, line_of, located
from datamodules.formats.values import TOO_DEEP, checked

_CHUNK = 2**16
_DECODER = json.JSONDecoder(strict=False)  # a raw tab in a string is harmless
_VISIBLE = re.compile(r"\S")

# The line on which an object starts, and a function that gives the object.
Entry = tuple[int, Callable[[], dict[str, Any]]]


def load_object(text: str) -> dict[str, Any]:
    try:
        return _object(_DECODER.decode(text))
    except (ValueError, RecursionError) as error:
        raise InputError(_problem(error)) from None


def is_one_a_line(head: str, suffix: str) -> bool:
    """Whether a file that starts so is JSON Lines, even if its first line is broken."""
    first, second, *_ = [*filter(str.strip, head.split("\n")), "", ""]
    if second.startswith("{") and not re.match(r"\s*\[\s*(\{|$)", first):
        return True
    return suffix != ".json" and not re.match(r"\s*(\[|\{\s*$)", first)


def line_entries(stream: TextIO, label: str) -> Iterator[Entry]:
    for number, line in enumerate(lines(stream, label), 1):
        # Files joined with `cat` have a mark in the middle, and DOS ends a file with Ctrl-Z.
        if content := line.strip().strip(BOM + "\x1a"):
            yield number, partial(load_object, content)


def value_entries(stream: TextIO, label: str) -> Iterator[Entry]:
    """Broken syntax ends the file here, because there is no telling where the next value starts."""
    scanner = _Scanner(stream, label)
    while scanner.peek():
        if not scanner.accept("["):
            yield scanner.entry()
            continue
        while not scanner.accept("]"):
            yield scanner.entry()
            if not scanner.accept(",") and scanner.peek() != "]":
                raise PlacedError(
                    line_of(label, scanner.line),
                    "this is not valid JSON: a comma or the closing ] is missing.\nCorrect it.",
                )


class _Scanner:
    def __init__(self, stream: TextIO, label: str) -> None:
        self._stream, self._label = stream, label
        self._buffer, self._position = "", 0
        self.line = 1

    def peek(self) -> str:
        """The next visible character, or nothing at the end."""
        while not (match := _VISIBLE.search(self._buffer, self._position)):
            self._advance(len(self._buffer))
            if not self._read_more():
                return ""
        self._advance(match.start())
        return match.group()

    def accept(self, character: str) -> bool:
        found = self.peek() == character
        self._position += found
        return found

    def entry(self) -> Entry:
        self.peek()
        line = self.line
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._position)
            except json.JSONDecodeError as error:
                bad_line = line + self._buffer.count("\n", self._position, error.pos)
                cut_off = error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - 16
                if not (cut_off and self._read_more()):
                    raise PlacedError(line_of(self._label, bad_line), _problem(error)) from None
            except (ValueError, RecursionError) as error:
                raise PlacedError(line_of(self._label, line), _problem(error)) from None
            else:
                self._advance(end)
                return line, partial(_object, value)

    def _advance(self, position: int) -> None:
        self.line += self._buffer.count("\n", self._position, position)
        self._position = position

    def _read_more(self) -> bool:
        pending = len(self._buffer) - self._position
        with located(line_of(self._label, self.line)):
            limits.check_record(pending)
        more = self._stream.read(max(_CHUNK, pending))  # doubling keeps the retries linear
        self._buffer, self._position = self._buffer[self._position :] + more, 0
        return bool(more)


def _object(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f'{excerpt(value)} is not a document.\nWrite an object, such as {{"text": "..."}}.')
    return checked(value)


def _problem(error: ValueError | RecursionError) -> str:
    if isinstance(error, RecursionError):
        return TOO_DEEP
    reason = (
        error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else "a number is too long"
    )
    near = (
        f" at {excerpt(error.doc[error.pos : error.pos + 30])}"
        if isinstance(error, json.JSONDecodeError)
        else ""
    )
    return f"this is not valid JSON: {reason[0].lower()}{reason[1:]}{near}.\nCorrect it or remove it."
