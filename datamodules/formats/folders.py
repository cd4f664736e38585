"""A folder with files for each document. It replaces nothing but an untouched earlier export."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from datamodules.atomic import replacing
from datamodules.document import Document
from datamodules.errors import InputError
from datamodules.formats.sources import is_junk

_MANIFEST = ".argweave-files"
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.I)  # on Windows


class Stems:
    """File names for documents: safe on every system, and distinct where letter case is ignored."""

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}

    def next(self, document: Document) -> str:
        annotator = document.meta.get("annotator")
        wanted = document.id if annotator is None else f"{document.id}_{annotator}"
        base = re.sub(r"[^A-Za-z0-9_.-]", "_", wanted)[:120].strip(".") or "_"
        if is_junk(base) or base.startswith("-") or _RESERVED.fullmatch(base.split(".")[0]):
            base = f"_{base}"
        stem = base
        while stem.lower() in self._counts:
            self._counts[base.lower()] += 1
            stem = f"{base}-{self._counts[base.lower()]}"
        self._counts[stem.lower()] = 1
        return stem


def write_folder(files: Iterable[tuple[str, str]], folder: Path) -> None:
    """Writes (name, text) pairs."""
    _check_replaceable(folder)
    with replacing(folder) as staged:
        staged.mkdir()
        with (staged / _MANIFEST).open("w", encoding="utf-8") as manifest:
            for name, text in files:
                data = text.encode()
                (staged / name).write_bytes(data)
                manifest.write(_entry(name, data) + "\n")
        _check_replaceable(folder)  # a long run gives people time to save something there


def _entry(name: str, data: bytes) -> str:
    return f"{hashlib.sha256(data).hexdigest()}  {name}"


def _check_replaceable(folder: Path) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise InputError(f"{folder} is a file, but this format is written as a folder.\nChoose another path.")
    manifest = folder / _MANIFEST
    ours = set(manifest.read_text("utf-8", "replace").splitlines()) if manifest.is_file() else set()
    for path in folder.iterdir():
        if path.name in (_MANIFEST, ".DS_Store", ".stats_cache") or path.name.startswith(".partial-"):
            continue
        if not (ours and path.is_file() and _entry(path.name, path.read_bytes()) in ours):
            raise InputError(
                f"{path} was not written by argweave, or has been edited since, and would be lost.\n"
                "Choose a new or empty folder. Nothing was written."
            )
