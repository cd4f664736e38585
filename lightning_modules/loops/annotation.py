"""Active learning with people: the next batch. Torch is imported only once there is a model."""

from pathlib import Path

from callbacks.acquisition import make_strategy
from datamodules.annotation import batches
from datamodules.annotation.current_model import MODEL, picking
from datamodules.annotation.project import open_project
from datamodules.annotation.starting import START_MODEL
from datamodules.annotation.votes import count_votes
from datamodules.errors import InputError
from datamodules.pool import ItemKind


def next_batch(folder: Path, budget: int, kind: ItemKind, strategy_name: str | None) -> int:
    """Picks a batch, stores it, and returns its number."""
    with open_project(folder) as project:
        settings, documents = project.settings, project.documents
    strategy = make_strategy(strategy_name or settings["strategy"])
    with picking(folder):
        with open_project(folder) as project:
            closed, number, settings = batches.taken(project), len(project.batches()) + 1, project.settings
        pool = batches.open_pool(documents, kind, settings["window"], closed)
        if not pool.open.any():
            raise InputError(
                f"every unit of {folder} is answered, or out in a batch.\n"
                "Export a batch again with --batch N, or put its open units back with `annotate release`."
            )
        model = folder / MODEL if (folder / MODEL).exists() else None
        model = model or (folder / START_MODEL if settings["start_model_predicts"] else None)
        predictions = {}
        if model is None:
            picks = strategy.pick(pool, budget, None, settings["seed"], number)
        else:
            from lightning_modules.loops.annotation_training import run_settings
            from lightning_modules.loops.learner import ask
            from lightning_modules.parser import Parser

            # Further ranks would each run this command again, and wait for the lock.
            alone = ["--trainer.devices=1", "--trainer.num_nodes=1", "--trainer.strategy=auto"]
            cli = run_settings([*settings["arguments"], *alone], settings["window"], None)
            picks = ask(cli, pool, strategy, budget, number, model)
            chosen = list(pool.questions(picks))
            predictions = dict(
                zip(chosen, Parser.load(model).parse(documents[d] for d in chosen), strict=True)
            )
        with open_project(folder, write=True) as project:
            return batches.add_batch(project, batches.picked_items(pool, picks, closed), predictions)


def disputed_batch(folder: Path) -> int:
    """A batch of the disputed units, for a further vote. It has no suggestions, which would take sides."""
    with open_project(folder, write=True) as project:
        disputed = count_votes(project).disputed
        if not disputed:
            raise InputError(f"no unit of {folder} is disputed.\nDrop --disputed.")
        return batches.add_batch(project, disputed, {})
