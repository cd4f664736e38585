"""The `sweep` section of a config, and the commands that it stands for."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import product
from pathlib import Path
from typing import Any, Literal

from datamodules.errors import InputError
from lightning_modules.config_parser import around, configs_in, inline, joined_configs, read_config

REPEATS = {"seed_everything": "seed", "data.fold": "fold"}
NAME_LENGTH = 80


@dataclass(frozen=True)
class Point:
    folder: Path  # inside the sweep's
    argv: list[str]  # of the command, without --out


@dataclass
class SweepPlan:
    """A run for every combination. All other keys and flags go to every run.

    Args:
        command: What each run is.
        grid: Per axis, its values. An axis is a config key or `config` with a list; or any name with a
            mapping from names to variants, each with `config` and further keys.
        workers: How many runs at once. By default, one per GPU, or one.
    """

    command: Literal["fit", "pretrain", "transfer", "active"] = "fit"
    grid: dict[str, list[Any] | dict[str, dict[str, Any]]] = field(default_factory=dict)
    workers: int | None = None

    def points(self, shared: Sequence[str]) -> list[Point]:
        """Repeats of one system follow each other, in one folder."""
        if not self.grid or not all(self.grid.values()) or (self.workers is not None and self.workers < 1):
            raise InputError(
                "there is nothing to run.\nGive sweep.grid some values, as in {seed_everything: [1, 2, 3]}, "
                "and leave sweep.workers at 1 or more."
            )
        axes = sorted(self.grid, key=lambda axis: axis in REPEATS)
        points: dict[Path, Point] = {}
        for choice in product(*(self._values(axis) for axis in axes)):
            named = dict(zip(axes, (name for name, _ in choice), strict=True))
            system = [name for axis, name in named.items() if axis not in REPEATS]
            repeat = [f"{REPEATS[axis]}-{name}" for axis, name in named.items() if axis in REPEATS]
            folder = Path(*(_folder_name(",".join(names)) for names in (system, repeat) if names))
            if folder in points:
                raise InputError(f"two points of the grid are named {folder}.\nRemove the repeated value.")
            variants = [variant for _, variant in choice]
            argv = around(
                shared, {"config": [c for variant in variants for c in _listed(variant.get("config"))]}
            )
            for variant in variants:
                argv = around(argv, {key: value for key, value in variant.items() if key != "config"})
            tags = _tags_in(argv) | {axis: name for axis, name in named.items() if axis not in REPEATS}
            points[folder] = Point(folder, [*argv, f"--tags={json.dumps(tags, default=str)}"])
        return list(points.values())

    def _values(self, axis: str) -> list[tuple[str, dict[str, Any]]]:
        """Each value's name, and what it sets."""
        values = self.grid[axis]
        if isinstance(values, dict):
            return list(values.items())
        if axis == "config":
            return [("+".join(Path(str(c)).stem for c in _listed(value)), {axis: value}) for value in values]
        prefix = "" if axis in REPEATS or axis == "active.strategy" else f"{axis.rpartition('.')[2]}="
        return [(prefix + (v if isinstance(v, str) else json.dumps(v)), {axis: v}) for v in values]


def separate(argv: Sequence[str]) -> tuple[list[str], list[str]]:
    """The arguments that are the sweep's own, and those for its runs."""
    own: list[str] = []
    shared: list[str] = []
    target = shared
    for argument in joined_configs(argv):
        values = read_config(argument.removeprefix("--config=")) if argument.startswith("--config=") else {}
        mine = {key: values.pop(key) for key in list(values) if key.partition(".")[0] in ("sweep", "out")}
        if mine:
            own.append(inline(mine))
            shared += [inline(values)] if values else []
            continue
        if argument.startswith("--") or argument == "-h":
            flag = re.split(r"[.=]", argument)[0]
            target = own if flag in ("--sweep", "--out", "--print_config", "--help", "-h") else shared
        target.append(argument)
    return own, shared


def _tags_in(argv: Sequence[str]) -> dict[str, Any]:
    tags: dict[str, Any] = {}
    for values in configs_in(argv):
        if isinstance(values.get("tags"), dict):
            tags |= values["tags"]
    return tags


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _folder_name(name: str) -> str:
    safe = re.sub(r"[^\w.,+=-]+", "_", name.replace(", ", ",")).strip("._")
    # Names that differ only in what was dropped must stay apart.
    if not safe or len(safe) > NAME_LENGTH or re.search(r"[^\w.,+=/ -]", name):
        return f"{safe[:NAME_LENGTH]}-{sha256(name.encode()).hexdigest()[:6]}"
    return safe
