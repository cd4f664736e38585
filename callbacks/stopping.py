"""Ending a run: early, or on a signal."""

import signal
import threading
from typing import Any

from pytorch_lightning import Callback, LightningModule, Trainer
from pytorch_lightning.callbacks import EarlyStopping


class ResumableEarlyStopping(EarlyStopping):
    """Lightning's own would train one more epoch if it is resumed from the epoch at which it stopped."""

    def __init__(self, patience: int) -> None:
        # Not strict: an epoch without validation, as with check_val_every_n_epoch, is no error.
        super().__init__("val/score", mode="max", patience=patience, strict=False)

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        super().load_state_dict(state_dict | {"patience": self.patience})

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        trainer.should_stop |= self.wait_count >= max(self.patience, 1)


class KeepSigtermHandler(Callback):
    """Lightning's handler ends with status 0, and hangs in a broadcast unless all ranks get the signal."""

    def setup(self, trainer: Trainer, pl_module: LightningModule, stage: str) -> None:
        self.handler = signal.getsignal(signal.SIGTERM)

    def _restore(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if callable(self.handler) and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, self.handler)

    on_train_start = on_validation_start = on_test_start = on_predict_start = _restore
