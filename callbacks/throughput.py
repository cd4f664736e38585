"""Counts the encoder tokens that training reads, and the time it takes."""

from time import perf_counter
from typing import Any

from pytorch_lightning import Callback, LightningModule, Trainer

from datamodules.batching.batch import TokenBatch


class Throughput(Callback):
    """`seconds` is wall time, validation included. Both totals carry on when a run is resumed."""

    def __init__(self) -> None:
        self.tokens = 0
        self.seconds = 0.0
        self._clock = self._since = perf_counter()
        self._recent = 0  # tokens since `_since`

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._clock = self._since = perf_counter()

    def on_train_batch_end(
        self, trainer: Trainer, pl_module: LightningModule, outputs: Any, batch: TokenBatch, batch_idx: int
    ) -> None:
        self.tokens += batch.share.step_tokens
        self._recent += batch.share.step_tokens
        self._tick()
        # Over several steps, since a GPU is still at work on this one.
        every = trainer.log_every_n_steps  # type: ignore[attr-defined]
        if every and trainer.global_step % every == 0:
            rate = self._recent / (self._clock - self._since)
            for logger in trainer.loggers:
                logger.log_metrics({"train/tokens_per_second": rate}, trainer.global_step)
            self._recent, self._since = 0, self._clock

    def on_validation_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if trainer.state.fn == "fit" and not trainer.sanity_checking:
            self._tick()
            self._recent, self._since = 0, self._clock

    def state_dict(self) -> dict[str, Any]:
        return {"tokens": self.tokens, "seconds": self.seconds}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.tokens, self.seconds = state_dict["tokens"], state_dict["seconds"]

    def _tick(self) -> None:
        before, self._clock = self._clock, perf_counter()
        self.seconds += self._clock - before
