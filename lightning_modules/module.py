"""What every model shares: the encoder, the loss over all ranks, the optimiser and checkpoints."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
import torch
from pytorch_lightning import LightningModule
from torch import Tensor, nn
from torch.optim import Optimizer

from datamodules import ranks
from datamodules.batching.batch import TokenBatch
from datamodules.document import Document
from lightning_modules.encoder import Encoder
from lightning_modules.frozen_layers import cache_is_shared
from lightning_modules.heads.base import Loss
from lightning_modules.optimization import optimizer_and_schedule
from lightning_modules.settings import ModelSettings

CHECKPOINT_VERSION = 1


class EncoderModule(LightningModule):
    """A subclass adds heads. It gives their losses, what to keep of an evaluated batch, and the scores."""

    kind: ClassVar[str]  # names the class in saved models and checkpoints
    weights: dict[str, float]  # of each loss

    def __init__(self, settings: ModelSettings, encoder: Encoder) -> None:
        super().__init__()
        self.settings, self.encoder = settings, encoder
        self._kept: list[tuple[int, Any]] = []  # each with its example's index
        self._losses: list[tuple[int, str, float, int]] = []
        # Of the latest validation or test: (true, predicted) documents, and the scores by key.
        self.evaluated: list[tuple[Document, Document]] = []
        self.results: dict[str, float] = {}

    def losses(self, outputs: Any, batch: Any) -> dict[str, Loss]:
        raise NotImplementedError

    def keep(self, outputs: Any, batch: Any) -> Sequence[Any]:
        """What scoring needs of the batch's examples, in their order."""
        raise NotImplementedError

    def conclude(self, split: str, kept: list[Any], losses: Mapping[str, float]) -> None:
        """Set `evaluated` and `results`. Every rank is given all that was kept, in the split's order."""
        raise NotImplementedError

    def description(self) -> dict[str, Any]:
        """What it takes to build the model again. Plain values only, so that it loads with weights_only."""
        raise NotImplementedError

    def confusions(self) -> dict[str, tuple[tuple[str, ...], np.ndarray]]:
        """Per task, the classes and the confusion matrix of the latest validation or test."""
        return {}

    @property
    def in_training_run(self) -> bool:
        return self.trainer.state.fn == "fit" and not self.trainer.sanity_checking

    def on_fit_start(self) -> None:
        if self.settings.gradient_checkpointing:
            network = self.encoder.network
            # transformers renamed it during version 5.
            enable = getattr(
                network, "activation_checkpointing_enable", network.gradient_checkpointing_enable
            )
            enable()
        if self.settings.compile:
            self.encoder.compile_layers()
        self.encoder.cache_frozen(self.trainer.precision)

    def on_fit_end(self) -> None:
        self.encoder.cache_frozen(None)

    def on_validation_start(self) -> None:
        if self.trainer.state.fn != "fit":
            self.on_test_start()

    def on_test_start(self) -> None:
        self.encoder.cache_frozen(self.trainer.precision if cache_is_shared() else None)

    def training_step(self, batch: TokenBatch, index: int) -> Tensor:
        losses = self.losses(self(batch), batch)
        mine = torch.stack([torch.stack([total, terms]) for total, terms in losses.values()])  # [losses, 2]
        mine = mine * (not batch.share.filler)
        pooled = mine.detach().clone()
        if ranks.world_size() > 1:
            torch.distributed.all_reduce(pooled)
        terms = pooled[:, 1].clamp(min=1)
        means = dict(zip(losses, pooled[:, 0] / terms, strict=True))
        self.log_dict({f"train/{name}/loss": mean for name, mean in means.items()}, batch_size=1)
        # To show it in the progress bar, each step would have to wait for the GPU.
        self.log("train/loss", self._weighted(means), prog_bar=self.device.type == "cpu", batch_size=1)
        # DDP averages the ranks' gradients, where the mean over all terms needs their sum.
        parts = mine[:, 0] / terms * ranks.world_size()
        return self._weighted(dict(zip(losses, parts, strict=True))) + self._nothing()

    def validation_step(self, batch: TokenBatch, index: int) -> None:
        outputs = self(batch)
        if not batch.share.filler:
            self._kept += zip(batch.share.indices, self.keep(outputs, batch), strict=False)
            for name, (total, terms) in self.losses(outputs, batch).items():
                self._losses.append((batch.share.indices[0], name, float(total), int(terms)))

    def test_step(self, batch: TokenBatch, index: int) -> None:
        self.validation_step(batch, index)

    def on_validation_epoch_end(self) -> None:
        losses = self._finish("val")
        if self.in_training_run:
            total = sum(self.weights[name] * loss for name, loss in losses.items())
            named = {f"val/{name}/loss": loss for name, loss in losses.items()}
            self.log_dict(named | {"val/loss": total} | self.results)

    def on_test_epoch_end(self) -> None:
        self._finish("test")

    def configure_optimizers(self) -> Any:
        pretrained = self.pretrained_weights()
        known = set(pretrained)
        new = [parameter for parameter in self.parameters() if parameter not in known]
        optimizer, schedule = optimizer_and_schedule(pretrained, new, self.settings, self.trainer)
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}

    def pretrained_weights(self) -> list[nn.Parameter]:
        return list(self.encoder.network.parameters())

    def configure_gradient_clipping(
        self,
        optimizer: Optimizer,
        gradient_clip_val: int | float | None = None,
        gradient_clip_algorithm: str | None = None,
    ) -> None:
        # Lightning's own refuses a fused optimiser under bf16 too, where no gradient is scaled.
        if gradient_clip_val:
            by_value = gradient_clip_algorithm == "value"
            clip = nn.utils.clip_grad_value_ if by_value else nn.utils.clip_grad_norm_
            clip([p for group in optimizer.param_groups for p in group["params"]], gradient_clip_val)

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["argweave"] = {"version": CHECKPOINT_VERSION, "kind": self.kind, **self.description()}

    def _weighted(self, losses: Mapping[str, Tensor]) -> Tensor:
        return torch.stack([self.weights[name] * loss for name, loss in losses.items()]).sum()

    def _nothing(self) -> Tensor:
        """Zero, as a function of every weight that a batch may leave idle. DDP waits for all of them."""
        busy = set(self.encoder.network.parameters()).difference(self.encoder.waiting())
        idle = [p.view(-1)[0] for p in self.parameters() if p.requires_grad and p not in busy]
        return 0 * torch.stack(idle).sum()

    def _finish(self, split: str) -> dict[str, float]:
        parts = ranks.gathered((self._kept, self._losses))
        self._kept, self._losses = [], []
        sums: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(2))
        for _, name, total, terms in sorted(row for _, rows in parts for row in rows):
            sums[name] += (total, terms)
        losses = {name: float(total / max(terms, 1)) for name, (total, terms) in sums.items()}
        kept = sorted((row for rows, _ in parts for row in rows), key=lambda row: row[0])
        self.conclude(split, [value for _, value in kept], losses)
        return losses
