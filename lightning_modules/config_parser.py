"""Reads config files and flags, and turns what is wrong with them into one message."""

import re
from collections.abc import Sequence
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
        close = get_close_matches(unknown[1], keys, n=1) if unknown and unknown[1] not in keys else []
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
    args, files = list(argv), []
    for index, argument in enumerate(args):
        if argument.startswith("--config="):
            files.append(find_config(argument.removeprefix("--config=")))
            args[index] = f"--config={files[-1]}"
        elif argument in ("--config", "-c") and index + 1 < len(args):
            files.append(find_config(args[index + 1]))
            args[index + 1] = str(files[-1])
    named = [_names_corpus(file) for file in files]
    return args, any(named) or any(argument.partition("=")[0] == "--data.corpus" for argument in args)


def _text(file: Path) -> str:
    return decode(file.read_bytes(), str(file)).removeprefix("\ufeff")


def _names_corpus(file: Path) -> bool:
    try:
        values = yaml.safe_load(_text(file))
    except yaml.YAMLError as error:
        reason = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise InputError(f"{file} is not valid YAML: {reason}\nCorrect it there.") from error
    if not isinstance(values, dict):
        raise InputError(
            f"{file} holds no settings.\nWrite them as keys, such as `trainer: {{max_epochs: 3}}`."
        )
    return "data.corpus" in values or (isinstance(values.get("data"), dict) and "corpus" in values["data"])
