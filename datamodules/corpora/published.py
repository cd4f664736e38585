"""Corpora that users get from a publisher, and that are read where they lie."""

import csv
import os
import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar, NamedTuple

from platformdirs import user_cache_path

from datamodules.corpora.base import SPLITS, Corpus
from datamodules.corpora.download import Publication
from datamodules.document import Document
from datamodules.errors import InputError, unknown_name
from datamodules.formats.sources import walk


class File(NamedTuple):
    label: str  # its place, for messages
    content: bytes

    def text(self) -> str:
        return self.content.decode("utf-8-sig")


def data_folder() -> Path:
    named = os.environ.get("ARGWEAVE_DATA")
    return Path(named).expanduser() if named else user_cache_path("argweave")


class PublishedCorpus(Corpus):
    publication: Publication
    sizes: ClassVar[Mapping[str, int]] = {}  # documents per split; fewer means an incomplete copy

    def __init__(self) -> None:
        super().__init__()
        self._splits: dict[str, list[Document]] = {}

    @property
    def folder(self) -> Path:
        return data_folder() / self.publication.folder

    def prepare(self) -> None:
        self.publication.provide(self.folder)

    def documents(self, split: str) -> list[Document]:
        if split not in SPLITS:
            raise unknown_name("split", split, SPLITS)
        if split not in self._splits:
            left_out: Counter[str] = Counter()
            documents = self._read(split, left_out)
            if len(documents) < self.sizes.get(split, 0):
                raise self._incomplete(f"holds {len(documents)} of the {self.sizes[split]} {split} documents")
            self._splits[split] = documents
            self.left_out += left_out
        return list(self._splits[split])

    @abstractmethod
    def _read(self, split: str, left_out: Counter[str]) -> list[Document]:
        """Read a split from the files, and count whatever is dropped."""

    def _files(self, pattern: str) -> dict[str, File]:
        """The files whose paths end in the regular expression, sorted and keyed by that ending.

        An archive and its unpacked copy may lie side by side: each ending is read once.
        """
        self.prepare()
        ending = re.compile(rf"(?:^|/)({pattern})$")
        found: dict[str, File] = {}
        with self._reading():
            for source in walk(self.folder):
                if (match := ending.search(source.name)) and match[1] not in found:
                    found[match[1]] = File(source.label, source.read_bytes())
        return dict(sorted(found.items()))

    def _file(self, name: str, among: Mapping[str, File] | None = None) -> File:
        files = self._files(re.escape(name)) if among is None else among
        if name not in files:
            raise self._incomplete(f"has no {name}")
        return files[name]

    @contextmanager
    def _reading(self, place: str | None = None) -> Iterator[None]:
        """Turn a fault in the files into advice to replace them: nobody should mend a corpus by hand."""
        try:
            yield
        except (InputError, AttributeError, LookupError, TypeError, ValueError, csv.Error) as error:
            fault = f"{error} is missing" if isinstance(error, KeyError) else str(error).partition("\n")[0]
            prefix = f"{place}: " if place else ""
            raise InputError(
                f"{prefix}{fault.rstrip('.')}.\nThis copy of {self.publication.title} is damaged. "
                f"{self.publication.how_to_replace(self.folder)}"
            ) from error

    def _incomplete(self, fault: str) -> InputError:
        return InputError(
            f"{self.folder} {fault}.\nThis copy of {self.publication.title} is incomplete. "
            f"{self.publication.how_to_replace(self.folder)}"
        )
