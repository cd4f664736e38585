"""Lightning's progress bar, on standard error, with a line of scores after each validation."""

import sys
from contextlib import redirect_stdout

from pytorch_lightning import LightningModule, Trainer
from pytorch_lightning.callbacks import TQDMProgressBar
from pytorch_lightning.callbacks.progress.tqdm_progress import Tqdm


class ProgressBar(TQDMProgressBar):
    def __init__(self) -> None:
        # A log file keeps every redraw.
        super().__init__(refresh_rate=1 if sys.stderr.isatty() else 200)

    # Lightning hands each bar `sys.stdout`, which is for results here.
    def init_sanity_tqdm(self) -> Tqdm:
        with redirect_stdout(sys.stderr):
            return super().init_sanity_tqdm()

    def init_train_tqdm(self) -> Tqdm:
        with redirect_stdout(sys.stderr):
            return super().init_train_tqdm()

    def init_validation_tqdm(self) -> Tqdm:
        with redirect_stdout(sys.stderr):
            return super().init_validation_tqdm()

    def init_test_tqdm(self) -> Tqdm:
        with redirect_stdout(sys.stderr):
            return super().init_test_tqdm()

    def init_predict_tqdm(self) -> Tqdm:
        with redirect_stdout(sys.stderr):
            return super().init_predict_tqdm()

    def get_metrics(self, trainer: Trainer, pl_module: LightningModule) -> dict:
        return {
            key: value for key, value in super().get_metrics(trainer, pl_module).items() if key != "v_num"
        }

    def on_validation_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        super().on_validation_end(trainer, pl_module)
        if trainer.state.fn == "fit" and "val/score" in trainer.callback_metrics and self.is_enabled:
            score = float(trainer.callback_metrics["val/score"])
            Tqdm.write(f"epoch {trainer.current_epoch}: val/score {score:.4f}", file=sys.stderr)
