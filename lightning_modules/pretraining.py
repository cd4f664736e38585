"""The encoder with self-supervised heads."""

import logging
import math
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from datamodules.pretraining.corruption import PERTURBATIONS
from datamodules.pretraining.datamodule import CorruptedBatch, Corruption
from lightning_modules.encoder import Encoder
from lightning_modules.heads.base import Loss, known_loss
from lightning_modules.heads.pretraining import PRETRAINING_HEADS, MaskedLmHead, pretraining_weights
from lightning_modules.model import layout_of
from lightning_modules.module import EncoderModule
from lightning_modules.scoring.tasks import macro_f1
from lightning_modules.settings import ModelSettings

log = logging.getLogger(__name__)

Outputs = dict[str, tuple[Tensor, Tensor]]  # per head: logits, true classes


class PretrainingModel(EncoderModule):
    kind = "pretrained"

    def __init__(self, settings: ModelSettings, saved: Path | None = None) -> None:
        weights, layout = pretraining_weights(settings), layout_of(settings)
        super().__init__(replace(settings, heads=weights, auxiliary_heads=[]), Encoder(settings, 0, saved))
        self.weights = weights
        self.heads = nn.ModuleDict({name: PRETRAINING_HEADS[name](self.encoder) for name in weights})
        self.corruption = Corruption(
            mask="masked_lm" in weights,
            perturb="perturbation" in weights,
            separated=layout.features == "context",
        )
        self._published: list[nn.Parameter] = []
        self._confusion = np.zeros((len(PERTURBATIONS) + 1,) * 2, dtype=np.int64)

    def load_published_head(self) -> None:
        for head in self.heads.values():
            if isinstance(head, MaskedLmHead) and head.load_published(self.settings.encoder):
                self._published = list(head.parameters())
                log.info("masked_lm: starting from the language-model head of %s", self.settings.encoder)
            elif isinstance(head, MaskedLmHead):
                log.warning(
                    "%s ships without a language-model head, so masked_lm starts from a new one. Its first "
                    "steps may harm the encoder; an encoder that has one is better to pre-train.",
                    self.settings.encoder,
                )

    def pretrained_weights(self) -> list[nn.Parameter]:
        return super().pretrained_weights() + self._published

    def forward(self, batch: CorruptedBatch) -> Outputs:
        (states,) = self.encoder.states(batch)
        return {name: head(states, batch, self.encoder) for name, head in self.heads.items()}

    def on_fit_start(self) -> None:
        super().on_fit_start()
        self.encoder.cache_frozen(None)  # no corrupted sequence comes twice

    def on_test_start(self) -> None:
        pass

    def losses(self, outputs: Outputs, batch: CorruptedBatch) -> dict[str, Loss]:
        return {
            name: known_loss(logits.float().log_softmax(-1), true) for name, (logits, true) in outputs.items()
        }

    def keep(self, outputs: Outputs, batch: CorruptedBatch) -> list[dict[str, np.ndarray]]:
        """For the whole batch at once: per head, [2, answers], true and guessed."""
        return [
            {n: torch.stack([true, logits.argmax(-1)]).cpu().numpy() for n, (logits, true) in outputs.items()}
        ]

    def conclude(self, split: str, kept: list[dict[str, np.ndarray]], losses: Mapping[str, float]) -> None:
        self.results = {}
        for name, loss in losses.items():
            true, guessed = np.concatenate([answers[name] for answers in kept], axis=1)
            self.results[f"{split}/{name}/loss"] = loss
            self.results[f"{split}/{name}/accuracy"] = float((true == guessed).sum() / max(len(true), 1))
            if name == "perturbation":
                self._confusion[:] = 0
                np.add.at(self._confusion, (true, guessed), 1)
                self.results[f"{split}/{name}/macro_f1"] = macro_f1(self._confusion)
        # The typical probability of the right answer: from 0 to 1, and higher is better, like any score.
        self.results[f"{split}/score"] = math.exp(-fmean(losses.values()))

    def confusions(self) -> dict[str, tuple[tuple[str, ...], np.ndarray]]:
        return {"perturbation": (PERTURBATIONS, self._confusion)} if self.corruption.perturb else {}

    def description(self) -> dict[str, Any]:
        return {"settings": asdict(self.settings)}

    @classmethod
    def from_description(cls, description: dict[str, Any], saved: Path | None = None) -> "PretrainingModel":
        return cls(ModelSettings(**description["settings"]), saved)
