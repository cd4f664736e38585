"""The Trainer's part of a run: its callbacks, the fit, and going back to the best epoch."""

import logging

from pytorch_lightning import Callback, Trainer
from pytorch_lightning.callbacks import LearningRateMonitor, ModelCheckpoint
from pytorch_lightning.loggers import TensorBoardLogger

from callbacks.best_checkpoint import BestCheckpoint
from callbacks.best_weights import BestWeights
from callbacks.figures import ValidationFigures
from callbacks.seeding import SeedEachEpoch
from callbacks.stopping import ResumableEarlyStopping
from callbacks.throughput import Throughput
from callbacks.unfreezing import GradualUnfreezing
from datamodules.batching.loaders import BatchedDataModule
from lightning_modules.checkpoints import read_checkpoint
from lightning_modules.cli import RunCLI
from lightning_modules.module import EncoderModule
from lightning_modules.run_folder import Config, RunFolder
from lightning_modules.trainers import trainer_errors

log = logging.getLogger(__name__)


class Fitting:
    def __init__(self, cli: RunCLI, config: Config, folder: RunFolder, checkpoint: str | None) -> None:
        self.checkpoint = checkpoint
        self.throughput = Throughput()
        callbacks: list[Callback] = [
            self.throughput,
            SeedEachEpoch(config["seed_everything"]),
            ValidationFigures(),
        ]
        if config["model"]["unfreeze_every"]:
            callbacks.append(GradualUnfreezing(config["model"]["unfreeze_every"]))
        if config["trainer"]["logger"] is not False:
            callbacks.append(LearningRateMonitor("step"))
        if config["patience"] is not None:
            callbacks.append(ResumableEarlyStopping(config["patience"]))
        self.best: BestWeights | BestCheckpoint
        if config["trainer"]["enable_checkpointing"] is False:
            self.best = BestWeights()
            callbacks.append(self.best)
        else:
            self.best = BestCheckpoint(folder.checkpoints, checkpoint)
            callbacks += [
                self.best,
                # Not at a validation within an epoch, from where the epoch's batches would start again.
                ModelCheckpoint(
                    folder.checkpoints, "last", enable_version_counter=False, save_on_train_epoch_end=True
                ),
            ]
        logger = TensorBoardLogger(folder.path, name="", version="", default_hp_metric=False)
        self.trainer: Trainer = cli.new_trainer(callbacks, logger=logger)

    def run(self, model: EncoderModule, data: BatchedDataModule) -> dict[str, float]:
        """Leaves `model` with the weights of its best epoch, and returns what that cost."""
        if data.lengths("train"):
            with trainer_errors():
                self.trainer.fit(model, datamodule=data, ckpt_path=self.checkpoint, weights_only=True)
        else:
            log.info("there is nothing to train on, so the model is scored as it is")
        if isinstance(self.best, BestWeights) and self.best.weights:
            log.info("validation chose epoch %d", self.best.epoch)
            model.load_state_dict(self.best.weights, strict=False)
        elif isinstance(self.best, BestCheckpoint) and self.best.best_model_path:
            chosen = read_checkpoint(self.best.best_model_path)
            log.info("validation chose the checkpoint of epoch %d", chosen["epoch"])
            model.load_state_dict(chosen["state_dict"])
        return {"train/tokens": self.throughput.tokens, "train/seconds": self.throughput.seconds}

    def log_final(self, config: Config, scores: dict[str, float]) -> None:
        settings = {key: config[key] for key in ("seed_everything", "baseline", "model", "data")}
        settings["trainer"] = {"max_epochs": config["trainer"]["max_epochs"]}
        for logger in self.trainer.loggers:
            # Under a prefix of their own, or they would join the validation curves as a stray point.
            final = {f"final/{key}": value for key, value in scores.items()}
            if isinstance(logger, TensorBoardLogger):
                logger.log_hyperparams(settings, final)
            else:
                logger.log_hyperparams(settings)
                logger.log_metrics(final)
            logger.finalize("success")
