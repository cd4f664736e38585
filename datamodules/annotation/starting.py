"""A new project: its scheme, its documents and its folder."""

import logging
import secrets
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from datamodules.annotation import store
from datamodules.annotation.project import open_project
from datamodules.annotation.regions import ASKED, CONTEXT
from datamodules.annotation.sheet import NO_HEAD, UNSAID
from datamodules.atomic import STAGE_PREFIX, replacing
from datamodules.document import Document, Unit
from datamodules.errors import InputError
from datamodules.formats import cells
from datamodules.formats.records import fold
from datamodules.scheme import Scheme
from datamodules.sentences import with_sentences

log = logging.getLogger(__name__)

START_MODEL = "start_model"


def own_scheme(base: Scheme, unit_types: Sequence[str], link_types: Sequence[str], main_unit: bool) -> Scheme:
    """`base`, with the user's labels where they gave any."""
    scheme = replace(
        base,
        unit_types=_labels(unit_types or base.unit_types, {ASKED, CONTEXT, *UNSAID}),
        link_types=_labels(link_types or base.link_types, {*NO_HEAD, *UNSAID}),
        main_unit=main_unit or base.main_unit,
        coarse_types={} if unit_types else base.coarse_types,
    )
    if not scheme.link_types:
        raise InputError(
            "the project has no link types.\n"
            "Give --link_types support,attack, a corpus's name as --scheme, or --model_dir."
        )
    return scheme


def _labels(names: Sequence[str], reserved: set[str]) -> tuple[str, ...]:
    labels = tuple(dict.fromkeys(filter(None, map(fold, names))))
    for label in labels:
        if label in reserved or cells.SEPARATOR in label or not label.isprintable():
            raise InputError(f"the label {label!r} has a meaning of its own in a batch.\nRename it.")
    return labels


def unlabelled(documents: Iterable[Document]) -> list[Document]:
    """Each document once, with units that a person can see and tell apart."""
    kept: dict[str, Document] = {}
    labelled = empty = 0
    for document in documents:
        labelled += document.has_labels
        spans = dict.fromkeys((unit.start, unit.end) for unit in with_sentences(document).units)
        units = tuple(Unit(start, end) for start, end in spans if cells.shown(document.text[start:end]))
        meta = {key: value for key, value in document.meta.items() if key != "annotator"}
        empty += not units
        if units:
            kept.setdefault(document.id, Document(document.id, document.text, units, None, meta))
    if not kept:
        raise InputError("no document has any text.\nGive the files that are to be labelled.")
    if labelled:
        log.info("note: labels in the input are not kept, only the units (documents: %d).", labelled)
    if empty:
        log.info("note: documents without text are left out (%d).", empty)
    return list(kept.values())


def check_unused(folder: Path) -> None:
    if folder.exists() and (
        not folder.is_dir() or any(not entry.name.startswith(STAGE_PREFIX) for entry in folder.iterdir())
    ):
        raise InputError(f"{folder} is in use, and was left as it is.\nChoose a new or empty folder.")


def start(
    folder: Path,
    documents: Sequence[Document],
    scheme: Scheme,
    settings: Mapping[str, Any],
    model: Path | None = None,
) -> None:
    """The model is copied, so that the project can be moved and outlives it."""
    with replacing(folder, durable=True) as new:
        new.mkdir()
        store.create(new)
        with open_project(new, write=True) as project:
            project.set({"id": f"x{secrets.token_hex(3)}", "scheme": scheme.to_dict(), **settings})
            project.fill(documents)
        if model:
            shutil.copytree(model, new / START_MODEL, copy_function=shutil.copyfile)
        check_unused(folder)  # at the last moment, since `replacing` would take another project's place
