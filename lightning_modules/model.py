"""The LightningModule: one shared encoder, and the task heads that are on."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean
from typing import Any, cast

import numpy as np
import torch
from pytorch_lightning import LightningModule
from torch import Tensor, nn

from datamodules.batching.batch import Batch, collate
from datamodules.batching.sampler import sorted_batches
from datamodules.datamodule import EVALUATION_TOKENS
from datamodules.document import Document, Unit
from datamodules.errors import unknown_name
from datamodules.layouts import LAYOUTS
from datamodules.scheme import Scheme
from lightning_modules.encoder import Encoder, Slots
from lightning_modules.features import FEATURES
from lightning_modules.heads import HEADS, head_weights
from lightning_modules.heads.base import Scoring, TaskHead
from lightning_modules.heads.outputs import Output, Scores, per_document
from lightning_modules.metrics import DocumentScore
from lightning_modules.optimization import optimizer_and_schedule
from lightning_modules.scoring.tasks import measures
from lightning_modules.settings import ModelSettings

CHECKPOINT_VERSION = 1


class ArgumentModel(LightningModule):
    def __init__(self, settings: ModelSettings, scheme: Scheme, saved: Path | None = None) -> None:
        super().__init__()
        if settings.layout not in LAYOUTS:
            raise unknown_name("layout", settings.layout, LAYOUTS)
        layout = LAYOUTS[settings.layout]
        self.weights = head_weights(settings, scheme)
        self.settings = replace(settings, heads=self.weights)
        self.scheme = scheme
        self.encoder = Encoder(settings, layout.markers, saved)
        self.features = FEATURES[layout.features](self.encoder.size, settings)
        self.heads = nn.ModuleDict(
            {name: HEADS[name](scheme, self.features, settings) for name in self.weights}
        )
        self.layout = layout(
            self.encoder.tokenizer,
            window=settings.window,
            heads_given=settings.heads_given,
            with_units=any(not HEADS[name].reads_pairs for name in self.weights),
            with_pairs=any(HEADS[name].reads_pairs for name in self.weights),
            passage_tokens=settings.passage_tokens,
        )
        self.score_by(scheme)
        self.retune: Scoring | None = None  # tune thresholds in the next validation, outside training too
        self._scored: list[tuple[Document, dict[str, Scores]]] = []
        # Of the latest validation or test: (true, predicted) documents, and the scores by key.
        self.evaluated: list[tuple[Document, Document]] = []
        self.results: dict[str, float] = {}

    def score_by(self, scheme: Scheme) -> list[str]:
        """Take the scores' classes from `scheme`, which may be another corpus's. Returns the tasks scored."""
        tasks = [name for name, head in self.task_heads() if head.comparable(scheme)]
        self.metrics = [DocumentScore(measure) for measure in measures(scheme, tasks)]
        return tasks

    def confusions(self) -> dict[str, tuple[tuple[str, ...], np.ndarray]]:
        """Per task, the classes and the confusion matrix of the latest validation or test."""
        first = {metric.measure.task: metric for metric in reversed(self.metrics)}
        return {task: (metric.measure.classes, metric.confusion.numpy()) for task, metric in first.items()}

    def task_heads(self) -> Iterator[tuple[str, TaskHead]]:
        return ((name, cast(TaskHead, head)) for name, head in self.heads.items())

    def forward(self, batch: Batch) -> dict[str, Output]:
        return self.read(self.encoder(batch), batch)

    def read(self, slots: Slots, batch: Batch) -> dict[str, Output]:
        # These layers are too small to gain from mixed precision, and not every CPU has such an LSTM.
        with torch.autocast(slots.means.device.type, enabled=False):
            features = self.features(slots, batch)
            return {name: head(features, batch) for name, head in self.task_heads()}

    def on_fit_start(self) -> None:
        self.encoder.cache_frozen(True)

    def on_fit_end(self) -> None:
        self.encoder.cache_frozen(False)

    def training_step(self, batch: Batch, index: int) -> Tensor:
        return self._loss("train", self(batch), batch)

    def validation_step(self, batch: Batch, index: int) -> None:
        outputs = self(batch)
        if self._in_training_run():
            self._loss("val", outputs, batch)
        self._scored += per_document(outputs, batch)

    def test_step(self, batch: Batch, index: int) -> None:
        self._scored += per_document(self(batch), batch)

    def on_validation_epoch_end(self) -> None:
        # Thresholds are a buffer, so each checkpoint keeps those tuned for its own weights.
        in_training = self._in_training_run() and self.settings.tune_thresholds
        if in_training or self.retune:
            gold = [document for document, _ in self._scored]
            for name, head in self.task_heads():
                head.calibrate(gold, [row[name] for _, row in self._scored], self.retune or "strict")
        self._evaluate("val")
        if self._in_training_run():
            self.log_dict(self.results)

    def on_test_epoch_end(self) -> None:
        self._evaluate("test")

    def annotate(self, document: Document, scores: dict[str, Scores], constrained: bool) -> Document:
        """`document` must hold no label that a head predicts."""
        if not document.units:
            return replace(document, links=() if self.layout.with_pairs else None)
        for name, head in self.task_heads():
            document = head.annotate(document, scores[name], constrained)
        return document

    @torch.inference_mode()
    def predict(self, documents: Sequence[Document]) -> list[Document]:
        """Predictions that obey the scheme, in the order given. The model must be in eval mode."""
        examples = [self.layout.whole(document) for document in documents]
        predicted = {}
        for indices in sorted_batches([example.tokens for example in examples], EVALUATION_TOKENS):
            batch = collate([examples[index] for index in indices], self.layout.tokenizer, self.scheme)
            batch = batch.to(self.device)
            for index, (document, scores) in zip(indices, per_document(self(batch), batch), strict=True):
                predicted[index] = self.annotate(self._as_input(document), scores, constrained=True)
        return [predicted[index] for index in range(len(examples))]

    def configure_optimizers(self) -> Any:
        pretrained = list(self.encoder.network.parameters())
        known = set(pretrained)
        new = [parameter for parameter in self.parameters() if parameter not in known]
        optimizer, schedule = optimizer_and_schedule(pretrained, new, self.settings, self.trainer)
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["argweave"] = {"version": CHECKPOINT_VERSION, **self.description()}

    def description(self) -> dict[str, dict[str, Any]]:
        """Plain values only, so that a checkpoint loads with weights_only."""
        return {
            "settings": asdict(self.settings),
            "scheme": self.scheme.to_dict(),
            "layout": self.layout.fitted,
        }

    @classmethod
    def from_description(cls, description: dict[str, Any], saved: Path | None = None) -> "ArgumentModel":
        model = cls(ModelSettings(**description["settings"]), Scheme.from_dict(description["scheme"]), saved)
        model.layout.fitted = description["layout"]
        return model

    def _as_input(self, document: Document) -> Document:
        """Given unit types stay where the scheme has a rule about them and the model predicts none."""
        keep_types = self.scheme.forbidden and not self.scheme.unit_types
        units = [Unit(unit.start, unit.end, unit.type if keep_types else None) for unit in document.units]
        return replace(document, units=tuple(units), links=None)

    def _in_training_run(self) -> bool:
        return self.trainer.state.fn == "fit" and not self.trainer.sanity_checking

    def _loss(self, split: str, outputs: dict[str, Output], batch: Batch) -> Tensor:
        losses = {name: head.loss(outputs[name], batch) for name, head in self.task_heads()}
        total = torch.stack([self.weights[name] * loss for name, loss in losses.items()]).sum()
        size = len(batch.examples)
        self.log_dict({f"{split}/{name}/loss": loss for name, loss in losses.items()}, batch_size=size)
        self.log(f"{split}/loss", total, prog_bar=split == "train", batch_size=size)
        return total

    def _evaluate(self, split: str) -> None:
        constrained = self.settings.constrained
        self.evaluated = [
            (gold, self.annotate(gold.without_labels(), row, constrained)) for gold, row in self._scored
        ]
        self._scored = []
        self.results, by_head = {}, dict[str, float]()
        for metric in self.metrics:
            metric.reset()
            for gold, predicted in self.evaluated:
                metric.update(gold, predicted)
            if metric.confusion.any():
                self.results[f"{split}/{metric.measure.key}"] = score = float(metric.compute())
                by_head.setdefault(metric.measure.task, score)
        deciding = [score for name, score in by_head.items() if name not in self.settings.auxiliary_heads]
        if split == "val":
            self.results["val/score"] = fmean(deciding or by_head.values() or [0.0])
