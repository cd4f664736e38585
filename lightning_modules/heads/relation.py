"""Support, attack or no relation, for every ordered pair within the window."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from datamodules.batching.batch import Batch
from datamodules.document import NO_LINK, Document, Link
from datamodules.layouts import LAYOUTS
from datamodules.scheme import Scheme
from lightning_modules.decoding import decode_links
from lightning_modules.features import Features, StartTokenFeatures
from lightning_modules.heads.base import Loss, Scoring, TaskHead, known_loss
from lightning_modules.heads.outputs import Output, Scores, probability
from lightning_modules.settings import ModelSettings

# Most pairs have no link. Starting from there spares the encoder the large steps that would learn it.
NO_LINK_BIAS = 3.0


class RelationHead(TaskHead):
    reads_pairs = True
    default_weight = 5.0  # most pairs are easy, so their mean loss is small beside a unit's
    thresholds: Tensor  # [link types]

    def __init__(self, scheme: Scheme, features: StartTokenFeatures, settings: ModelSettings) -> None:
        super().__init__(scheme, features, settings)
        self.output = nn.Linear(features.pair_size, 1 + len(scheme.link_types))
        nn.init.constant_(self.output.bias[:1], NO_LINK_BIAS)
        self.tuned = settings.tune_thresholds
        self.register_buffer("thresholds", torch.zeros(len(scheme.link_types)))

    @staticmethod
    def lacks(scheme: Scheme, settings: ModelSettings) -> str | None:
        if not LAYOUTS[settings.layout].lists_both_orders:
            return f"a layout that reads each pair in both orders (not {settings.layout})"
        return None if scheme.link_types else "links with types"

    @classmethod
    def suits(cls, scheme: Scheme) -> bool:
        return scheme.structure != "tree" and super().suits(scheme)

    @property
    def classes(self) -> tuple[str, ...]:
        return (NO_LINK, *self.scheme.link_types)

    def take_over(self, source: Self) -> list[str]:
        shared = super().take_over(source)
        for label in shared[1:]:
            self.thresholds[self.classes.index(label) - 1] = source.thresholds[
                source.classes.index(label) - 1
            ]
        return shared

    def forward(self, features: Features, batch: Batch) -> Output:
        return Output(pairs=self.output(features.pairs).log_softmax(-1))

    def loss(self, output: Output, batch: Batch) -> Loss:
        assert output.pairs is not None
        return known_loss(output.pairs, batch.link_type)

    def annotate(self, document: Document, scores: Scores, constrained: bool) -> Document:
        if self.tuned:
            margins = _log_odds(scores.pairs) - self.thresholds.cpu().numpy()
        else:
            margins = scores.pairs[:, 1:] - scores.pairs[:, :1]
        types, margins = margins.argmax(-1), margins.max(-1)
        scheme = self.scheme if constrained else Scheme(self.scheme.name)
        if document.links is not None:
            # The direction head has placed the links; they only lack their types.
            best = dict(zip(map(tuple, scores.ends.tolist()), types, strict=True))
            links = tuple(
                replace(link, type=self.scheme.link_types[best.get((link.head, link.tail), 0)])
                for link in document.links
            )
            return replace(document, links=links)
        candidates = []
        for row in np.flatnonzero((margins > 0) | (scheme.structure == "tree")):
            head, tail = scores.ends[row].tolist()
            prob = probability(scores.pairs[row, 1 + types[row]])
            candidates.append(
                (Link(head, tail, self.scheme.link_types[types[row]], prob), float(margins[row]))
            )
        return replace(document, links=decode_links(document, scheme, candidates))

    def calibrate(self, gold: Sequence[Document], scores: Sequence[Scores], by: Scoring) -> None:
        """A link type without true links keeps its threshold."""
        self.tuned = True
        log_odds = []
        true_links: Counter[str | None] = Counter()
        for document, scored in zip(gold, scores, strict=True):
            if document.links is not None:
                read = set(map(tuple, scored.ends.tolist()))
                true_links.update(link.type for link in document.links if (link.head, link.tail) in read)
                counted = np.isin(scored.ends[:, 0], list(document.head_units)) | (by == "strict")
                if document.judged:
                    counted &= np.array([document.knows(*ends) for ends in scored.ends.tolist()], dtype=bool)
                log_odds.append(_log_odds(scored.pairs[counted]))
        for index, name in enumerate(self.scheme.link_types):
            if true_links[name]:
                self.thresholds[index] = break_even(np.concatenate(log_odds)[:, index], true_links[name])


def _log_odds(log_probs: np.ndarray) -> np.ndarray:
    """Of each link type against all other classes: against no link alone, a sure support is a sure attack."""
    types = range(1, log_probs.shape[1])
    others = [np.logaddexp.reduce(np.delete(log_probs, column, axis=1), axis=1) for column in types]
    return log_probs[:, 1:] - np.stack(others, axis=1)


def break_even(log_odds: np.ndarray, true_links: int) -> float:
    """The threshold that as many pairs pass as are truly linked, so that precision equals recall.

    The top of the F1 curve is near there, but on a small split its exact place is mostly chance.
    """
    ranked = np.append(np.sort(log_odds)[::-1], log_odds.min() - 1)
    return float(ranked[true_links - 1 : true_links + 1].mean())
