"""What the processes of one job tell each other. With one process, all of it is trivial."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

# A download may take hours. A process that dies closes its sockets, which ends the wait at once.
PATIENCE = timedelta(days=1)


def _distributed() -> Any:
    # Commands without a model must start without torch.
    module = sys.modules.get("torch.distributed")
    return module if module and module.is_available() and module.is_initialized() else None


def rank() -> int:
    return distributed.get_rank() if (distributed := _distributed()) else 0


def world_size() -> int:
    return distributed.get_world_size() if (distributed := _distributed()) else 1


@cache
def _group() -> Any:
    """Python objects travel between hosts, whatever carries the gradients."""
    return _distributed().new_group(backend="gloo", timeout=PATIENCE)


def gathered(value: T) -> list[T]:
    """Every rank's value, on every rank."""
    if world_size() == 1:
        return [value]
    values: list[Any] = [None] * world_size()
    _distributed().all_gather_object(values, value, group=_group())
    return values


def scattered(values: Sequence[T]) -> T:
    """This rank's item of the first rank's `values`."""
    if world_size() == 1:
        return values[0]
    box: list[Any] = [None]
    _distributed().scatter_object_list(box, list(values) if rank() == 0 else None, src=0, group=_group())
    return box[0]


def from_first(action: Callable[[], T]) -> T:
    """Run `action` on the first rank alone. The others wait, and get its result."""
    box: list[Any] = [action() if rank() == 0 else None]
    if world_size() > 1:
        _distributed().broadcast_object_list(box, src=0, group=_group())
    return box[0]


@contextmanager
def first_goes_first() -> Iterator[None]:
    """The other ranks enter once the first has left, and so find what it has downloaded."""
    if rank():
        gathered(None)
    yield
    if not rank():
        gathered(None)
