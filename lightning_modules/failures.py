"""What a user is told when a command cannot go on."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from datamodules.errors import InputError

OUT_OF_MEMORY = (
    "out of memory.\nSet model.gradient_checkpointing true, and resume. Or start anew with a lower "
    "data.batch_tokens (or data.batch_size), a higher trainer.accumulate_grad_batches to make up for it, and "
    "for long documents a lower model.passage_tokens. To predict, use a device with more memory, or split "
    "the longest documents."
)


class Stopped(BaseException):
    """SIGTERM or SIGINT. As an exception, it lets half-written output be cleared away."""

    def __init__(self, number: int) -> None:
        super().__init__(f"stopped by {signal.Signals(number).name}.")
        self.number = number


@contextmanager
def stoppable() -> Iterator[None]:
    def stop(number: int, frame: FrameType | None) -> None:
        received.append(number)
        raise Stopped(number)

    received: list[int] = []
    numbers = (signal.SIGTERM, signal.SIGINT) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, stop) for number in numbers}
    try:
        yield
    except (Exception, SystemExit) as error:
        # A library may swallow `Stopped`, or turn it into another error. Lightning then exits with status 0.
        if received:
            raise Stopped(received[0]) from error
        raise
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def resumable(how: str) -> Iterator[None]:
    """Tell how to go on after a signal or a full disk. An outer loop's way replaces an inner one's."""
    try:
        yield
    except (Stopped, OSError) as error:
        error.__notes__ = [how]
        raise


def explain(error: BaseException) -> tuple[str, int] | None:
    """The message and the exit status; None for a fault of ours, which deserves its traceback."""
    notes = getattr(error, "__notes__", [])
    if isinstance(error, Stopped):
        return "\n".join([str(error), *notes]), 128 + error.number
    if isinstance(error, InputError):
        return f"error: {error}", 2
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        lines = [
            f"error: {place}{error.strerror or error}.",
            "Check the path, its permissions and the free space.",
        ]
        return "\n".join(lines + notes), 2
    lacks_memory = any(words in str(error) for words in ("out of memory", "can't allocate memory"))
    if isinstance(error, MemoryError) or (isinstance(error, RuntimeError) and lacks_memory):
        return f"error: {OUT_OF_MEMORY}", 2
    return None
