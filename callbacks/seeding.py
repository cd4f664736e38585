"""Makes each epoch's dropout depend on the seed and the epoch alone."""

import numpy as np
import torch
from pytorch_lightning import Callback, LightningModule, Trainer


class SeedEachEpoch(Callback):
    """A checkpoint holds no random state, so without this a resumed run would part from an unbroken one."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def on_train_batch_start(
        self, trainer: Trainer, pl_module: LightningModule, batch: object, batch_idx: int
    ) -> None:
        # Here and not at the epoch's start, since making the loader's iterator also draws a number.
        if batch_idx == 0:
            entropy = [self.seed, trainer.current_epoch, trainer.global_rank]
            torch.manual_seed(int(np.random.SeedSequence(entropy).generate_state(1)[0]))
