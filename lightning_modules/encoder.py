"""The shared Hugging Face encoder: token blocks in, one vector per slot out."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from datamodules.batching.batch import TokenBatch
from datamodules.errors import InputError
from datamodules.layouts.tokenizer import UnitTokenizer
from lightning_modules.frozen_layers import STACKS, FrozenLayers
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
        self.frozen = None
        if settings.frozen_share:
            self.frozen = FrozenLayers(self.network, settings.frozen_share, bool(settings.unfreeze_every))
            if self.markers and not (self.frozen.upper or settings.unfreeze_every):
                self.markers.requires_grad_(False)
        self._conditions: str | None = None  # of the open cache
        # from_pretrained leaves eval mode on, and Lightning would train without dropout.
        self.train()

    def train(self, mode: bool = True) -> "Encoder":
        super().train(mode)
        if self.frozen:
            self.frozen.modules.eval()
        return self

    def cache_frozen(self, precision: str | None) -> None:
        """Keep the frozen layers' output, for a run that meets every sequence again. None stops that."""
        self._conditions = precision
        if not self.frozen:
            return
        self.frozen.cache = None
        # A GPU recomputes some layers faster than it could look sequences up one by one.
        worthwhile = self.network.device.type == "cpu" or not self.frozen.upper
        if precision and worthwhile and not self._markers_learn:
            markers = [self.markers.weight] if self.markers else []
            self.frozen.open_cache(f"{self.network.device} {precision}", *markers)

    def thaw(self, layers: int) -> None:
        """Let so many frozen layers learn, from the top."""
        assert self.frozen
        before = len(self.frozen.lower)
        self.frozen.thaw(layers)
        if len(self.frozen.lower) != before:
            self.cache_frozen(self._conditions)
            self.train(self.training)

    def compile_layers(self) -> None:
        """Layer by layer where they are known: they share one graph, and can still be frozen and skipped."""
        stack = STACKS.get(self.network.config.model_type)
        for module in getattr(self.network, stack).layer if stack else [self.network]:
            module.compile(dynamic=True)

    def waiting(self) -> list[nn.Parameter]:
        """The weights that are frozen for now, and will learn later."""
        return [p for p in self.frozen.lower.parameters() if p.requires_grad] if self.frozen else []

    def frozen_parts(self) -> str:
        if not self.frozen:
            return (
                "nothing" if self.network.get_input_embeddings().weight.requires_grad else "word embeddings"
            )
        if not self.frozen.upper:
            return "the whole encoder"
        return (
            f"the embeddings and the lowest {len(self.frozen.lower)} of {len(self.frozen.stack.layer)} layers"
        )

    def forward(self, batch: TokenBatch) -> Slots:
        return self.pool(self.states(batch), batch)

    def states(self, batch: TokenBatch) -> Iterator[Tensor]:
        """Per block, [sequences * tokens, size]."""
        for block, host in zip(batch.blocks, batch.host_blocks, strict=True):
            if self.frozen and not self._markers_learn and (self.frozen.cache or self.waiting()):
                states = self.frozen.states(block, host, len(batch.slot_sizes), self._run)
            else:
                states = self._run(block, host)
            yield states.flatten(0, 1).float()

    def pool(self, states: Iterable[Tensor], batch: TokenBatch) -> Slots:
        outside = len(batch.slot_sizes)
        sums, firsts = (torch.zeros(outside + 1, self.size, device=batch.slot_sizes.device) for _ in range(2))
        for tokens, block in zip(states, batch.blocks, strict=True):
            slots = block[3].flatten()
            sums.index_add_(0, slots, tokens)
            firsts.index_add_(0, slots.masked_fill(slots == slots.roll(1), outside), tokens)
        return Slots(sums[:-1] / batch.slot_sizes[:, None], firsts[:-1])

    @property
    def _markers_learn(self) -> bool:
        """If so, they change the output of the frozen layers, and need a gradient through those."""
        return self.markers is not None and self.markers.weight.requires_grad

    def _run(self, block: Tensor, host: np.ndarray) -> Tensor:
        ids, mask, segments, _ = block
        inputs: dict[str, Tensor] = self._embed(ids)
        config = self.network.config
        if config.model_type not in STACKS or config._attn_implementation != "sdpa":
            inputs["attention_mask"] = mask
        elif not host[1].all():
            # In its final form, or transformers would wait for the GPU to tell whether there is padding.
            inputs["attention_mask"] = mask.bool()[:, None, None, :]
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
