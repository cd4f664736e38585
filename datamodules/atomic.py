"""Output that appears whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from datamodules.errors import InputError

STAGE_PREFIX = ".partial-"


@contextmanager
def replacing(path: str | Path, durable: bool = False) -> Iterator[Path]:
    """Yields an unused path. The file or folder made there takes the place of `path` on success.

    A folder replaces a whole folder, so the caller checks first that the old one may go.
    With `durable`, the output is on the disk before it takes that place, in case the machine goes down.
    """
    target = Path(path).resolve()  # write through a symbolic link
    if target.exists() and not (target.is_file() or target.is_dir()):
        yield Path(path)  # a device or a pipe, such as /dev/null
        return
    # The working folder and a mount point cannot be renamed, so their contents are swapped instead.
    in_place = target.is_dir() and (target.is_mount() or target == Path.cwd())
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        stage = Path(tempfile.mkdtemp(prefix=STAGE_PREFIX, dir=target if in_place else target.parent))
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    try:
        new = stage / f"new{target.suffix}"
        yield new
        if target.exists() and target.is_dir() != new.is_dir():
            found, wanted = ("folder", "file") if target.is_dir() else ("file", "folder")
            raise InputError(f"{path} is a {found}, but the output is a {wanted}.\nChoose another path.")
        if durable:
            _flush(new)
        _move_in(new, target, stage, in_place)
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path, durable=True) as new:
        new.write_text(text, encoding="utf-8")


def _flush(path: Path) -> None:
    for file in path.rglob("*") if path.is_dir() else [path]:
        if file.is_file():
            with file.open("rb+") as stream:
                os.fsync(stream.fileno())


def _move_in(new: Path, target: Path, stage: Path, in_place: bool) -> None:
    if target.exists():
        shutil.copymode(target, new)
    if not target.is_dir():
        new.replace(target)
        return
    old = stage / "old"
    if in_place:
        old.mkdir()
        moves = [(entry, old / entry.name) for entry in target.iterdir() if entry != stage]
        moves += [(entry, target / entry.name) for entry in new.iterdir()]
    else:
        moves = [(target, old), (new, target)]
    done = []
    try:
        for origin, destination in moves:
            origin.rename(destination)
            done.append((origin, destination))
    except BaseException:
        for origin, destination in reversed(done):
            destination.rename(origin)
        raise
