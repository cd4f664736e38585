"""What a task head is: a loss, and a part of the prediction."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Literal, NamedTuple, Self

import torch
from torch import Tensor, nn

from datamodules.batching.batch import Batch
from datamodules.batching.labels import UNKNOWN
from datamodules.document import Document
from datamodules.scheme import Scheme
from lightning_modules.features import Features, StartTokenFeatures
from lightning_modules.heads.outputs import Output, Scores
from lightning_modules.settings import ModelSettings

# Which pairs count: all of them, or, as in Hua & Wang's scorer, only those with a true head.
Scoring = Literal["strict", "paper"]


class Loss(NamedTuple):
    """A sum and the number of its terms, so that the mean can be taken over all ranks."""

    total: Tensor
    terms: Tensor


class TaskHead(nn.Module, ABC):
    reads_pairs: ClassVar[bool] = False
    default_weight: ClassVar[float] = 1.0
    output: nn.Linear

    def __init__(self, scheme: Scheme, features: StartTokenFeatures, settings: ModelSettings) -> None:
        super().__init__()
        self.scheme = scheme

    @staticmethod
    @abstractmethod
    def lacks(scheme: Scheme, settings: ModelSettings) -> str | None:
        """What the head would need in order to train, if anything is missing."""

    @classmethod
    def suits(cls, scheme: Scheme) -> bool:
        """Whether the head is on when a config names none."""
        return cls.lacks(scheme, ModelSettings()) is None

    def comparable(self, scheme: Scheme) -> bool:
        """Whether scoring this head against labels of `scheme` means anything."""
        return True

    @abstractmethod
    def forward(self, features: Features, batch: Batch) -> Output: ...

    @abstractmethod
    def loss(self, output: Output, batch: Batch) -> Loss: ...

    @abstractmethod
    def annotate(self, document: Document, scores: Scores, constrained: bool) -> Document:
        """Add this head's part to what the heads before it have predicted."""

    def calibrate(self, gold: Sequence[Document], scores: Sequence[Scores], by: Scoring) -> None:
        """Tune decision thresholds on the validation split."""

    @property
    def classes(self) -> tuple[str, ...]:
        """The label of each row of `output`, where the rows stand for labels."""
        return ()

    @torch.no_grad()
    def take_over(self, source: Self) -> list[str]:
        """Copy what another model's head of this kind has learnt. Returns the labels that both have."""
        if not self.classes:
            self.load_state_dict(source.state_dict())
        shared = [label for label in self.classes if label in source.classes]
        for label in shared:
            for mine, theirs in zip(self.output.parameters(), source.output.parameters(), strict=True):
                mine[self.classes.index(label)] = theirs[source.classes.index(label)]
        return shared


class UnitHead(TaskHead):
    """A linear classifier over units."""

    def __init__(self, scheme: Scheme, features: StartTokenFeatures, settings: ModelSettings) -> None:
        super().__init__(scheme, features, settings)
        self.output = nn.Linear(features.unit_size, len(self.classes))

    @abstractmethod
    def targets(self, batch: Batch) -> Tensor: ...

    def forward(self, features: Features, batch: Batch) -> Output:
        return Output(units=self.output(features.units).log_softmax(-1))

    def loss(self, output: Output, batch: Batch) -> Loss:
        assert output.units is not None
        return known_loss(output.units, self.targets(batch))


def known_loss(log_probs: Tensor, targets: Tensor) -> Loss:
    """Cross-entropy over the known targets; 0, still attached to the graph, when there are none."""
    total = nn.functional.nll_loss(log_probs, targets, ignore_index=UNKNOWN, reduction="sum")
    return Loss(total, (targets != UNKNOWN).sum())
