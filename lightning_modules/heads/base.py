"""What a task head is: a loss, and a part of the prediction."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Literal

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


class TaskHead(nn.Module, ABC):
    reads_pairs: ClassVar[bool] = False
    default_weight: ClassVar[float] = 1.0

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
    def loss(self, output: Output, batch: Batch) -> Tensor: ...

    @abstractmethod
    def annotate(self, document: Document, scores: Scores, constrained: bool) -> Document:
        """Add this head's part to what the heads before it have predicted."""

    def calibrate(self, gold: Sequence[Document], scores: Sequence[Scores], by: Scoring) -> None:
        """Tune decision thresholds on the validation split."""


class UnitHead(TaskHead):
    """A linear classifier over units."""

    def __init__(self, scheme: Scheme, features: StartTokenFeatures, settings: ModelSettings) -> None:
        super().__init__(scheme, features, settings)
        self.output = nn.Linear(features.unit_size, len(self.classes))

    @property
    @abstractmethod
    def classes(self) -> tuple[str, ...]: ...

    @abstractmethod
    def targets(self, batch: Batch) -> Tensor: ...

    def forward(self, features: Features, batch: Batch) -> Output:
        return Output(units=self.output(features.units).log_softmax(-1))

    def loss(self, output: Output, batch: Batch) -> Tensor:
        assert output.units is not None
        return known_mean_loss(output.units, self.targets(batch))


def known_mean_loss(log_probs: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy over the known targets; 0, still attached to the graph, when there are none."""
    total = nn.functional.nll_loss(log_probs, targets, ignore_index=UNKNOWN, reduction="sum")
    return total / (targets != UNKNOWN).sum().clamp(min=1)
