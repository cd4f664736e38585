"""Counts the encoder tokens that training reads, and the time it takes."""

from time import perf_counter
from typing import Any

from pytorch_lightning import Callback, LightningModule, Trainer

from datamodules.batching.batch import Batch


class Throughput(Callback):
    """`seconds` is wall time, validation included. Both totals carry on when a run is resumed."""

    def __init__(self) -> None:
        self.tokens = 0
        self.seconds = 0.0
        self._clock = perf_counter()

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._clock = perf_counter()

    def on_train_batch_start(self, *args: Any, **kwargs: Any) -> None:
        self._tick()

    def on_train_batch_end(
        self, trainer: Trainer, pl_module: LightningModule, outputs: Any, batch: Batch, batch_idx: int
    ) -> None:
        self.tokens += batch.tokens
        pl_module.log("train/tokens_per_second", batch.tokens / self._tick(), batch_size=1)

    def on_validation_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if trainer.state.fn == "fit" and not trainer.sanity_checking:
            self._tick()

    def state_dict(self) -> dict[str, Any]:
        return {"tokens": self.tokens, "seconds": self.seconds}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.tokens, self.seconds = state_dict["tokens"], state_dict["seconds"]

    def _tick(self) -> float:
        before, self._clock = self._clock, perf_counter()
        self.seconds += self._clock - before
        return self._clock - before
