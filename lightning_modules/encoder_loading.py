"""Loading a Hugging Face encoder, and refusing one that does not suit."""

import logging
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers import AutoConfig, AutoModel, AutoTokenizer

from datamodules.errors import InputError
from lightning_modules.frozen_layers import FrozenLayers
from lightning_modules.settings import ModelSettings

log = logging.getLogger(__name__)

DEFAULT_LENGTH = 512


def rehearse_encoder(settings: ModelSettings, saved: Path | None) -> None:
    """Raise what building the encoder would, without reading its weights."""
    with torch.device("meta"):
        network, tokenizer = load_encoder(settings, saved, weights=False)
    max_length(settings, network, tokenizer)
    if settings.frozen_share:
        FrozenLayers(network, settings.frozen_share, thawing=False)


def load_encoder(settings: ModelSettings, saved: Path | None, weights: bool = True) -> tuple[Any, Any]:
    """The network and its tokenizer. From `saved`, or without `weights`, the network is untrained."""
    # Their report of unused pre-training weights reads like a fault, and is none here.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    source = str(saved or settings.encoder)
    try:
        config = AutoConfig.from_pretrained(source, trust_remote_code=False)
        tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        _check_kind(source, config, tokenizer)
        for name in ("attention_probs_dropout_prob", "attention_dropout"):
            if settings.attention_dropout is not None and hasattr(config, name):
                setattr(config, name, settings.attention_dropout)
        if settings.encoder_layers and settings.encoder_layers < config.num_hidden_layers:
            log.info("%s: using %d of %d layers", source, settings.encoder_layers, config.num_hidden_layers)
            config.num_hidden_layers = settings.encoder_layers
        if saved or not weights:
            return AutoModel.from_config(config, dtype=torch.float32), tokenizer
        return AutoModel.from_pretrained(source, config=config, dtype=torch.float32), tokenizer
    except InputError:
        raise
    except Exception as error:  # The hub, safetensors and tokenizers share no narrower class.
        reason = str(error).strip().partition("\n")[0]
        fix = (
            "Copy the whole model folder again."
            if saved
            else "Check the name on huggingface.co and your network, or give --model.encoder a local folder."
        )
        raise InputError(f"cannot load the encoder {source}: {reason}\n{fix}") from error


def _check_kind(source: str, config: Any, tokenizer: Any) -> None:
    special = (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id)
    if config.is_encoder_decoder or None in special:
        raise InputError(
            f"{source} is not a text encoder with start, separator and padding tokens.\n"
            "Give --model.encoder one of the BERT or RoBERTa kind."
        )
    # Without its files, transformers makes up a tokenizer that reads every word as unknown.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(f"{source} has no vocabulary.\nPut the encoder's tokenizer files beside its config.")


def max_length(settings: ModelSettings, network: Any, tokenizer: Any) -> int:
    limit = getattr(network.config, "max_position_embeddings", DEFAULT_LENGTH)
    positions = getattr(getattr(network, "embeddings", None), "position_embeddings", None)
    if getattr(positions, "padding_idx", None) is not None:
        limit -= positions.padding_idx + 1  # type: ignore[union-attr]  # RoBERTa counts from after it
    limit = min(limit, tokenizer.model_max_length)
    if settings.max_length is not None and settings.max_length > limit:
        raise InputError(
            f"model.max_length is {settings.max_length}, but {settings.encoder} reads {limit} tokens.\n"
            f"Set it to {limit} or less."
        )
    return settings.max_length or min(limit, DEFAULT_LENGTH)
