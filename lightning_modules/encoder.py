"""The shared Hugging Face encoder: token blocks in, one vector per slot out."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from datamodules.batching.batch import TokenBatch
from datamodules.layouts.tokenizer import UnitTokenizer
from lightning_modules.encoder_loading import load_encoder, max_length
from lightning_modules.frozen_layers import STACKS, FrozenLayers, Run
from lightning_modules.settings import ModelSettings


class Slots(NamedTuple):
    means: Tensor  # [slots, size]
    firsts: Tensor  # [slots, size]; the state of each slot's first token


class Encoder(nn.Module):
    """`saved` is a folder with the encoder's config and tokenizer; the caller then loads the weights."""

    def __init__(self, settings: ModelSettings, markers: int, saved: Path | None = None) -> None:
        super().__init__()
        self.network, tokenizer = load_encoder(settings, saved)
        # Nothing reads the pooler, and DDP rejects unused parameters.
        if getattr(self.network, "pooler", None) is not None:
            self.network.pooler = None
        self.network.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)
        self.size: int = self.network.config.hidden_size
        self.tokenizer = UnitTokenizer(tokenizer, max_length(settings, self.network, tokenizer))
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
        self.stand_in: Run | None = None  # a faster form of the network, for prediction only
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
            if self.stand_in:
                states = self.stand_in(block, host)
            elif self.frozen and not self._markers_learn and (self.frozen.cache or self.waiting()):
                states = self.frozen.states(block, host, len(batch.slot_sizes), self.run)
            else:
                states = self.run(block, host)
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

    def run(self, block: Tensor, host: np.ndarray) -> Tensor:
        ids, mask, segments = block[0], block[1], block[2]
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
