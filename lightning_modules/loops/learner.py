"""The two halves of a round of active learning. Between them, a corpus or a person answers."""

from collections.abc import Sequence
from pathlib import Path

from callbacks.acquisition import Strategy
from callbacks.acquisition.callback import Acquisition
from datamodules import ranks
from datamodules.document import Document
from datamodules.errors import InputError
from datamodules.formats import write_documents
from datamodules.pool import Pool
from lightning_modules import saved_model
from lightning_modules.cli import RunCLI
from lightning_modules.loops.pool_reader import PoolReader
from lightning_modules.loops.training import Run, train_once
from lightning_modules.model import ArgumentModel
from lightning_modules.predictors import predictor
from lightning_modules.run_folder import Config
from lightning_modules.trainers import trainer_errors


def ask(
    cli: RunCLI, pool: Pool, strategy: Strategy, budget: int, number: int, model_dir: str | Path | None
) -> list[int]:
    """The items of round `number`. `model_dir` is the latest model, if there is one yet."""
    seed = cli.config.seed_everything
    acquisition = Acquisition(pool, strategy, budget, seed, number)
    if not (strategy.passes and model_dir and pool.open.any()):
        acquisition.pick()
        return acquisition.picked
    model = predictor([saved_model.load(model_dir).system], [str(model_dir)], None)
    if not isinstance(model, ArgumentModel):
        raise InputError(f"{model_dir} is a baseline, which cannot tell what to ask.\nGive a trained model.")
    trainer = cli.new_trainer([acquisition], logger=False, enable_checkpointing=False)
    with trainer_errors():
        trainer.predict(PoolReader(model, pool, strategy.passes, seed + number), return_predictions=False)
    return acquisition.picked


def learn(cli: RunCLI, config: Config, answered: Sequence[Document], folder: Path) -> Run:
    """Train a fresh model, or the fresh `model_dir`, on the answers so far. They are kept beside `folder`."""
    file = folder.with_name(f"{folder.name}.jsonl").absolute()
    data: Config = {"train_size": 0}
    if answered:
        ranks.from_first(lambda: write_documents(answered, "jsonl", file))
        # Where people answer, there is no other data, and validation takes its share of this.
        alone = config["data"]["corpus"] == "custom" and config["data"]["train"] is None
        data = {"train" if alone else "labelled": str(file)}
    return train_once(
        cli, config | {"data": config["data"] | data}, folder, free=[f"data.{key}" for key in data]
    )
