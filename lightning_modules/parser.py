"""A saved model, ready for text."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import nn

from datamodules.document import Document
from datamodules.errors import InputError
from datamodules.scheme import Scheme
from datamodules.sentences import with_sentences
from lightning_modules import saved_model
from lightning_modules.int8 import Int8Network
from lightning_modules.model import ArgumentModel
from lightning_modules.predictors import Predictor, predictor, roles_and_links

log = logging.getLogger(__name__)

# How far to read ahead. Within that much, documents are batched by length.
GROUP_CHARACTERS, GROUP_DOCUMENTS = 100_000, 256


class Parser:
    """Finds the argument structure of texts. Make one with `Parser.load`."""

    def __init__(self, system: Predictor) -> None:
        self._system = system

    @classmethod
    def load(
        cls,
        model: str | Path | Sequence[str | Path],
        device: str | None = None,
        *,
        scheme: str | None = None,
        links: str | None = None,
        int8: bool = False,
    ) -> "Parser":
        """From a run folder, its `model/`, or a Hugging Face name; onto a GPU if there is one.

        Several models make an ensemble. Of a joint model, `scheme` chooses the labels; with `links`, the
        links are that other scheme's. With `int8`, the encoder runs on the CPU with 8-bit weights.
        """
        if int8 and device not in (None, "cpu"):
            raise InputError(f"int8 is for the CPU, not {device}.\nDrop one or the other.")
        locations = [model] if isinstance(model, str | Path) else list(model)
        if not locations:
            raise InputError("there is no model to load.\nGive a folder or a name.")
        systems = [saved_model.load(location).system for location in locations]
        names = list(map(str, locations))
        parser = cls(roles_and_links(systems, scheme, links) if links else predictor(systems, names, scheme))
        if isinstance(parser._system, nn.Module):
            try:
                parser._system.to(device or ("cuda" if torch.cuda.is_available() and not int8 else "cpu"))
            except (RuntimeError, AssertionError) as error:
                raise InputError(f"the device {device} is not available: {error}\nUse cpu.") from error
        for encoder in {member.encoder for member in parser._models()} if int8 else ():
            encoder.stand_in = Int8Network(encoder)
        if any(member.settings.heads_given for member in parser._models()):
            log.warning(
                "This model was trained with head units given; without them, its links are unreliable."
            )
        return parser

    @property
    def scheme(self) -> Scheme:
        return self._system.scheme

    def parse(self, texts: Iterable[str | Document]) -> list[Document]:
        """One prediction per input. Raw text is split into sentences; given units are kept."""
        return list(self.stream(texts))

    def stream(self, texts: Iterable[str | Document]) -> Iterator[Document]:
        """Like `parse`, in memory that does not grow with the number of documents."""
        for group in groups(texts):
            yield from self._system.predict([with_sentences(document) for document in group])
        self._report_cuts()

    def _models(self) -> list[ArgumentModel]:
        modules = self._system.modules() if isinstance(self._system, nn.Module) else ()
        return [module for module in modules if isinstance(module, ArgumentModel)]

    def _report_cuts(self) -> None:
        for model in self._models():
            for reason, count in model.layout.cut.items():
                log.info("%s: %d", reason, count)
            model.layout.cut.clear()


def groups(texts: Iterable[str | Document]) -> Iterator[list[Document]]:
    group: list[Document] = []
    characters = 0
    for number, text in enumerate([texts] if isinstance(texts, str) else texts, start=1):
        if not isinstance(text, str | Document):
            raise InputError(f"input {number} is a {type(text).__name__}.\nGive strings or Documents.")
        group.append(Document(str(number), text) if isinstance(text, str) else replace(text, links=None))
        characters += len(group[-1].text)
        if characters >= GROUP_CHARACTERS or len(group) >= GROUP_DOCUMENTS:
            yield group
            group, characters = [], 0
    if group:
        yield group
