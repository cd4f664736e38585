"""Which unit is whose parent."""

from collections.abc import Iterator
from dataclasses import replace

import torch
from torch import nn

from datamodules.batching.batch import Batch
from datamodules.batching.labels import HEAD_TO_TAIL, TAIL_TO_HEAD, UNKNOWN, UNLINKED
from datamodules.document import Document, Link
from datamodules.scheme import Scheme
from lightning_modules.decoding import decode_links
from lightning_modules.features import Features, StartTokenFeatures
from lightning_modules.heads.base import Loss, TaskHead, known_loss
from lightning_modules.heads.outputs import Output, Scores, probability
from lightning_modules.settings import ModelSettings


class DirectionHead(TaskHead):
    """A softmax over each unit's candidate parents, where the layout shows them all at once.

    In the other layouts it is Accuosto et al.'s three-way choice per pair.
    """

    reads_pairs = True

    def __init__(self, scheme: Scheme, features: StartTokenFeatures, settings: ModelSettings) -> None:
        super().__init__(scheme, features, settings)
        self.output = nn.Linear(features.pair_size, 1 if features.shared_slots else 3)
        self.root = nn.Linear(features.unit_size, 1) if features.shared_slots else None

    @staticmethod
    def lacks(scheme: Scheme, settings: ModelSettings) -> str | None:
        if scheme.structure == "graph":
            return "a scheme in which a unit has at most one parent"
        return "every unit as a candidate parent (model.heads_given false)" if settings.heads_given else None

    @classmethod
    def suits(cls, scheme: Scheme) -> bool:
        return scheme.structure == "tree"

    def forward(self, features: Features, batch: Batch) -> Output:
        logits = self.output(features.pairs)
        if self.root is None:
            return Output(pairs=logits.log_softmax(-1))
        # band: [slots, 2 * reach + 1]; a column per distance, and distance 0 scores the unit as root
        width = 2 * batch.reach + 1
        cells = torch.cat([batch.unit_slot * width, batch.tail_slot * width + batch.distance]) + batch.reach
        logits = torch.cat([self.root(features.units), logits])[:, 0]
        band = logits.new_full((len(batch.unit_slot) * width,), -torch.inf).index_copy(0, cells, logits)
        log_probs = band.view(-1, width).log_softmax(-1).flatten().index_select(0, cells)[:, None]
        return Output(*log_probs.split([len(batch.unit_slot), len(batch.tail_slot)]))

    def loss(self, output: Output, batch: Batch) -> Loss:
        assert output.pairs is not None
        if output.units is None:
            return known_loss(output.pairs, batch.direction)
        # A unit whose parent is unknown or out of reach has no true cell, and adds nothing.
        true = torch.cat([batch.is_root == 1, batch.direction == TAIL_TO_HEAD])
        total = -(torch.cat([output.units, output.pairs])[:, 0] * true).sum()
        # Of some units it is only known which units are not their parent. Any other will do.
        unknown = torch.zeros_like(batch.is_root).index_copy(0, batch.unit_slot, batch.is_root) == UNKNOWN
        wrong = (batch.link_type == 0) & unknown.index_select(0, batch.tail_slot)
        per_unit = output.units.new_zeros(len(unknown), 2).index_add(
            0, batch.tail_slot, torch.stack([output.pairs[:, 0].exp() * wrong, wrong], -1)
        )  # the probability of the wrong parents, and their number
        total = total - torch.log1p(-per_unit[:, 0].clamp(max=1 - 1e-6)).sum()
        return Loss(total, true.sum() + (per_unit[:, 1] > 0).sum())

    def annotate(self, document: Document, scores: Scores, constrained: bool) -> Document:
        if self.root is not None:
            roots = scores.units[:, 0].tolist()
            rows = zip(scores.ends.tolist(), scores.pairs[:, 0].tolist(), strict=True)
            candidates = [(Link(h, t, prob=probability(score)), score - roots[t]) for (h, t), score in rows]
        else:
            candidates = list(_pairwise_candidates(scores, likeliest_only=not constrained))
        scheme = self.scheme if constrained or self.root is not None else Scheme(self.scheme.name)
        links = decode_links(document, scheme, candidates)
        if len(self.scheme.link_types) == 1:
            links = tuple(replace(link, type=self.scheme.link_types[0]) for link in links)
        return replace(document, links=links)


def _pairwise_candidates(scores: Scores, likeliest_only: bool) -> Iterator[tuple[Link, float]]:
    for (head, tail), row in zip(scores.ends.tolist(), scores.pairs.tolist(), strict=True):
        for direction, ends in ((TAIL_TO_HEAD, (head, tail)), (HEAD_TO_TAIL, (tail, head))):
            if not likeliest_only or row[direction] == max(row):
                yield Link(*ends, prob=probability(row[direction])), row[direction] - row[UNLINKED]
