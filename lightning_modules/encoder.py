"""The shared Hugging Face encoder: token blocks in, one vector per slot out."""

import logging
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from datamodules.batching.batch import Batch
from datamodules.errors import InputError
from datamodules.layouts.tokenizer import UnitTokenizer
from lightning_modules.frozen_layers import FrozenLayers
from lightning_modules.settings import ModelSettings

log = logging.getLogger(__name__)

DEFAULT_LENGTH = 512


class Slots(NamedTuple):
    means: Tensor  # [slots, size]
    firsts: Tensor  # [slots, size]; the state of each slot's first token


class Encoder(nn.Module):
    """`saved` is a folder with the encoder's config and tokenizer; the caller then loads the weights."""

    def __init__(self, settings: ModelSettings, markers: int, saved: Path | None = None) -> None:
        super().__init__()
        self.network, tokenizer = _load(settings, saved)
        # Nothing reads the pooler, and DDP rejects unused parameters.
        if getattr(self.network, "pooler", None) is not None:
            self.network.pooler = None
        self.network.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)
        self.size: int = self.network.config.hidden_size
        self.tokenizer = UnitTokenizer(tokenizer, _max_length(settings, self.network, tokenizer))
        # Markers live outside the vocabulary: no text can spell one, and they learn when it is frozen.
        self.markers = None
        if markers:
            self.markers = nn.Embedding(markers, self.network.get_input_embeddings().embedding_dim)
            nn.init.normal_(self.markers.weight, std=0.02)
        self.frozen = FrozenLayers(self.network, settings.frozen_share) if settings.frozen_share else None
        self.caching = False
        # from_pretrained leaves eval mode on, and Lightning would train without dropout.
        self.train()

    def train(self, mode: bool = True) -> "Encoder":
        super().train(mode)
        if self.frozen:
            self.frozen.modules.eval()
        return self

    def cache_frozen(self, on: bool) -> None:
        """For the length of a training run, which meets every sequence again."""
        # Markers learn below the frozen layers, and so change those layers' output.
        self.caching = on and self.markers is None
        if self.frozen:
            self.frozen.clear()

    def forward(self, batch: Batch) -> Slots:
        outside = len(batch.slot_sizes)
        sums, firsts = (torch.zeros(outside + 1, self.size, device=batch.slot_sizes.device) for _ in range(2))
        for block in batch.blocks:
            # A GPU recomputes faster than it could look sequences up one by one.
            if self.frozen and self.caching and block.is_cpu:
                states = self.frozen.states(block, self._run)
            else:
                states = self._run(block)
            states, slots = states.flatten(0, 1).float(), block[3].flatten()
            sums.index_add_(0, slots, states)
            firsts.index_add_(0, slots.masked_fill(slots == slots.roll(1), outside), states)
        return Slots(sums[:-1] / batch.slot_sizes[:, None], firsts[:-1])

    def _run(self, block: Tensor) -> Tensor:
        ids, mask, segments, _ = block
        inputs = {"attention_mask": mask, **self._embed(ids)}
        if self.tokenizer.uses_segments:
            inputs["token_type_ids"] = segments
        return self.network(**inputs).last_hidden_state  # [sequences, tokens, size]

    def _embed(self, ids: Tensor) -> dict[str, Tensor]:
        if self.markers is None:
            return {"input_ids": ids}
        words = self.network.get_input_embeddings()(ids.clamp(min=0))
        return {
            "inputs_embeds": torch.where(ids[..., None] < 0, self.markers((-1 - ids).clamp(min=0)), words)
        }

    def save_description(self, folder: Path) -> None:
        self.network.config.save_pretrained(folder)
        self.tokenizer.tokenizer.save_pretrained(folder)


def _load(settings: ModelSettings, saved: Path | None) -> tuple[Any, Any]:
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
        if saved:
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


def _max_length(settings: ModelSettings, network: Any, tokenizer: Any) -> int:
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
