"""Score a trained system on a split."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pytorch_lightning import Trainer

from datamodules.datamodule import CorpusDataModule
from datamodules.document import Document
from datamodules.errors import InputError
from lightning_modules.baselines import Baseline
from lightning_modules.cli import trainer_errors
from lightning_modules.saved_model import System
from lightning_modules.scoring.totals import scores

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation:
    scores: dict[str, float]
    predictions: list[Document]  # in the split's order


def evaluate(system: System, data: CorpusDataModule, split: str, trainer: Trainer) -> Evaluation:
    """The classes that are averaged are the data's, which need not be the model's."""
    gold, scheme = data.documents(split), data.corpus.scheme
    if not gold:
        raise InputError(f"{data.corpus.name} has no {split} split.\nGive one as --data.{split} PATH.")
    if isinstance(system, Baseline):
        tasks = ["relation"]
        predicted = system.predict(gold)
        results = {f"{split}/{key}": value for key, value in scores(gold, predicted, scheme, tasks).items()}
    else:
        tasks = system.score_by(scheme)
        system.evaluated, system.results = [], {}
        with trainer_errors():
            (trainer.validate if split == "val" else trainer.test)(system, datamodule=data, verbose=False)
        if skipped := len(gold) - len(system.evaluated):
            log.warning("the trainer's limits left %d documents of the %s split unscored", skipped, split)
            data.left_out.setdefault(split, Counter())["documents"] = skipped
        gold, predicted = _in_order(gold, system.evaluated)
        results = system.results
    for subset in dict.fromkeys(document.meta.get("subset") for document in gold if _has_subset(document)):
        rows = [index for index, document in enumerate(gold) if document.meta.get("subset") == subset]
        part = scores([gold[row] for row in rows], [predicted[row] for row in rows], scheme, tasks)
        results = results | {f"{split}/{subset}/{key}": value for key, value in part.items()}
    return Evaluation(results, predicted)


def _has_subset(document: Document) -> bool:
    return isinstance(document.meta.get("subset"), str)


def _in_order(
    split: Sequence[Document], evaluated: Sequence[tuple[Document, Document]]
) -> tuple[list[Document], list[Document]]:
    """Batches are sorted by length, and `limit_test_batches` may have left some out."""
    by_gold = {id(gold): predicted for gold, predicted in evaluated}
    seen = [document for document in split if id(document) in by_gold]
    return seen, [by_gold[id(document)] for document in seen]
