"""A project, as one transaction sees it."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from datamodules.annotation import store
from datamodules.annotation.items import PASSAGE_NAME, Answer, Item, Passage
from datamodules.document import Document
from datamodules.errors import InputError
from datamodules.formats import jsonl
from datamodules.formats.records import excerpt
from datamodules.scheme import Scheme


class Given(NamedTuple):
    batch: int
    item: Item
    annotator: str
    answer: Answer


class Training(NamedTuple):
    fingerprint: str  # of the labels and the settings
    units: int
    metrics: dict[str, float]


@contextmanager
def open_project(folder: Path, write: bool = False) -> Iterator["Project"]:
    with store.transaction(folder, write) as database:
        yield Project(folder, database)


class Project:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder, self._sql = folder, database.execute
        self._passages: dict[int, list[Passage]] = {}

    @cached_property
    def settings(self) -> dict[str, Any]:
        return {key: json.loads(text) for key, text in self._sql("SELECT key, json FROM settings")}

    @cached_property
    def scheme(self) -> Scheme:
        return Scheme.from_dict(self.settings["scheme"])

    @cached_property
    def documents(self) -> list[Document]:
        rows = self._sql("SELECT json FROM documents ORDER BY number")
        return [jsonl.from_dict(json.loads(text), "") for (text,) in rows]

    def set(self, settings: Mapping[str, Any]) -> None:
        for key, value in settings.items():
            self._sql("INSERT OR REPLACE INTO settings VALUES (?, ?)", (key, json.dumps(value)))
        self.settings.update(settings)

    def fill(self, documents: Iterable[Document]) -> None:
        for number, document in enumerate(documents):
            self._sql("INSERT INTO documents VALUES (?, ?)", (number, json.dumps(jsonl.to_dict(document))))

    def batches(self) -> dict[int, bool]:
        """Whether each has been released."""
        return {n: bool(flag) for n, flag in self._sql("SELECT number, released FROM batches ORDER BY 1")}

    def asked(self, batch: int) -> dict[Item, Answer]:
        """The batch's items, with the suggestions."""
        if not (
            0 < batch < 2**31 and self._sql("SELECT 1 FROM batches WHERE number = ?", (batch,)).fetchone()
        ):
            raise InputError(f"{self.folder} has no batch {batch}.\n`argweave annotate status` lists them.")
        rows = self._sql("SELECT document, unit, suggestion FROM questions WHERE batch = ?", (batch,))
        return {Item(document, unit): Answer.from_json(text) for document, unit, text in rows}

    def add_batch(self, asked: Mapping[Item, Answer], passages: Iterable[tuple[int, range]]) -> int:
        """`passages` are each a document's number and some of its units."""
        batch = self._sql("INSERT INTO batches DEFAULT VALUES").lastrowid
        assert batch is not None
        for number, (document, units) in enumerate(passages, 1):
            row = (batch, number, document, units.start, units.stop)
            self._sql("INSERT INTO passages VALUES (?, ?, ?, ?, ?)", row)
        for item, suggestion in asked.items():
            self._sql("INSERT INTO questions VALUES (?, ?, ?, ?)", (batch, *item, suggestion.to_json()))
        return batch

    def release(self, batch: int) -> None:
        self._sql("UPDATE batches SET released = 1 WHERE number = ?", (batch,))

    def passages(self, batch: int) -> list[Passage]:
        if batch not in self._passages:
            asked = self.asked(batch)
            query = "SELECT number, document, start, stop FROM passages WHERE batch = ? ORDER BY number"
            self._passages[batch] = [
                Passage(
                    f"{self.settings['id']}-b{batch}-p{number}",
                    batch,
                    document,
                    self.documents[document],
                    range(start, stop),
                    {u: asked[Item(document, u)] for u in range(start, stop) if (document, u) in asked},
                )
                for number, document, start, stop in self._sql(query, (batch,))
            ]
        return self._passages[batch]

    def find_passage(self, name: str) -> Passage:
        match = PASSAGE_NAME.fullmatch(name.strip())
        if match and match[1].lower() != self.settings["id"]:
            raise InputError(f"passage {name} belongs to another project.\nImport the file there.")
        if not (match and 0 < int(match[3]) <= len(self.passages(int(match[2])))):
            raise InputError(
                f"no batch has a passage named {excerpt(name)}.\nRestore the name that the export gave it."
            )
        return self.passages(int(match[2]))[int(match[3]) - 1]

    def history(self) -> list[Given]:
        """Every answer. Of a person's answers to one item, the last counts."""
        query = "SELECT batch, document, unit, annotator, answer FROM answers ORDER BY batch, number"
        return [Given(b, Item(d, u), who, Answer.from_json(text)) for b, d, u, who, text in self._sql(query)]

    def answers(self) -> dict[Item, dict[str, Answer]]:
        """Per item, what each annotator now says."""
        current: dict[Item, dict[str, Answer]] = {}
        for given in self.history():
            current.setdefault(given.item, {})[given.annotator] = given.answer
        return dict(sorted(current.items()))

    def add_answer(self, given: Given, source: str) -> None:
        self._sql(
            "INSERT INTO answers (batch, document, unit, annotator, answer, source) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            (given.batch, *given.item, given.annotator, given.answer.to_json(), ascii(source)[1:-1]),
        )

    def trainings(self) -> list[Training]:
        rows = self._sql("SELECT fingerprint, units, metrics FROM trainings ORDER BY number")
        return [Training(fingerprint, units, json.loads(metrics)) for fingerprint, units, metrics in rows]

    def add_training(self, training: Training) -> None:
        row = (training.fingerprint, training.units, json.dumps(training.metrics))
        self._sql("INSERT INTO trainings (fingerprint, units, metrics) VALUES (?, ?, ?)", row)
