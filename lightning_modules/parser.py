"""A saved model, ready for text."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import torch

from datamodules.document import Document
from datamodules.errors import InputError
from datamodules.scheme import Scheme
from datamodules.sentences import with_sentences
from lightning_modules import saved_model
from lightning_modules.model import ArgumentModel

log = logging.getLogger(__name__)

# How far to read ahead. Within that much, documents are batched by length.
GROUP_CHARACTERS, GROUP_DOCUMENTS = 100_000, 256


class Parser:
    """Finds the argument structure of texts. Make one with `Parser.load`."""

    def __init__(self, system: saved_model.System) -> None:
        self._system = system

    @classmethod
    def load(cls, model: str | Path, device: str | None = None) -> "Parser":
        """From a run folder, its `model/`, or a Hugging Face name; onto a GPU if there is one."""
        system = saved_model.load(model).system
        if isinstance(system, ArgumentModel):
            try:
                system.to(device or ("cuda" if torch.cuda.is_available() else "cpu"))
            except (RuntimeError, AssertionError) as error:
                raise InputError(f"the device {device} is not available: {error}\nUse cpu.") from error
            if system.settings.heads_given:
                log.warning("This model was trained with head units given; expect too many links.")
        return cls(system)

    @property
    def scheme(self) -> Scheme:
        return self._system.scheme

    def parse(self, texts: Iterable[str | Document]) -> list[Document]:
        """One prediction per input. Raw text is split into sentences; given units are kept."""
        return list(self.stream(texts))

    def stream(self, texts: Iterable[str | Document]) -> Iterator[Document]:
        """Like `parse`, in memory that does not grow with the number of documents."""
        group: list[Document] = []
        characters = 0
        for number, text in enumerate([texts] if isinstance(texts, str) else texts, start=1):
            if not isinstance(text, str | Document):
                raise InputError(f"input {number} is a {type(text).__name__}.\nGive strings or Documents.")
            document = Document(str(number), text) if isinstance(text, str) else replace(text, links=None)
            group.append(with_sentences(document))
            characters += len(document.text)
            if characters >= GROUP_CHARACTERS or len(group) >= GROUP_DOCUMENTS:
                yield from self._system.predict(group)
                group, characters = [], 0
        yield from self._system.predict(group)
        if isinstance(self._system, ArgumentModel):
            for reason, count in self._system.layout.cut.items():
                log.info("%s: %d", reason, count)
            self._system.layout.cut.clear()
