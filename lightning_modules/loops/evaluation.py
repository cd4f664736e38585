"""Score a trained system on a split."""

import logging
from collections import Counter
from dataclasses import dataclass, field

from pytorch_lightning import Trainer

from datamodules.batching.loaders import BatchedDataModule
from datamodules.datamodule import CorpusDataModule
from datamodules.document import Document
from datamodules.errors import InputError
from lightning_modules.baselines import Baseline
from lightning_modules.ensemble import Ensemble
from lightning_modules.heads.base import Scoring
from lightning_modules.joint import JointModel
from lightning_modules.model import ArgumentModel
from lightning_modules.module import EncoderModule
from lightning_modules.saved_model import System
from lightning_modules.scoring.totals import scores
from lightning_modules.trainers import trainer_errors

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation:
    scores: dict[str, float]
    predictions: list[Document]  # in the split's order
    further: dict[str, list[Document]] = field(default_factory=dict)  # of a joint run's other corpora


def evaluate(
    system: System | Ensemble,
    data: BatchedDataModule,
    split: str,
    trainer: Trainer,
    retune: Scoring | None = None,
) -> Evaluation:
    """The classes that are averaged are the data's, which need not be the model's."""
    if not isinstance(data, CorpusDataModule):
        assert isinstance(system, EncoderModule)
        _run(system, data, split, trainer)
        by_corpus = system.by_corpus if isinstance(system, JointModel) else {}
        further = {name: [guess for _, guess in rows] for name, rows in list(by_corpus.items())[1:] if rows}
        return Evaluation(system.results, [guess for _, guess in system.evaluated], further)

    gold, scheme = data.documents(split), data.corpus.scheme
    if not gold:
        raise InputError(f"{data.corpus.name} has no {split} split.\nGive one as --data.{split} PATH.")
    if isinstance(system, Baseline):
        tasks = ["relation"]
        predicted = system.predict(gold)
        results = {f"{split}/{key}": value for key, value in scores(gold, predicted, scheme, tasks).items()}
    else:
        assert isinstance(system, ArgumentModel | Ensemble)
        model = system.first if isinstance(system, Ensemble) else system
        tasks = model.score_by(scheme)
        _score(system, data, split, trainer, retune)
        if skipped := len(gold) - len(model.evaluated):
            log.warning("the trainer's limits left %d documents of the %s split unscored", skipped, split)
            data.left_out.setdefault(split, Counter())["documents"] = skipped
        gold, predicted = ([pair[side] for pair in model.evaluated] for side in (0, 1))
        results = model.results
    for subset in dict.fromkeys(document.meta.get("subset") for document in gold if _has_subset(document)):
        rows = [index for index, document in enumerate(gold) if document.meta.get("subset") == subset]
        part = scores([gold[row] for row in rows], [predicted[row] for row in rows], scheme, tasks)
        results = results | {f"{split}/{subset}/{key}": value for key, value in part.items()}
    return Evaluation(results, predicted)


def _run(model: EncoderModule, data: BatchedDataModule, split: str, trainer: Trainer) -> None:
    model.evaluated, model.results = [], {}
    with trainer_errors():
        (trainer.validate if split == "val" else trainer.test)(model, datamodule=data, verbose=False)


def _score(
    system: ArgumentModel | Ensemble,
    data: CorpusDataModule,
    split: str,
    trainer: Trainer,
    retune: Scoring | None,
) -> None:
    members = system.members if isinstance(system, Ensemble) else [system]
    for member in members:
        if getattr(data, "layout", None) is not member.layout:
            data.use(member.layout, member.scheme)
        member.scored = []
        _run(member, data, split, trainer)
    if retune or isinstance(system, Ensemble):
        first = members[0]
        scored = (
            system.averaged([m.scored for m in members]) if isinstance(system, Ensemble) else first.scored
        )
        if retune:
            first.calibrate(scored, retune)
        first.evaluate(split, scored)


def _has_subset(document: Document) -> bool:
    return isinstance(document.meta.get("subset"), str)
