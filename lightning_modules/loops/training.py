"""One run: train, choose on validation, test, and fill the run folder."""

import logging
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

from pytorch_lightning import Callback, Trainer, seed_everything
from pytorch_lightning.callbacks import EarlyStopping, LearningRateMonitor, ModelCheckpoint
from pytorch_lightning.loggers import TensorBoardLogger

from callbacks.best_checkpoint import BestCheckpoint
from callbacks.figures import ValidationFigures
from callbacks.seeding import SeedEachEpoch
from callbacks.throughput import Throughput
from datamodules.datamodule import CorpusDataModule
from datamodules.document import Document
from datamodules.errors import InputError, unknown_name
from lightning_modules import saved_model
from lightning_modules.baselines import BASELINES
from lightning_modules.checkpoints import check_resumable, read_checkpoint
from lightning_modules.cli import Config, RunCLI, trainer_errors
from lightning_modules.loops.evaluation import Evaluation, evaluate
from lightning_modules.model import ArgumentModel
from lightning_modules.model_card import model_card
from lightning_modules.run_folder import RunFolder
from lightning_modules.saved_model import System
from lightning_modules.settings import ModelSettings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    folder: RunFolder
    metrics: dict[str, float]
    predictions: list[Document]


def train(cli: RunCLI, config: Config, out: str | None, checkpoint: str | None = None) -> Run:
    """A run that is refused, or fails before its first checkpoint, leaves nothing behind."""
    if out and checkpoint in ("last", "best"):
        checkpoint = str(RunFolder(Path(out)).checkpoints / f"{checkpoint}.ckpt")
    resuming = bool(out and checkpoint and RunFolder.of_checkpoint(checkpoint).path == Path(out).resolve())
    folder = RunFolder(Path(out)) if out and resuming else RunFolder.unused(out, config["data"]["corpus"])
    if resuming:
        _check_same_run(folder, config)
    seed = config["seed_everything"]
    seed_everything(seed, verbose=False)
    settings = ModelSettings(**config["model"])
    data = CorpusDataModule(**config["data"])
    sizes = [len(data.documents(split)) for split in ("train", "val", "test")]
    log.info("%s: %d training, %d validation and %d test documents", data.corpus.name, *sizes)
    for reason, count in data.corpus.left_out.items():
        log.info("left out by the reader, %s: %d", reason, count)

    logger = TensorBoardLogger(folder.path, name="", version="", default_hp_metric=False)
    system: System
    if config["baseline"]:
        if checkpoint:
            raise InputError("a baseline has no checkpoints.\nDrop --ckpt_path.")
        trainer = cli.new_trainer(logger=logger)
        system, cost = _fit_baseline(config["baseline"], settings, data, seed)
        folder.claim(config)
    else:
        system = ArgumentModel(settings, data.corpus.scheme)
        config = {**config, "model": system.description()["settings"]}
        if checkpoint:
            check_resumable(checkpoint, system)
        throughput = Throughput()
        trainer = cli.new_trainer([throughput, *_callbacks(config, folder, checkpoint)], logger=logger)
        (folder.write_config if resuming else folder.claim)(config)
        try:
            _fit_model(system, data, trainer, seed, checkpoint)
        except BaseException:
            folder.release_if_fruitless()
            raise
        cost = {"train/tokens": throughput.tokens, "train/seconds": throughput.seconds}

    validation = evaluate(system, data, "val", trainer)
    test = evaluate(system, data, "test", trainer) if data.documents("test") else Evaluation({}, [])
    scores = validation.scores | test.scores
    saved_model.save(folder.model, system, config, model_card(config, data.corpus, sizes[0], scores))
    metrics = scores | cost | _left_out(data)
    _log_final(trainer, config, scores)
    folder.write_results(metrics, test.predictions)
    return Run(folder, metrics, test.predictions)


def _callbacks(config: Config, folder: RunFolder, checkpoint: str | None) -> list[Callback]:
    callbacks = [SeedEachEpoch(config["seed_everything"]), ValidationFigures()]
    if config["trainer"]["logger"] is not False:
        callbacks.append(LearningRateMonitor("step"))
    if config["patience"] is not None:
        # Not strict: an epoch without validation, as with check_val_every_n_epoch, is no error.
        callbacks.append(EarlyStopping("val/score", mode="max", patience=config["patience"], strict=False))
    if config["trainer"]["enable_checkpointing"] is not False:
        callbacks.append(BestCheckpoint(folder.checkpoints, checkpoint))
        callbacks.append(ModelCheckpoint(folder.checkpoints, "last", enable_version_counter=False))
    return callbacks


def _fit_model(
    model: ArgumentModel, data: CorpusDataModule, trainer: Trainer, seed: int, checkpoint: str | None
) -> None:
    model.layout.fit(data.documents("train"))
    data.use(model.layout, model.scheme, seed)
    with trainer_errors():
        trainer.fit(model, datamodule=data, ckpt_path=checkpoint, weights_only=True)
    for callback in trainer.checkpoint_callbacks:
        if isinstance(callback, BestCheckpoint) and callback.best_model_path:
            chosen = read_checkpoint(callback.best_model_path)
            log.info("validation chose the checkpoint of epoch %d", chosen["epoch"])
            model.load_state_dict(chosen["state_dict"])


def _fit_baseline(
    name: str, settings: ModelSettings, data: CorpusDataModule, seed: int
) -> tuple[System, dict[str, float]]:
    if name not in BASELINES:
        raise unknown_name("baseline", name, BASELINES)
    baseline = BASELINES[name](data.corpus.scheme, settings.window, settings.heads_given, seed)
    started = perf_counter()
    baseline.fit(data.documents("train"), data.documents("val"))
    data.left_out["train"] = baseline.left_out
    return baseline, {"train/tokens": 0, "train/seconds": perf_counter() - started}


def _check_same_run(folder: RunFolder, config: Config) -> None:
    """The checkpoint vouches for the model's settings; this, for the data and the seed."""
    stored = folder.read_config()
    same_data = all(config["data"].get(key) == value for key, value in stored["data"].items())
    if not same_data or stored["seed_everything"] != config["seed_everything"]:
        raise InputError(
            f"{folder.path} holds a run with other data or another seed, and was left as it is.\n"
            f"Resume it with --config {folder.config}, or choose a new --out."
        )


def _left_out(data: CorpusDataModule) -> dict[str, float]:
    counts = {"reader": data.corpus.left_out, **data.left_out}
    return {
        f"left_out/{place}/{reason.removesuffix(' left out').replace(' ', '_')}": count
        for place, reasons in counts.items()
        for reason, count in reasons.items()
    }


def _log_final(trainer: Trainer, config: Config, scores: dict[str, float]) -> None:
    settings = {key: config[key] for key in ("seed_everything", "baseline", "model", "data")}
    settings["trainer"] = {"max_epochs": config["trainer"]["max_epochs"]}
    for logger in trainer.loggers:
        # Under a prefix of their own, or they would join the validation curves as a stray point.
        final = {f"final/{key}": value for key, value in scores.items()}
        if isinstance(logger, TensorBoardLogger):
            logger.log_hyperparams(settings, final)
        else:
            logger.log_hyperparams(settings)
            logger.log_metrics(final)
        logger.finalize("success")
