"""Reads config files and flags, and turns what is wrong with them into one message."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn

import yaml
from jsonargparse import Namespace
from omegaconf.errors import OmegaConfBaseException
from pytorch_lightning.cli import LightningArgumentParser

from configs import find_config
from datamodules.errors import InputError
from datamodules.formats.decoding import decode

_UNKNOWN_KEY = re.compile(r"(?:Unrecognized arguments: --|(?:option|key) ['\"])([\w.]+)", re.IGNORECASE)


class ConfigParser(LightningArgumentParser):
    def error(self, message: str, ex: Exception | None = None) -> NoReturn:
        message = message.removeprefix("Validation failed: ").strip()
        unknown = _UNKNOWN_KEY.search(message)
        keys = [action.dest for action in self._actions]
        group = re.search(r"Group '([\w.]+)'", message)
        key = ".".join(match[1] for match in (group, unknown) if match)
        key = ".".join(key.split(".")[:2])  # anything further is an entry of a mapping
        close = get_close_matches(key, keys, n=1) if unknown and key not in keys else []
        hint = f"Did you mean {close[0]}? " if close else ""
        raise InputError(f"{message}\n{hint}`{self.prog} --help` lists the keys and their types.")

    def parse_path(self, path: Any, **options: Any) -> Namespace:
        """Each file is checked as it is read, so that an error can name it."""
        try:
            return self.parse_string(_text(Path(path)), **{**options, "_skip_validation": False})
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        except OmegaConfBaseException as error:
            reason = " ".join(str(error).split())
            raise InputError(
                f"{path}: {reason}\nAn interpolation can name only keys of its own file."
            ) from error


def resolve_configs(argv: Sequence[str]) -> tuple[list[str], bool]:
    """The arguments with bundled names turned into paths, and whether any of them names a corpus."""
    args = []
    for argument in joined_configs(argv):
        if argument.startswith("--config="):
            name = argument.removeprefix("--config=")
            argument = argument if _is_inline(name) else f"--config={find_config(name)}"
        args.append(argument)
    flagged = any(argument.partition("=")[0] == "--data.corpus" for argument in args)
    return args, corpus_of(args) is not None or flagged


def corpus_of(argv: Sequence[str]) -> Any:
    """The last corpus that the configs among the arguments name, if any."""
    corpus = None
    for values in configs_in(argv):
        section = values["data"] if isinstance(values.get("data"), dict) else {}
        corpus = section.get("corpus", values.get("data.corpus", corpus))
    return corpus


def configs_in(argv: Sequence[str]) -> Iterator[dict[str, Any]]:
    """The contents of each config among the arguments, in order."""
    for argument in joined_configs(argv):
        if argument.startswith("--config="):
            yield read_config(argument.removeprefix("--config="))


def joined_configs(argv: Sequence[str]) -> list[str]:
    """The arguments, with every config in the form `--config=NAME`."""
    args: list[str] = []
    for argument in argv:
        if args and args[-1] in ("--config", "-c"):
            args[-1] = f"--config={argument}"
        else:
            args.append(argument)
    return args


def around(argv: Sequence[str], variant: Mapping[str, Any]) -> list[str]:
    """The arguments of a stage or a grid point: its `config` lies under `argv`, and its other keys on top."""
    keys = dict(variant)
    configs = keys.pop("config", [])
    under = [f"--config={name}" for name in (configs if isinstance(configs, list) else [configs])]
    # One entry of a mapping, such as model.heads.relation, can be set by a flag alone.
    entries = [f"--{key}={json.dumps(keys.pop(key))}" for key in list(keys) if key.count(".") > 1]
    return [*under, *argv, *([inline(keys)] if keys else []), *entries]


def inline(values: Mapping[str, Any]) -> str:
    """As one argument. YAML reads some words as dates, which JSON has only as text."""
    return f"--config={json.dumps(values, default=str)}"


def _is_inline(name: str) -> bool:
    return name.startswith("{")


def _text(file: Path) -> str:
    return decode(file.read_bytes(), str(file)).removeprefix("\ufeff")


def read_config(name: str) -> dict[str, Any]:
    """From a bundled name, a file, or a mapping written out."""
    file = name if _is_inline(name) else find_config(name)
    try:
        values = yaml.safe_load(file if isinstance(file, str) else _text(file))
    except yaml.YAMLError as error:
        reason = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise InputError(f"{file} is not valid YAML: {reason}\nCorrect it there.") from error
    if not isinstance(values, dict):
        raise InputError(
            f"{file} holds no settings.\nWrite them as keys, such as `trainer: {{max_epochs: 3}}`."
        )
    return values
