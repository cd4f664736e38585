"""The `model/` folder: JSON and safetensors only, so that it loads offline, anywhere, without pickle."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_model, save_model

from datamodules.atomic import replacing
from datamodules.errors import InputError
from datamodules.scheme import Scheme
from lightning_modules.baselines import BASELINES, Baseline
from lightning_modules.joint import JointModel
from lightning_modules.model import ArgumentModel
from lightning_modules.module import EncoderModule
from lightning_modules.pretraining import PretrainingModel
from lightning_modules.settings import ModelSettings

FORMAT_VERSION = 1
MANIFEST = "argweave.json"
WEIGHTS = "model.safetensors"

System = EncoderModule | Baseline
KINDS: dict[str, Any] = {kind.kind: kind for kind in (ArgumentModel, JointModel, PretrainingModel)}


@dataclass(frozen=True)
class SavedModel:
    system: System
    data: dict[str, Any]  # the `data` section that it was trained with
    joint: dict[str, dict[str, Any]] = field(default_factory=dict)  # the same, for each further corpus


def save(folder: Path, system: System, config: Mapping[str, Any], card: str) -> None:
    joint = {corpus["name"]: corpus["data"] for corpus in config["joint"]["corpora"]}
    manifest = {"format_version": FORMAT_VERSION, "data": config["data"], "joint": joint}
    with replacing(folder, durable=True) as new:
        new.mkdir()
        if isinstance(system, Baseline):
            settings = {"window": system.window, "heads_given": system.heads_given, "seed": system.seed}
            manifest |= {
                "baseline": config["baseline"],
                "settings": settings,
                "scheme": system.scheme.to_dict(),
            }
            system.save(new)
        else:
            manifest |= {"kind": system.kind, **system.description()}
            system.encoder.save_description(new)
            try:
                save_model(system, str(new / WEIGHTS))
            except SafetensorError as error:
                raise OSError(None, str(error), str(folder)) from error
        (new / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        (new / "README.md").write_text(card, encoding="utf-8")


def build(description: dict[str, Any], saved: Path | None = None) -> EncoderModule:
    return KINDS[description["kind"]].from_description(description, saved)


def load(location: str | Path) -> SavedModel:
    """From a run folder, its `model/`, or a Hugging Face name. A model comes in eval mode."""
    folder, manifest = find(location)
    with _damage(folder):
        if "baseline" in manifest:
            scheme = Scheme.from_dict(manifest["scheme"])
            baseline = BASELINES[manifest["baseline"]](scheme, **manifest["settings"])
            baseline.load_state(folder)
            return SavedModel(baseline, manifest["data"])
        model = build(manifest, folder)
        load_model(model, folder / WEIGHTS)
        return SavedModel(model.eval(), manifest["data"], manifest["joint"])


def find(location: str | Path) -> tuple[Path, dict[str, Any]]:
    """The model's own folder and its manifest, without reading the weights."""
    folder = _find(location)
    with _damage(folder):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"{folder} has format version {manifest['format_version']}, and this argweave reads up to "
                f"{FORMAT_VERSION}.\nUpgrade argweave."
            )
    return folder, manifest


def source_settings(location: str | Path) -> dict[str, Any]:
    """The `model` section of a model that a run is to start from."""
    folder, manifest = find(location)
    if "baseline" in manifest:
        raise InputError(f"{location} is a baseline, which has no weights to start from.\nGive a model.")
    with _damage(folder):
        (folder / WEIGHTS).stat()
        return asdict(ModelSettings(**manifest["settings"]))


@contextmanager
def _damage(folder: Path) -> Iterator[None]:
    try:
        yield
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
