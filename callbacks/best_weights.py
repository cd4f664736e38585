"""Choosing an epoch without writing checkpoints."""

import math

from pytorch_lightning import Callback, LightningModule, Trainer
from torch import Tensor


class BestWeights(Callback):
    """Keeps in memory what has been learnt by the best validation. The run then cannot resume midway."""

    def __init__(self) -> None:
        self.score, self.epoch = -math.inf, 0
        self.weights: dict[str, Tensor] = {}

    def on_validation_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        score = trainer.callback_metrics.get("val/score")
        if (
            trainer.state.fn == "fit"
            and not trainer.sanity_checking
            and score is not None
            and score > self.score
        ):
            self.score, self.epoch = float(score), trainer.current_epoch
            learnt = [(name, p) for name, p in pl_module.named_parameters() if p.requires_grad]
            self.weights = {
                name: tensor.detach().to("cpu", copy=True)
                for name, tensor in (*learnt, *pl_module.named_buffers())
            }
