"""Short names that tell runs apart, and do not say where a machine keeps things."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

Settings = Mapping[str, Any]

# Runs that differ in no more than these are repeats of one system, or points on its curve.
REPEATS = ("seed_everything", "data.fold", "data.train_size")
MOST_KEYS = 3  # in a name; with more, the run's folder is easier to read


def without_places(runs: Sequence[Settings]) -> list[dict[str, Any]]:
    """A path keeps its distinctive end."""
    values = [value for settings in runs for value in settings.values()]
    paths = {_parts(item) for value in values for item in (value if isinstance(value, list) else [value])}

    def short(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(short, value))
        return _end(parts, paths) if (parts := _parts(value)) else value

    return [{key: short(value) for key, value in settings.items()} for settings in runs]


def distinguishing_tags(runs: Sequence[Settings], folders: Sequence[Path | None]) -> list[dict[str, Any]]:
    """For runs that their own tags do not tell apart. Repeats get the same, and no other runs do."""
    keys = [key for key in dict.fromkeys(key for settings in runs for key in settings) if key not in REPEATS]
    differing = [key for key in keys if any(settings.get(key) != runs[0].get(key) for settings in runs)]
    described = [_described(settings, differing) for settings in runs]
    systems = [json.dumps(tags, sort_keys=True) for tags in described]
    first = {system: _parts(str(folders[systems.index(system)])) for system in systems}
    places = list(first.values())
    return [
        {"folder": _end(first[system], places)}
        if len(tags) > MOST_KEYS and first[system] and places.count(first[system]) == 1
        else tags
        for system, tags in zip(systems, described, strict=True)
    ]


def _described(settings: Settings, keys: Sequence[str]) -> dict[str, Any]:
    if "baseline" in settings and "baseline" in keys:
        keys = [key for key in keys if key in ("baseline", "model.window", "model.heads_given")]
    return {
        key: settings[key] if key == "baseline" else f"{key.rpartition('.')[2]}={settings[key]}"
        for key in keys
        if key in settings
    }


def _parts(value: Any) -> tuple[str, ...]:
    """Of an absolute path, without the folders that only tell repeats apart."""
    if not (isinstance(value, str) and Path(value).is_absolute()):
        return ()
    return tuple(part for part in Path(value).parts[1:] if not re.fullmatch(r"((seed|fold)-\d+,?)+", part))


def _end(parts: tuple[str, ...], paths: Collection[tuple[str, ...]]) -> str:
    length = 1
    while any(other != parts and other[-length:] == parts[-length:] for other in paths):
        length += 1
    return "/".join(parts[-length:])
