"""What readers share: records, errors that name their place, and labels."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from datamodules.document import Document
from datamodules.errors import InputError


class Record(NamedTuple):
    """A part of a file, parsed on demand so that a bad one can be skipped."""

    place: str
    parse: Callable[[], Sequence[Document]]


class PlacedError(InputError):
    def __init__(self, place: str, problem: object) -> None:
        super().__init__(place, str(problem))

    def __str__(self) -> str:
        return ": ".join(self.args)


def line_of(file: str, number: int) -> str:
    return f"{file}, line {number}"


@contextmanager
def located(place: str) -> Iterator[None]:
    """Puts `place` in front of an error that names none yet."""
    try:
        yield
    except PlacedError:
        raise
    except InputError as error:
        raise PlacedError(place, error) from None


def fold(label: str | None) -> str | None:
    return (label or "").strip().casefold() or None


def excerpt(value: object) -> str:
    shown = repr(value)
    return shown if len(shown) <= 60 else f"{shown[:57]}..."


def join_units(texts: Iterable[str]) -> tuple[str, list[tuple[int, int]]]:
    """A text made of the given units with a space between them, and their spans in it."""
    parts, spans, position = [], [], 0
    for text in texts:
        parts.append(text)
        spans.append((position, position + len(text)))
        position += len(text) + 1
    return " ".join(parts), spans
