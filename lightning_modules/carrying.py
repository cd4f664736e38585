"""Starting from a saved model: which settings follow from it, and which weights carry over."""

import logging
from collections.abc import Mapping
from typing import Any

from datamodules.errors import InputError
from lightning_modules.joint import JointModel
from lightning_modules.model import ArgumentModel
from lightning_modules.module import EncoderModule
from lightning_modules.pretraining import PretrainingModel

log = logging.getLogger(__name__)

BINDING = ("encoder", "encoder_layers")
INHERITED = (*BINDING, "layout", "width", "cues", "max_length", "frozen_share", "learning_rate")


def inherited(source: Mapping[str, Any]) -> dict[str, Any]:
    """The `model` keys that a run takes from its source, unless its own configs set them."""
    return {key: source[key] for key in INHERITED if key in source}


def check_encoder(source: Mapping[str, Any], target: Mapping[str, Any], name: str) -> None:
    for key in BINDING:
        if source[key] != target[key]:
            raise InputError(
                f"model.{key} is {target[key]}, but {name} has {source[key]}, and its weights fit no other.\n"
                f"Leave model.{key} unset, or set it to {'null' if source[key] is None else source[key]}."
            )


def carry(source: EncoderModule, target: EncoderModule, with_heads: bool) -> None:
    """Copy the weights that mean the same in both models, and log what is loaded and what is new."""
    target.encoder.network.load_state_dict(source.encoder.network.state_dict())
    loaded, new = ["encoder"], []
    if target.encoder.markers and source.encoder.markers:
        target.encoder.markers.load_state_dict(source.encoder.markers.state_dict())
    elif target.encoder.markers:
        new.append("marker embeddings")
    if isinstance(target, PretrainingModel):
        for name, head in target.heads.items():
            known = with_heads and isinstance(source, PretrainingModel) and name in source.heads
            if known:
                head.load_state_dict(source.get_submodule(f"heads.{name}").state_dict())
            elif name == "masked_lm":
                target.load_published_head()
                continue
            (loaded if known else new).append(name)
    for member in _members(target):
        donor = _closest(_members(source), member) if with_heads else None
        prefix = f"{member.scheme.name} " if isinstance(target, JointModel) else ""
        taken, fresh = _carry_heads(donor, member)
        loaded += [prefix + part for part in taken]
        new += [prefix + part for part in fresh]
    log.info("loaded: %s", "; ".join(loaded))
    log.info("new: %s", "; ".join(new) or "nothing")


def _members(model: EncoderModule) -> list[ArgumentModel]:
    return [module for module in model.modules() if isinstance(module, ArgumentModel)]


def _closest(sources: list[ArgumentModel], target: ArgumentModel) -> ArgumentModel | None:
    """Of the sources whose features fit, the one with the target's scheme, or else most of its heads."""
    fitting = [
        source
        for source in sources
        if type(source.features) is type(target.features)
        and source.features.unit_size == target.features.unit_size
    ]
    return max(
        fitting,
        key=lambda s: (s.scheme.name == target.scheme.name, len(s.weights.keys() & target.weights.keys())),
        default=None,
    )


def _carry_heads(source: ArgumentModel | None, target: ArgumentModel) -> tuple[list[str], list[str]]:
    if source is None:
        return [], ["features", *target.weights]
    # Only the layers of model.cues can be in one and not in the other.
    lacking = target.features.load_state_dict(source.features.state_dict(), strict=False).missing_keys
    loaded, new, theirs = ["features"], ["cues"] if lacking else [], dict(source.task_heads())
    for name, head in target.task_heads():
        shared = head.take_over(theirs[name]) if name in theirs else []
        missing = [label for label in head.classes if label not in shared]
        if shared and missing:
            loaded.append(f"{name} ({', '.join(shared)})")
            new.append(f"{name} ({', '.join(missing)})")
        else:
            (new if missing or name not in theirs else loaded).append(name)
    return loaded, new
