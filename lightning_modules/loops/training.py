"""One run: train, choose on validation, test, and fill the run folder."""

import gc
import logging
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

from pytorch_lightning import seed_everything

from datamodules import ranks
from datamodules.batching.loaders import BatchedDataModule
from datamodules.document import Document
from datamodules.errors import InputError
from lightning_modules.baselines import BASELINES, Baseline
from lightning_modules.checkpoints import check_resumable
from lightning_modules.cli import RunCLI
from lightning_modules.failures import resumable
from lightning_modules.loops.assembly import Part, assemble, open_parts, pretrains
from lightning_modules.loops.evaluation import Evaluation, evaluate
from lightning_modules.loops.finishing import data_counts, save_run
from lightning_modules.loops.fitting import Fitting
from lightning_modules.loops.placing import place
from lightning_modules.run_folder import Config, RunFolder
from lightning_modules.saved_model import System

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    folder: RunFolder
    metrics: dict[str, float]
    predictions: list[Document]


def train_once(cli: RunCLI, config: Config, out: Path, free: Collection[str] = ()) -> Run:
    """Start the run, resume it, or find it finished. `free` are keys that may have changed meanwhile."""
    folder = RunFolder(out)

    def finished() -> dict[str, float] | None:
        folder.check_same(config, free)
        return folder.read_metrics() if folder.metrics.exists() else None

    if (metrics := ranks.from_first(finished)) is not None:
        log.info("%s is finished already", out)
        return Run(folder, metrics, [])
    run = train(cli, config, str(out), "last", free)
    gc.collect()  # a Trainer and its model refer to each other, and would keep their memory into the next run
    return run


def train(
    cli: RunCLI, config: Config, out: str | None, checkpoint: str | None = None, free: Collection[str] = ()
) -> Run:
    """A run that is refused, or fails before its first checkpoint, leaves nothing behind."""
    folder, checkpoint, resuming = ranks.from_first(lambda: place(config, out, checkpoint, free))
    seed_everything(config["seed_everything"], verbose=False)
    system: System
    data: BatchedDataModule
    with ranks.first_goes_first():
        parts = open_parts(config)
        _describe(parts, ("train", "val") if pretrains(config) else ("train", "val", "test"))
        first = next(iter(parts.values()))
        system, data = (
            (_baseline(config, first), first.data) if config["baseline"] else assemble(config, parts)
        )
    if checkpoint and isinstance(system, Baseline):
        raise InputError("a baseline has no checkpoints.\nDrop --ckpt_path.")
    if checkpoint and not isinstance(system, Baseline):
        check_resumable(checkpoint, system)
    fitting = Fitting(cli, config, folder, checkpoint)

    hint = f"To resume, run the same command with --ckpt_path last --out {folder.path}"
    with resumable(hint), folder.claimed(config, resuming):
        if resuming:
            ranks.from_first(lambda: folder.metrics.unlink(missing_ok=True))
        before = _before_training(cli, system, data) if pretrains(config) else {}
        cost = _fit_baseline(system, first) if isinstance(system, Baseline) else fitting.run(system, data)
        validation = evaluate(system, data, "val", fitting.trainer)
        tested = not pretrains(config) and any(part.data.documents("test") for part in parts.values())
        test = evaluate(system, data, "test", fitting.trainer) if tested else Evaluation({}, [])
        scores = validation.scores | test.scores
        fitting.log_final(config, scores)
        metrics = scores | before | cost | data_counts(parts)
        ranks.from_first(lambda: save_run(folder, system, config, parts, metrics, test))
    return Run(folder, metrics, test.predictions)


def _describe(parts: dict[str, Part], splits: tuple[str, ...]) -> None:
    for name, part in parts.items():
        sizes = ", ".join(f"{len(part.data.documents(split))} {split}" for split in splits)
        log.info("%s: %s documents", name, sizes)
        for reason, count in part.data.corpus.left_out.items():
            log.info("left out by the reader, %s: %d", reason, count)


def _before_training(cli: RunCLI, system: System, data: BatchedDataModule) -> dict[str, float]:
    """The held-out scores that pre-training starts from."""
    trainer = cli.new_trainer(logger=False, enable_checkpointing=False)
    scores = evaluate(system, data, "val", trainer).scores
    return {key.replace("val/", "start/", 1): value for key, value in scores.items()}


def _baseline(config: Config, part: Part) -> Baseline:
    settings, seed = part.settings, config["seed_everything"]
    return BASELINES[config["baseline"]](part.data.corpus.scheme, settings.window, settings.heads_given, seed)


def _fit_baseline(baseline: Baseline, part: Part) -> dict[str, float]:
    started = perf_counter()
    baseline.fit(part.data.documents("train"), part.data.documents("val"))
    part.data.left_out["train"] = baseline.left_out
    return {"train/tokens": 0, "train/seconds": perf_counter() - started}
