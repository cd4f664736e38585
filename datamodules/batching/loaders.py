"""The loaders of every DataModule."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from pytorch_lightning import LightningDataModule, Trainer
from torch.utils.data import DataLoader, Dataset

from datamodules import ranks
from datamodules.batching.batch import TokenBatch
from datamodules.batching.sampler import sorted_batches
from datamodules.batching.sharing import EpochBatches, Share, SplitBatches, dealt

EVALUATION_TOKENS = 2048


class BatchedDataModule(LightningDataModule):
    """A subclass says how long its examples are, which of them train together, and how to collate them."""

    def lengths(self, split: str) -> Sequence[int]:
        raise NotImplementedError

    def training_batches(self) -> EpochBatches:
        raise NotImplementedError

    def collate(self, split: str, share: Share) -> TokenBatch:
        raise NotImplementedError

    def evaluation_batches(self, split: str) -> list[list[int]]:
        return sorted_batches(self.lengths(split), EVALUATION_TOKENS)

    def train_dataloader(self) -> DataLoader:
        shares = SplitBatches(
            self.training_batches(), self.lengths("train"), ranks.rank(), ranks.world_size()
        )
        return loader(partial(self.collate, "train"), shares, self.trainer)

    def val_dataloader(self) -> DataLoader:
        return evaluation_loader(partial(self.collate, "val"), self.evaluation_batches("val"), self.trainer)

    def test_dataloader(self) -> DataLoader:
        return evaluation_loader(partial(self.collate, "test"), self.evaluation_batches("test"), self.trainer)


def loader(
    collate: Callable[[Share], TokenBatch], shares: Iterable[Share], trainer: Trainer | None
) -> DataLoader:
    on_gpu = trainer is not None and trainer.strategy.root_device.type == "cuda"
    return DataLoader(_Batches(collate), sampler=shares, batch_size=None, pin_memory=on_gpu)


def evaluation_loader(
    collate: Callable[[Share], TokenBatch], batches: Sequence[list[int]], trainer: Trainer | None
) -> DataLoader:
    return loader(collate, dealt(batches, ranks.rank(), ranks.world_size()), trainer)


class _Batches(Dataset[TokenBatch]):
    def __init__(self, collate: Callable[[Share], TokenBatch]) -> None:
        self.collate = collate

    def __getitem__(self, share: Share) -> TokenBatch:
        batch = self.collate(share)
        batch.share = share
        return batch
