"""Reading a checkpoint, and telling whether a run may continue from it."""

from pathlib import Path
from typing import Any

import torch

from datamodules.errors import InputError
from lightning_modules.model import CHECKPOINT_VERSION, ArgumentModel


def read_checkpoint(path: str | Path) -> dict[str, Any]:
    if not Path(path).is_file():
        raise InputError(f"{path}: there is no such checkpoint.\nGive a file from a run's checkpoints/.")
    try:
        checkpoint = torch.load(path, map_location="cpu", weights_only=True, mmap=True)
        version = checkpoint["argweave"]["version"]
    except Exception as error:  # The unpickler raises whatever it trips over.
        raise InputError(
            f"{path} is damaged, or no argweave checkpoint.\nGive another file from a run's checkpoints/."
        ) from error
    if version > CHECKPOINT_VERSION:
        raise InputError(
            f"{path} has format version {version}, and this argweave reads up to {CHECKPOINT_VERSION}.\n"
            "Upgrade argweave."
        )
    return checkpoint


def model_from_checkpoint(path: str | Path) -> ArgumentModel:
    """Unlike a saved model, a checkpoint needs its encoder for the tokenizer."""
    checkpoint = read_checkpoint(path)
    model = ArgumentModel.from_description(checkpoint["argweave"])
    model.load_state_dict(checkpoint["state_dict"])
    return model.eval()


def check_resumable(path: str | Path, model: ArgumentModel) -> None:
    stored = read_checkpoint(path)["argweave"]
    for section, values in model.description().items():
        # Keys that a later release has added are at their defaults, and no reason to refuse.
        for key in stored[section].keys() & values.keys():
            if stored[section][key] != values[key]:
                raise InputError(
                    f"{path} was trained with {key} {stored[section][key]}, not {values[key]}.\n"
                    "Resume with that run's own config.yaml as --config."
                )
