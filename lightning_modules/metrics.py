"""The scores of `lightning_modules.scoring`, as torchmetrics."""

import torch
from torch import Tensor
from torchmetrics import Metric

from datamodules.document import Document
from lightning_modules.scoring.tasks import Measure


class DocumentScore(Metric):
    """Pools a measure's confusion matrix over documents."""

    full_state_update = False
    higher_is_better = True
    confusion: Tensor  # [classes + 1, classes + 1]

    def __init__(self, measure: Measure) -> None:
        super().__init__(sync_on_compute=False)  # every rank is given every document
        self.measure = measure
        size = len(measure.classes) + 1
        self.add_state("confusion", torch.zeros(size, size, dtype=torch.int64), dist_reduce_fx="sum")

    def update(self, gold: Document, predicted: Document) -> None:
        self.confusion += torch.from_numpy(self.measure.confusion(gold, predicted)).to(self.confusion.device)

    def compute(self) -> Tensor:
        return torch.tensor(self.measure.average(self.confusion.cpu().numpy()), dtype=torch.float64)
