"""The `model/` folder: JSON and safetensors only, so that it loads offline, anywhere, without pickle."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_model, save_model

from datamodules.atomic import replacing
from datamodules.errors import InputError
from datamodules.scheme import Scheme
from lightning_modules.baselines import BASELINES, Baseline
from lightning_modules.model import ArgumentModel

FORMAT_VERSION = 1
MANIFEST = "argweave.json"
WEIGHTS = "model.safetensors"

System = ArgumentModel | Baseline


@dataclass(frozen=True)
class SavedModel:
    system: System
    data: dict[str, Any]  # the `data` section that it was trained with


def save(folder: Path, system: System, config: Mapping[str, Any], card: str) -> None:
    manifest = {"format_version": FORMAT_VERSION, "scheme": system.scheme.to_dict(), "data": config["data"]}
    with replacing(folder) as new:
        new.mkdir()
        if isinstance(system, Baseline):
            settings = {"window": system.window, "heads_given": system.heads_given, "seed": system.seed}
            manifest |= {"baseline": config["baseline"], "settings": settings}
            system.save(new)
        else:
            manifest |= system.description()
            system.encoder.save_description(new)
            save_model(system, str(new / WEIGHTS))
        (new / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        (new / "README.md").write_text(card, encoding="utf-8")


def load(location: str | Path) -> SavedModel:
    """From a run folder, its `model/`, or a Hugging Face name. A model comes in eval mode."""
    folder = _find(location)
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"{folder} has format version {manifest['format_version']}, and this argweave reads up to "
                f"{FORMAT_VERSION}.\nUpgrade argweave."
            )
        scheme = Scheme.from_dict(manifest["scheme"])
        if "baseline" in manifest:
            baseline = BASELINES[manifest["baseline"]](scheme, **manifest["settings"])
            baseline.load_state(folder)
            return SavedModel(baseline, manifest["data"])
        model = ArgumentModel.from_description(manifest, saved=folder)
        load_model(model, folder / WEIGHTS)
        return SavedModel(model.eval(), manifest["data"])
    except (ValueError, KeyError, TypeError, RuntimeError, FileNotFoundError, SafetensorError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"{folder}: the saved model is incomplete or damaged ({reason}).\nCopy the whole folder again."
        ) from error


def _find(location: str | Path) -> Path:
    path = Path(location).expanduser()
    if not path.exists():
        path = _from_hub(location)
    for folder in (path, path / "model"):
        if (folder / MANIFEST).is_file():
            return folder
    raise InputError(
        f"{location} holds no argweave model: it has no {MANIFEST}.\n"
        "Give the folder of a finished `fit`, or the model/ inside it."
    )


def _from_hub(location: str | Path) -> Path:
    missing = f"{location}: there is no such folder"
    owner, _, name = str(location).partition("/")
    # `runs/typo` has the shape of a hub name too, but it is a slip, and no reason to fetch anything.
    if isinstance(location, Path) or not (owner and name) or "/" in name or Path(owner).exists():
        raise InputError(f"{missing}.\nGive a run folder, its model/, or a Hugging Face name (owner/model).")
    from huggingface_hub import hf_hub_download, snapshot_download

    try:
        hf_hub_download(location, MANIFEST)  # before the weights of what may be another kind of model
        return Path(
            snapshot_download(location, allow_patterns=["*.json", "*.safetensors", "*.txt", "*.model"])
        )
    except Exception as error:  # The hub and its HTTP client share no narrower class.
        raise InputError(
            f"{missing}, and huggingface.co gave no argweave model of that name ({type(error).__name__}).\n"
            "Check the name and your network."
        ) from error
