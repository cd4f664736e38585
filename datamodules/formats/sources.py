"""The files under a path. Archives are read where they are, and never unpacked."""

import io
import lzma
import shutil
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from datamodules.errors import InputError
from datamodules.formats import limits
from datamodules.formats.records import PlacedError, located

_JUNK = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError)


@dataclass(frozen=True, slots=True)
class Source:
    name: str  # the path below what was walked; an inner archive counts as a folder
    label: str  # for messages
    open: Callable[[], AbstractContextManager[IO[bytes]]]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        """`name` without its suffix."""
        return self.name[: len(self.name) - len(self.suffix)]

    def read_bytes(self) -> bytes:
        with self.open() as stream, located(self.label):
            data = stream.read(limits.RECORD + 1)
            limits.check_record(len(data))
        return data


def _raise(error: InputError) -> None:
    raise error


def walk(path: str | Path, on_error: Callable[[InputError], None] = _raise) -> Iterator[Source]:
    """Every file in a folder or zip archive, or the file itself. Files with one stem come together.

    `on_error` hears of each archive or folder that cannot be opened.
    """
    path = Path(path)
    if path.is_dir():
        yield from _walk_folder(path, "", {path.resolve()}, on_error)
    elif path.is_file():
        yield from expand(_file(path, path.name), on_error)
    elif path.exists():
        with path.open("rb") as pipe:
            source = spool(pipe, path.name, str(path))
        yield from expand(source, on_error)
    else:
        raise PlacedError(str(path), "there is no such file or folder.\nCheck the path.")


def spool(stream: IO[bytes], name: str, label: str) -> Source:
    """A pipe's bytes in a temporary file, so that they can be read twice."""
    folder = Path(tempfile.mkdtemp(prefix="argweave-"))

    def reopen() -> IO[bytes]:
        return (folder / "input").open("rb")

    weakref.finalize(reopen, shutil.rmtree, folder, ignore_errors=True)
    with (folder / "input").open("wb") as copy:
        shutil.copyfileobj(stream, copy)
    return Source(name, label, reopen)


def expand(source: Source, on_error: Callable[[InputError], None] = _raise) -> Iterator[Source]:
    """The files in `source` if it is a zip archive, and otherwise `source` itself."""
    with source.open() as stream:
        is_archive = source.suffix == ".zip" or (not source.suffix and stream.read(4) == b"PK\x03\x04")
    yield from _walk_archive(source, "", on_error) if is_archive else [source]


def is_junk(name: str) -> bool:
    return name.lower() in _JUNK or (name.startswith((".", "~$")) and name not in (".", ".."))


def _order(name: str) -> list[tuple[str, str]]:
    return [(PurePosixPath(part).stem, part) for part in name.split("/")]


def _file(path: Path, name: str) -> Source:
    # A name that is not UTF-8 must still make an id that can be written.
    return Source(name.encode(errors="backslashreplace").decode(), str(path), lambda: path.open("rb"))


def _walk_folder(
    folder: Path, prefix: str, above: set[Path], on_error: Callable[[InputError], None]
) -> Iterator[Source]:
    try:
        names = sorted((entry.name for entry in folder.iterdir() if not is_junk(entry.name)), key=_order)
    except OSError as error:
        on_error(PlacedError(str(folder), f"{error.strerror}.\nCheck the folder's permissions."))
        return
    for name in names:
        path = folder / name
        if path.is_dir():
            if path.resolve() not in above:  # a symbolic link may lead back up
                yield from _walk_folder(path, f"{prefix}{name}/", above | {path.resolve()}, on_error)
        elif path.is_file():
            source = _file(path, prefix + name)
            yield from (
                _walk_archive(source, f"{source.name}/", on_error) if source.suffix == ".zip" else [source]
            )


@dataclass
class _Budget:
    """What an archive and those inside it may still hold."""

    size: int
    files: int = limits.ARCHIVE_FILES

    def spend(self, members: list[zipfile.ZipInfo]) -> None:
        self.size -= sum(member.file_size for member in members)
        self.files -= len(members)
        if self.size < 0 or self.files < 0:
            raise InputError(
                f"the archive is past the limit of {limits.ARCHIVE_FILES:,} files, or unpacks to over "
                f"{limits.ARCHIVE_RATIO} times its size.\nIf you trust it, unpack it and give the folder."
            )


def _walk_archive(
    source: Source,
    prefix: str,
    on_error: Callable[[InputError], None],
    depth: int = 1,
    budget: _Budget | None = None,
) -> Iterator[Source]:
    try:
        with located(source.label):
            archive, size = _open_archive(source, depth)
            budget = budget or _Budget(max(limits.ARCHIVE_ALLOWANCE, limits.ARCHIVE_RATIO * size))
            budget.spend(archive.infolist())
    except InputError as error:
        on_error(error)
        return
    members = [(member.filename.replace("\\", "/"), member) for member in archive.infolist()]
    for path, member in sorted(members, key=lambda pair: _order(pair[0])):
        parts = [part for part in path.split("/") if part not in ("", ".", "..")]
        if path.endswith("/") or not parts or any(map(is_junk, parts)):
            continue
        label = f"{source.label}/{'/'.join(parts)}"
        inner = Source(prefix + "/".join(parts), label, partial(_open_member, archive, member, label))
        if inner.suffix == ".zip":
            yield from _walk_archive(inner, f"{inner.name}/", on_error, depth + 1, budget)
        else:
            yield inner


def _open_archive(source: Source, depth: int) -> tuple[zipfile.ZipFile, int]:
    if depth > limits.ARCHIVE_DEPTH:
        raise InputError(f"archives nest deeper than the limit of {limits.ARCHIVE_DEPTH}.\nUnpack them.")
    stream: IO[bytes] = io.BytesIO()
    try:
        # An inner archive is held in memory, because seeking in a packed stream starts over each time.
        stream = io.BytesIO(source.read_bytes()) if depth > 1 else source.open().__enter__()
        size = stream.seek(0, io.SEEK_END)
        archive = zipfile.ZipFile(stream)
    except (*_ZIP_ERRORS, OSError, ValueError) as error:
        stream.close()
        raise InputError(f"this zip archive cannot be read ({error}).\nGet a fresh copy of it.") from None
    weakref.finalize(archive, stream.close)  # sources stay readable after the walk
    return archive, size


@contextmanager
def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, label: str) -> Iterator[IO[bytes]]:
    if member.flag_bits & 1:
        raise PlacedError(label, "this file needs a password.\nUnpack the archive and give the folder.")
    try:
        with archive.open(member) as stream:
            yield stream
    except (*_ZIP_ERRORS, OSError) as error:
        raise PlacedError(label, f"the archive is damaged ({error}).\nGet a fresh copy of it.") from None
