"""Writing and reading a checkpoint, and telling whether a run may continue from it."""

import io
from pathlib import Path
from typing import Any

import torch
from pytorch_lightning.plugins import TorchCheckpointIO

from datamodules.atomic import replacing
from datamodules.errors import InputError
from lightning_modules.module import CHECKPOINT_VERSION, EncoderModule
from lightning_modules.saved_model import build
from lightning_modules.settings import ADDED_SETTINGS, SPEED_SETTINGS


class AtomicCheckpoints(TorchCheckpointIO):
    """Lightning's own stages the file in the system's temporary folder, from where a move is a copy."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        # Through memory: written by torch itself, a full disk would not be reported as such.
        content = io.BytesIO()
        torch.save(checkpoint, content)
        with replacing(path, durable=True) as new:
            new.write_bytes(content.getbuffer())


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


def model_from_checkpoint(path: str | Path) -> EncoderModule:
    """Unlike a saved model, a checkpoint needs its encoder for the tokenizer."""
    checkpoint = read_checkpoint(path)
    model = build(checkpoint["argweave"])
    model.load_state_dict(checkpoint["state_dict"])
    return model.eval()


def check_resumable(path: str | Path, model: EncoderModule) -> None:
    stored = read_checkpoint(path)["argweave"]
    if stored["kind"] != model.kind or list(stored.get("corpora", ())) != list(getattr(model, "corpora", ())):
        raise InputError(f"{path} is from another kind of run.\nResume with that run's own config.yaml.")
    stored["settings"] = ADDED_SETTINGS | stored["settings"]
    for section, values in model.description().items():
        if section == "corpora":
            continue
        for key in stored[section].keys() & values.keys():
            if stored[section][key] != values[key] and key not in SPEED_SETTINGS:
                raise InputError(
                    f"{path} was trained with {key} {stored[section][key]}, not {values[key]}.\n"
                    "Resume with that run's own config.yaml as --config."
                )
