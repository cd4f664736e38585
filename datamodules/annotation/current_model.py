"""Where a project keeps its latest model, and the lock that keeps it in place while it picks."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

log = logging.getLogger(__name__)

MODEL = "model"  # as in a run folder, so that --model_dir takes the project


@contextmanager
def picking(folder: Path) -> Iterator[None]:
    """One pick at a time, and no change of model during it. Imports go on, since this can take minutes."""
    lock = FileLock(folder / ".picking")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        log.info("waiting for another command in %s", folder)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
