"""What every baseline offers."""

import json
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from datamodules.document import Document, Link
from datamodules.errors import InputError
from datamodules.scheme import Scheme
from lightning_modules.scoring.tasks import measures
from lightning_modules.scoring.totals import confusions

STATE_FILE = "baseline.json"


class Baseline(ABC):
    """Predicts the links between given units. `window` None pairs every unit with every other."""

    def __init__(
        self, scheme: Scheme, window: int | None = 20, heads_given: bool = False, seed: int = 0
    ) -> None:
        if window is not None and window < 1:
            raise InputError(f"the window is {window} units.\nGive 1 or more, or null for no limit.")
        self.scheme = scheme
        self.window = window
        self.heads_given = heads_given
        self.seed = seed
        self.chosen: dict[str, Any] = {}  # what validation chose
        self.left_out: Counter[str] = Counter()  # what training did not use, by reason

    @abstractmethod
    def fit(self, train: Sequence[Document], val: Sequence[Document]) -> None:
        """Learn from `train`, and choose settings on `val`."""

    def predict(self, documents: Iterable[Document]) -> list[Document]:
        predictions = []
        for document in documents:
            blank = document.without_labels()
            predictions.append(replace(blank, links=self._links(blank, self._head_units(document))))
        return predictions

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        state = {"chosen": self.chosen, **self._save(folder)}
        (folder / STATE_FILE).write_text(json.dumps(state, indent=2) + "\n", encoding="utf-8")

    def load_state(self, folder: Path) -> None:
        """Restore what `save` wrote, into a baseline made with the same arguments."""
        try:
            state = json.loads((folder / STATE_FILE).read_text(encoding="utf-8"))
            self.chosen = state["chosen"]
            self._load(folder, state)
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise InputError(
                f"{folder}: the saved baseline is incomplete or damaged ({error}).\n"
                "Copy the whole folder again, or run `fit` again."
            ) from error

    @abstractmethod
    def _links(self, document: Document, head_units: Sequence[int]) -> tuple[Link, ...]:
        """Links onto `head_units` only. The document has no labels."""

    def _save(self, folder: Path) -> dict[str, Any]:
        """Write any weights, and return the rest of the state as JSON values."""
        return {}

    def _load(self, folder: Path, state: dict[str, Any]) -> None:  # noqa: B027
        """Undo `_save`."""

    def _head_units(self, document: Document) -> Sequence[int]:
        if self.heads_given and document.links is not None:
            return sorted(document.head_units)
        return range(len(document.units))

    def _strict_score(self, gold: Sequence[Document], predicted: Sequence[Document]) -> float:
        """Strict macro F1, or link F1 where links have no types."""
        measure = measures(self.scheme, ["relation"])[0]
        return measure.average(confusions(measure, gold, predicted).sum(axis=0))


def labelled(documents: Sequence[Document], split: str) -> list[Document]:
    """The documents whose links are known, of which one at least must have a link."""
    if not any(document.links for document in documents):
        raise InputError(
            f"the {split} split has no links, and this baseline needs some.\nAdd documents with links to it."
        )
    return [document for document in documents if document.links is not None]
