"""The model of one scheme: the shared encoder, and the task heads that are on."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean
from typing import Any, cast

import numpy as np
import torch
from torch import nn

from datamodules.batching.batch import Batch, collate
from datamodules.batching.loaders import EVALUATION_TOKENS
from datamodules.batching.sampler import sorted_batches
from datamodules.document import Document, Unit
from datamodules.errors import unknown_name
from datamodules.layouts import LAYOUTS, Layout
from datamodules.scheme import Scheme
from lightning_modules.encoder import Encoder, Slots
from lightning_modules.features import FEATURES, Features
from lightning_modules.heads import HEADS, head_weights
from lightning_modules.heads.base import Loss, Scoring, TaskHead
from lightning_modules.heads.outputs import Output, Scores, per_document
from lightning_modules.metrics import DocumentScore
from lightning_modules.module import EncoderModule
from lightning_modules.scoring.tasks import measures
from lightning_modules.settings import ModelSettings

Scored = tuple[Document, dict[str, Scores]]


def layout_of(settings: ModelSettings) -> type[Layout]:
    if settings.layout not in LAYOUTS:
        raise unknown_name("layout", settings.layout, LAYOUTS)
    return LAYOUTS[settings.layout]


class ArgumentModel(EncoderModule):
    """`encoder` is a saved model's folder, whose weights the caller then loads, or an encoder to share."""

    kind = "tasks"

    def __init__(
        self, settings: ModelSettings, scheme: Scheme, encoder: Path | Encoder | None = None
    ) -> None:
        layout, weights = layout_of(settings), head_weights(settings, scheme)
        if not isinstance(encoder, Encoder):
            encoder = Encoder(settings, layout.markers, encoder)
        super().__init__(replace(settings, heads=weights), encoder)
        self.weights, self.scheme = weights, scheme
        self.features = FEATURES[layout.features](encoder.size, settings)
        self.heads = nn.ModuleDict({name: HEADS[name](scheme, self.features, settings) for name in weights})
        self.layout = layout(
            encoder.tokenizer,
            window=settings.window,
            heads_given=settings.heads_given,
            with_units=any(not HEADS[name].reads_pairs for name in weights),
            with_pairs=any(HEADS[name].reads_pairs for name in weights),
            passage_tokens=settings.passage_tokens,
            with_cues=settings.cues,
        )
        self.score_by(scheme)
        self.scored: list[Scored] = []  # of the latest validation or test

    def score_by(self, scheme: Scheme) -> list[str]:
        """Take the scores' classes from `scheme`, which may be another corpus's. Returns the tasks scored."""
        tasks = [name for name, head in self.task_heads() if head.comparable(scheme)]
        self.metrics = [DocumentScore(measure) for measure in measures(scheme, tasks)]
        return tasks

    def confusions(self) -> dict[str, tuple[tuple[str, ...], np.ndarray]]:
        first = {metric.measure.task: metric for metric in reversed(self.metrics)}
        return {task: (metric.measure.classes, metric.confusion.numpy()) for task, metric in first.items()}

    def task_heads(self) -> Iterator[tuple[str, TaskHead]]:
        return ((name, cast(TaskHead, head)) for name, head in self.heads.items())

    def forward(self, batch: Batch) -> dict[str, Output]:
        return self.read(self.encoder(batch), batch)[1]

    def read(self, slots: Slots, batch: Batch) -> tuple[Features, dict[str, Output]]:
        # These layers are too small to gain from mixed precision, and not every CPU has such an LSTM.
        kind = slots.means.device.type
        with torch.autocast(kind, enabled=False) if torch.amp.is_autocast_available(kind) else nullcontext():
            features = self.features(slots, batch)
            return features, {name: head(features, batch) for name, head in self.task_heads()}

    def losses(self, outputs: dict[str, Output], batch: Batch) -> dict[str, Loss]:
        return {name: head.loss(outputs[name], batch) for name, head in self.task_heads()}

    def keep(self, outputs: dict[str, Output], batch: Batch) -> list[Scored]:
        return per_document(outputs, batch)

    def conclude(self, split: str, kept: list[Scored], losses: Mapping[str, float]) -> None:
        # Thresholds are a buffer, so each checkpoint keeps those tuned for its own weights.
        if self.in_training_run and self.settings.tune_thresholds:
            self.calibrate(kept, "strict")
        self.evaluate(split, kept)

    def calibrate(self, scored: Sequence[Scored], by: Scoring) -> None:
        gold = [document for document, _ in scored]
        for name, head in self.task_heads():
            head.calibrate(gold, [row[name] for _, row in scored], by)

    def evaluate(self, split: str, scored: list[Scored]) -> None:
        constrained, self.scored = self.settings.constrained, scored
        self.evaluated = [
            (gold, self.annotate(gold.without_labels(), row, constrained)) for gold, row in scored
        ]
        self.results, by_head = {}, dict[str, float]()
        for metric in self.metrics:
            metric.reset()
            for gold, predicted in self.evaluated:
                metric.update(gold, predicted)
            if metric.confusion.any():
                self.results[f"{split}/{metric.measure.key}"] = score = float(metric.compute())
                by_head.setdefault(metric.measure.task, score)
        if split == "val":
            self.results["val/score"] = fmean(
                [by_head[name] for name in self.settings.deciding(by_head)] or [0.0]
            )

    def annotate(self, document: Document, scores: dict[str, Scores], constrained: bool) -> Document:
        """`document` must hold no label that a head predicts."""
        if not document.units:
            return replace(document, links=() if self.layout.with_pairs else None)
        for name, head in self.task_heads():
            document = head.annotate(document, scores[name], constrained)
        return document

    def batches(self, documents: Sequence[Document]) -> Iterator[tuple[list[int], Batch]]:
        examples = [self.layout.whole(document) for document in documents]
        for indices in sorted_batches([example.tokens for example in examples], EVALUATION_TOKENS):
            batch = collate([examples[index] for index in indices], self.layout.tokenizer, self.scheme)
            yield indices, batch.to(self.device)

    @torch.inference_mode()
    def score(self, documents: Sequence[Document]) -> list[Scored]:
        """In the order given. The model must be in eval mode."""
        scored: dict[int, Scored] = {}
        for indices, batch in self.batches(documents):
            scored.update(zip(indices, per_document(self(batch), batch), strict=True))
        return [scored[index] for index in range(len(documents))]

    def decode(self, document: Document, scores: dict[str, Scores]) -> Document:
        """A prediction that obeys the scheme."""
        # Given unit types stay where the scheme has a rule about them and the model predicts none.
        keep_types = self.scheme.forbidden and not self.scheme.unit_types
        units = [Unit(unit.start, unit.end, unit.type if keep_types else None) for unit in document.units]
        return self.annotate(replace(document, units=tuple(units), links=None), scores, constrained=True)

    def predict(self, documents: Sequence[Document]) -> list[Document]:
        return [self.decode(*scored) for scored in self.score(documents)]

    def description(self) -> dict[str, Any]:
        return {
            "settings": asdict(self.settings),
            "scheme": self.scheme.to_dict(),
            "layout": self.layout.fitted,
        }

    @classmethod
    def from_description(
        cls, description: dict[str, Any], encoder: Path | Encoder | None = None
    ) -> "ArgumentModel":
        model = cls(
            ModelSettings(**description["settings"]), Scheme.from_dict(description["scheme"]), encoder
        )
        model.layout.fitted = description["layout"]
        return model
