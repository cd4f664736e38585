"""Gradual unfreezing (Howard & Ruder 2018)."""

import logging
from typing import Any

from pytorch_lightning import Callback, Trainer
from torch.optim import Optimizer

log = logging.getLogger(__name__)


class GradualUnfreezing(Callback):
    """After every `epochs` epochs, one more layer learns. It keeps no state, so resuming is safe."""

    def __init__(self, epochs: int) -> None:
        self.epochs = epochs

    def on_train_batch_start(self, trainer: Trainer, pl_module: Any, batch: Any, batch_idx: int) -> None:
        before = pl_module.encoder.frozen_parts()
        pl_module.encoder.thaw(trainer.current_epoch // self.epochs)
        if pl_module.encoder.frozen_parts() != before:
            log.info("epoch %d: frozen: %s", trainer.current_epoch, pl_module.encoder.frozen_parts())

    def on_before_optimizer_step(self, trainer: Trainer, pl_module: Any, optimizer: Optimizer) -> None:
        # With a gradient of zero they would still decay, and Adam would start from the wrong moments.
        for parameter in pl_module.encoder.waiting():
            parameter.grad = None
