"""The bundled configs."""

from pathlib import Path

from datamodules.errors import InputError, unknown_name

FOLDER = Path(__file__).parent


def bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.rglob("*.yaml"))}


def find_config(name: str) -> Path:
    """A bundled name, or else a file. `./NAME` is always the file."""
    known = bundled()
    if name in known:
        return known[name]
    if Path(name).is_file():
        return Path(name)
    if Path(name).suffix or "/" in name:
        raise InputError(f"{name}: there is no such config file.\nCheck the path, or give a bundled name.")
    raise unknown_name("config", name, known)
