"""The folder that a run writes."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from datamodules.atomic import replacing
from datamodules.document import Document
from datamodules.errors import InputError
from datamodules.formats import write_documents

DEFAULT_PARENT = Path("runs")


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.config = path / "config.yaml"
        self.metrics = path / "metrics.json"
        self.predictions = path / "predictions.jsonl"
        self.checkpoints = path / "checkpoints"
        self.model = path / "model"

    @classmethod
    def unused(cls, out: str | None, name: str) -> "RunFolder":
        """`out` if nothing is there yet, or else an error; without `out`, the first free `runs/NAME-N`."""
        if out is None:
            paths = (DEFAULT_PARENT / f"{name}-{number}" for number in count(1))
            return cls(next(path for path in paths if not path.exists()))
        folder = cls(Path(out))
        if folder.path.exists() and (not folder.path.is_dir() or any(folder.path.iterdir())):
            raise folder._taken()
        return folder

    @classmethod
    def of_checkpoint(cls, checkpoint: str) -> "RunFolder":
        return cls(Path(checkpoint).resolve().parent.parent)

    def claim(self, config: Mapping[str, Any]) -> None:
        """Write the config. Of two runs that start in one folder at once, only one gets past this."""
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            self.config.touch(exist_ok=False)
        except FileExistsError:
            raise self._taken() from None
        self.write_config(config)

    def release_if_fruitless(self) -> None:
        """After a failure before the first checkpoint, let the corrected command use the folder."""
        if not any(self.checkpoints.glob("*")):
            for path in (self.config, self.path / "hparams.yaml", *self.path.glob("events.out.tfevents.*")):
                path.unlink(missing_ok=True)
            with suppress(OSError):
                self.path.rmdir()

    def read_config(self) -> dict[str, Any]:
        return yaml.safe_load(self.config.read_bytes())

    def write_config(self, config: Mapping[str, Any]) -> None:
        _write(self.config, yaml.safe_dump(dict(config), sort_keys=False))

    def write_results(self, metrics: Mapping[str, float], predictions: Sequence[Document]) -> None:
        if predictions:
            write_documents(predictions, "jsonl", self.predictions)
        # Last, so that its presence means a finished run.
        _write(self.metrics, json.dumps(metrics, indent=2) + "\n")

    def _taken(self) -> InputError:
        last = self.checkpoints / "last.ckpt"
        resume = f", or resume that run with --ckpt_path {last}" if last.exists() else ""
        return InputError(f"{self.path} is in use, and was left as it is.\nChoose a new --out{resume}.")


def _write(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8")
