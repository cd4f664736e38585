"""The SQLite file of a project: its tables, its version and its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from datamodules.errors import InputError

FILE = "project.sqlite"
FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"ARGW")
WAIT_SECONDS = 120

_TABLES = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE settings (key TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE documents (number INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE batches (
    number INTEGER PRIMARY KEY, released INTEGER NOT NULL DEFAULT 0, time TEXT DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE passages (
    batch INTEGER NOT NULL REFERENCES batches, number INTEGER NOT NULL,
    document INTEGER NOT NULL REFERENCES documents, start INTEGER NOT NULL, stop INTEGER NOT NULL,
    PRIMARY KEY (batch, number)
);
CREATE TABLE questions (
    batch INTEGER NOT NULL REFERENCES batches, document INTEGER NOT NULL REFERENCES documents,
    unit INTEGER NOT NULL, suggestion TEXT NOT NULL,
    PRIMARY KEY (batch, document, unit)
);
CREATE TABLE answers (
    number INTEGER PRIMARY KEY, batch INTEGER NOT NULL, document INTEGER NOT NULL, unit INTEGER NOT NULL,
    annotator TEXT NOT NULL, answer TEXT NOT NULL, source TEXT NOT NULL, time TEXT DEFAULT CURRENT_TIMESTAMP,
    FOREIGN KEY (batch, document, unit) REFERENCES questions
);
CREATE TRIGGER answers_stay BEFORE DELETE ON answers BEGIN SELECT RAISE(ABORT, 'answers are kept'); END;
CREATE TRIGGER answers_last BEFORE UPDATE ON answers BEGIN SELECT RAISE(ABORT, 'answers are kept'); END;
CREATE TABLE trainings (
    number INTEGER PRIMARY KEY, fingerprint TEXT NOT NULL, units INTEGER NOT NULL, metrics TEXT NOT NULL,
    time TEXT DEFAULT CURRENT_TIMESTAMP
);
"""


def create(folder: Path) -> None:
    with closing(sqlite3.connect(folder / FILE)) as database:
        database.executescript(f"BEGIN; {_TABLES} COMMIT;")


@contextmanager
def transaction(folder: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    """All or nothing. Writers take turns from the start, so what one has checked cannot change under it."""
    file = folder / FILE
    if not file.is_file():
        raise InputError(
            f"{folder} is no annotation project: it has no {FILE}.\n"
            "Check the path, or make one with `argweave annotate start`."
        )
    try:
        # No write-ahead log: between commands, the one file holds everything, and may be copied.
        with closing(sqlite3.connect(file, timeout=WAIT_SECONDS, isolation_level=None)) as database:
            database.execute("PRAGMA foreign_keys = ON")
            database.execute("PRAGMA synchronous = EXTRA")
            database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            _check_version(database, file)
            yield database
            database.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
            raise  # a broken constraint is a fault of ours
        raise InputError(f"{file}: {error}.\n{_fix(error)} Nothing was changed.") from error


def _check_version(database: sqlite3.Connection, file: Path) -> None:
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise InputError(f"{file} is empty, or was not made by argweave.\nRestore it from a copy.")
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise InputError(
            f"{file} has format version {version}, and this argweave reads up to {FORMAT_VERSION}.\n"
            "Upgrade argweave."
        )


def _fix(error: sqlite3.DatabaseError) -> str:
    if error.sqlite_errorname.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return "Close the program that holds it, and run the command again."
    if isinstance(error, sqlite3.OperationalError):
        return "Check its permissions and the free space."
    return "Restore it from a copy."
