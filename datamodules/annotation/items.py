"""What goes out to people, and what comes back."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

from datamodules.document import Document, Judged, Link, Unit
from datamodules.formats.records import excerpt

# It starts with a letter, so that no spreadsheet takes it for a number or a date.
PASSAGE_NAME = re.compile(r"(x[0-9a-f]{6})-b(\d{1,9})-p(\d{1,9})", re.IGNORECASE)


class Item(NamedTuple):
    """One question: a unit's type, whether it is main, and every link from it."""

    document: int
    unit: int


@dataclass(frozen=True)
class Answer:
    """`links` are (head, type), by head. They are empty for "no link", and None where nothing is said."""

    type: str | None = None
    main: bool = False
    links: tuple[tuple[int, str | None], ...] | None = None

    def __str__(self) -> str:
        return self.described(lambda head: f"unit {head + 1}")

    def described(self, name: Callable[[int], str]) -> str:
        links = [f"{kind} of {name(head)}" for head, kind in self.links or ()] or ["no link"]
        return ", ".join(filter(None, [self.type, "main" if self.main else None, *links]))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Answer":
        values = json.loads(text)
        links = None if values["links"] is None else tuple(map(tuple, values["links"]))
        return cls(values["type"], values["main"], links)


@dataclass(frozen=True)
class Passage:
    """The units that someone reads in one go. Those in `asked` come with the model's suggestion."""

    name: str
    batch: int
    number: int  # of the document in the project
    document: Document
    units: range
    asked: Mapping[int, Answer]


@dataclass(frozen=True)
class Reply:
    """An answer that someone confirmed, as read from a file and not yet checked."""

    place: str
    passage: Passage
    unit: int
    answer: Answer
    annotator: str | None = None


FindPassage = Callable[[str], Passage]
Earlier = Mapping[Item, Answer]


def called(document: Document, unit: int) -> str:
    """Numbered from 1 as in a sheet, and quoted, since the other tools show no numbers."""
    return f"unit {unit + 1} ({excerpt(document.unit_text(unit))})"


def answer_of(document: Document, unit: int) -> Answer:
    links = sorted((link.head, link.type) for link in document.links or () if link.tail == unit)
    own = document.units[unit]
    return Answer(own.type, own.main, tuple(links) if document.knows_unit(unit) else None)


def with_answers(document: Document, answers: Mapping[int, Answer]) -> Document:
    """The document with these labels, and with all else unknown."""
    units, links = list(document.units), []
    for index, answer in sorted(answers.items()):
        units[index] = Unit(units[index].start, units[index].end, answer.type, answer.main)
        links += [Link(head, index, kind) for head, kind in answer.links or ()]
    judged = None if len(answers) == len(units) else Judged(frozenset(answers))
    return replace(document, units=tuple(units), links=tuple(links), judged=judged)
