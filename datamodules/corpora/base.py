"""What every corpus offers. Reading a corpus needs no torch."""

from abc import ABC, abstractmethod
from collections import Counter

from datamodules.document import Document
from datamodules.scheme import Scheme

SPLITS = ("train", "val", "test")


class Corpus(ABC):
    """A labelled corpus. A subclass takes its options as keyword arguments with defaults."""

    name: str
    scheme: Scheme
    credit: str = ""  # who labelled it; goes on the model card
    licence: str = ""

    def __init__(self) -> None:
        # What reading has dropped so far, by reason, such as {"repeated links": 3}.
        self.left_out: Counter[str] = Counter()

    def prepare(self) -> None:  # noqa: B027
        """Download the files, if that is needed and possible."""

    @abstractmethod
    def documents(self, split: str) -> list[Document]:
        """The documents of `train`, `val` or `test`."""
