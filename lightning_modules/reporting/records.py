"""What a report needs of a finished run, small enough to keep under version control."""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from datamodules.errors import InputError
from lightning_modules.reporting.naming import distinguishing_tags, without_places
from lightning_modules.run_folder import RunFolder
from lightning_modules.run_identity import ADDED_KEYS, decisive

log = logging.getLogger(__name__)

VERSION = 1


@dataclass(frozen=True)
class Record:
    corpus: str
    seed: int | None
    tags: dict[str, Any]  # they name the system
    metrics: dict[str, float]
    settings: dict[str, Any] = field(default_factory=dict)  # flat; those that decide what is learnt
    rounds: list[dict[str, Any]] = field(default_factory=list)  # of active learning

    @property
    def size(self) -> int | None:
        return self.settings.get("data.train_size")

    def name(self, *without: str) -> str:
        words = [str(value) for key, value in self.tags.items() if key not in ("corpus", *without)]
        return (
            ", ".join(words)
            or self.settings.get("baseline")
            or str(self.settings.get("model.encoder", "model"))
        )


def read_records(paths: Sequence[str | Path]) -> list[Record]:
    """From run folders, folders that hold them at any depth, and files that `dump_records` wrote."""
    found, seen = list[tuple[Record, Path | None]](), set[Path]()
    for path in map(Path, paths):
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder.\nCheck the path.")
        if path.is_file():
            found += [(record, None) for record in _from_file(path)]
            continue
        folders = [folder for folder in run_folders(path) if folder.path.resolve() not in seen]
        seen |= {folder.path.resolve() for folder in folders}
        found += [(record, folder.path.resolve()) for folder in folders for record in _from_folder(folder)]
    if not found:
        raise InputError(
            f"{', '.join(map(str, paths))}: no finished run was found.\nGive folders with a metrics.json."
        )
    return _named([record for record, _ in found], [folder for _, folder in found])


def dump_records(records: Iterable[Record]) -> str:
    return "".join(json.dumps({"version": VERSION, **asdict(r)}, ensure_ascii=False) + "\n" for r in records)


def run_folders(path: Path) -> Iterator[RunFolder]:
    """A run's own rounds and folds are part of it."""
    folder = RunFolder(path)
    if folder.config.is_file():
        if folder.metrics.is_file():
            yield folder
        else:
            log.warning("%s is not finished, and is left out.", path)
        return
    for child in sorted(path.iterdir(), key=lambda child: (child.stat().st_mtime, child.name)):
        if child.is_dir() and not child.is_symlink() and not child.name.startswith("."):
            yield from run_folders(child)


def _from_folder(folder: RunFolder) -> Iterator[Record]:
    config = folder.read_config()
    metrics = {
        key: round(v, 6) for key, v in folder.read_metrics().items() if not key.startswith("left_out/")
    }
    further = {corpus["name"]: corpus for corpus in config.get("joint", {}).get("corpora", ())}
    settings = decisive(config) | {"joint.corpora": list(further)}
    for name, own in further.items():
        settings |= {f"joint.{name}.{key}": value for key, value in decisive(own).items() if key != "name"}
    # Without the added keys that are off, a run is a repeat of one from before they existed.
    settings = {key: v for key, v in settings.items() if v not in (None, [], {}, ADDED_KEYS.get(key))}
    curve = folder.path / "curve.json"
    try:
        rounds = json.loads(curve.read_bytes())["rounds"] if curve.exists() else []
        corpus = config["data"]["corpus"]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder.path} is damaged, or no run of argweave.\nLeave it out.") from error
    rounds = [row | {"scores": {key: round(v, 4) for key, v in row["scores"].items()}} for row in rounds]
    record = Record(
        corpus, config.get("seed_everything"), config.get("tags") or {}, metrics, settings, rounds
    )
    yield record
    for name in further:
        own = {
            key.replace(f"/{name}/", "/", 1): value for key, value in metrics.items() if f"/{name}/" in key
        }
        yield replace(record, corpus=name, metrics=own)


def _from_file(path: Path) -> Iterator[Record]:
    for number, line in enumerate(path.read_bytes().splitlines(), start=1):
        if not line.strip():
            continue
        try:
            values = json.loads(line)
            version = values.pop("version")
            if version > VERSION:
                raise InputError(f"{path} is version {version} of the format.\nUpgrade argweave.")
            yield Record(**values)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"{path}, line {number}: this is no record of a run.\n"
                "Give run folders, or a report's runs.jsonl."
            ) from error


def _named(records: list[Record], folders: list[Path | None]) -> list[Record]:
    """Runs are averaged only if they are repeats. Where tags do not tell them apart, further ones do."""
    settings = without_places([record.settings for record in records])
    alike: dict[str, list[int]] = {}
    for index, record in enumerate(records):
        group = json.dumps([record.corpus, record.tags, bool(record.rounds)], sort_keys=True)
        alike.setdefault(group, []).append(index)
    extra: dict[int, dict[str, Any]] = {}
    for indices in alike.values():
        tags = distinguishing_tags([settings[i] for i in indices], [folders[i] for i in indices])
        extra.update(zip(indices, tags, strict=True))
    return [replace(r, tags=r.tags | extra[i], settings=settings[i]) for i, r in enumerate(records)]
