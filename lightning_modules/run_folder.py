"""The folder that a run writes."""

import json
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout

from datamodules import ranks
from datamodules.atomic import STAGE_PREFIX, write_text
from datamodules.document import Document
from datamodules.errors import InputError
from datamodules.formats import write_documents
from lightning_modules.run_identity import ADDED_KEYS, decisive

Config = dict[str, Any]

DEFAULT_PARENT = Path("runs")
LOCK = ".lock"


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.config = path / "config.yaml"
        self.metrics = path / "metrics.json"
        self.predictions = path / "predictions.jsonl"
        self.checkpoints = path / "checkpoints"
        self.model = path / "model"

    @classmethod
    def unused(cls, out: str | Path | None, name: str) -> "RunFolder":
        """`out` if nothing is there yet, or else an error; without `out`, the first free `runs/NAME-N`."""
        if out is None:
            paths = (DEFAULT_PARENT / f"{name}-{number}" for number in count(1))
            return cls(next(path for path in paths if not path.exists()))
        folder = cls(Path(out))
        if folder.path.exists() and (not folder.path.is_dir() or any(map(_matters, folder.path.iterdir()))):
            raise folder._taken()
        return folder

    @classmethod
    def of_checkpoint(cls, checkpoint: str) -> "RunFolder":
        return cls(Path(checkpoint).resolve().parent.parent)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep other commands out, for the whole job. The lock goes with the process, however that ends."""
        lock = FileLock(self.path / LOCK, timeout=0)
        try:
            ranks.from_first(lambda: self._lock(lock))
            yield
        finally:
            if lock.is_locked:
                lock.release()
                self._remove_if_empty()

    @contextmanager
    def claimed(self, config: Mapping[str, Any], resuming: bool = False) -> Iterator[None]:
        """Hold the folder and write the config. A new run that fails before it saves anything is undone."""
        with self.held():
            if not resuming:
                ranks.from_first(lambda: self.unused(self.path, ""))
            ranks.from_first(lambda: self.write_config(config))
            try:
                yield
            except BaseException:
                if ranks.rank() == 0:
                    self._undo_if_fruitless()
                raise

    def read_config(self) -> Config:
        try:
            config = yaml.safe_load(self.config.read_bytes())
        except yaml.YAMLError:
            config = None
        if not isinstance(config, dict):
            raise InputError(f"{self.config} is damaged.\nRestore it, or remove the folder to run it afresh.")
        return config

    def read_metrics(self) -> dict[str, float]:
        try:
            return dict(json.loads(self.metrics.read_bytes()))
        except (ValueError, TypeError) as error:
            raise InputError(f"{self.metrics} is damaged.\nRemove it, and resume the run.") from error

    def write_config(self, config: Mapping[str, Any]) -> None:
        write_text(self.config, yaml.safe_dump(dict(config), sort_keys=False))

    def write_results(self, metrics: Mapping[str, float], predictions: Sequence[Document]) -> None:
        if predictions:
            write_documents(predictions, "jsonl", self.predictions)
        # Last, so that its presence means a finished run.
        write_text(self.metrics, json.dumps(metrics, indent=2) + "\n")

    def check_same(self, config: Mapping[str, Any], free: Collection[str] = ()) -> None:
        """Refuse a folder that holds anything but this run. `free` are further keys that may differ."""
        if not self.config.exists():
            self.unused(self.path, "")
            return
        stored, asked = ADDED_KEYS | decisive(self.read_config()), decisive(config)
        other_command = ("active.strategy" in stored) != ("active.strategy" in asked)
        if other_command or "seed_everything" not in stored or "model.encoder" not in stored:
            raise self._taken()
        for key in (key for key in stored if key in asked and key not in free):
            if stored[key] != asked[key]:
                raise InputError(
                    f"{self.path} holds a run with {key} {stored[key]}, not {asked[key]}, and was left as it "
                    "is.\nResume it with its own settings, or choose a new --out."
                )

    def _lock(self, lock: FileLock) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(
                f"another command is at work in {self.path}.\nWait for it to end, or choose a new --out."
            ) from None
        for leftover in (*self.path.glob(f"{STAGE_PREFIX}*"), *self.checkpoints.glob(f"{STAGE_PREFIX}*")):
            shutil.rmtree(leftover, ignore_errors=True)

    def _undo_if_fruitless(self) -> None:
        """Let the corrected command use the folder."""
        preliminary = {self.config, self.path / "hparams.yaml", *self.path.glob("events.out.tfevents.*")}
        with suppress(OSError):
            self.checkpoints.rmdir()
        if all(entry in preliminary or not _matters(entry) for entry in self.path.iterdir()):
            for path in preliminary:
                path.unlink(missing_ok=True)

    def _remove_if_empty(self) -> None:
        if not any(map(_matters, self.path.iterdir())):
            with suppress(OSError):
                (self.path / LOCK).unlink(missing_ok=True)
                self.path.rmdir()

    def _taken(self) -> InputError:
        unfinished = self.config.exists() and not self.metrics.exists()
        resume = ", or resume that run with --ckpt_path last" if unfinished else ""
        return InputError(f"{self.path} is in use, and was left as it is.\nChoose a new --out{resume}.")


def _matters(entry: Path) -> bool:
    """A killed run may leave its lock, or a file that was never finished."""
    return entry.name != LOCK and not entry.name.startswith(STAGE_PREFIX)
