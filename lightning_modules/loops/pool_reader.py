"""A model's passes over an unlabelled pool, a batch at a time."""

import numpy as np
import torch
from pytorch_lightning import LightningModule
from torch.utils.data import DataLoader

from callbacks.acquisition.callback import Passes
from datamodules.batching.batch import Batch, collate
from datamodules.batching.loaders import EVALUATION_TOKENS, evaluation_loader
from datamodules.batching.sampler import sorted_batches
from datamodules.batching.sharing import Share
from datamodules.pool import Pool
from lightning_modules.frozen_layers import cache_is_shared
from lightning_modules.model import ArgumentModel

WORDS_PER_TOKEN = 0.75  # near enough to size batches without tokenising the pool first


class PoolReader(LightningModule):
    def __init__(self, model: ArgumentModel, pool: Pool, passes: int, seed: int) -> None:
        super().__init__()
        self.model, self.pool, self.passes, self.seed = model, pool, passes, seed
        self.deciding = model.settings.deciding(model.weights)

    def predict_dataloader(self) -> DataLoader:
        asked = np.unique(self.pool.document).tolist()
        words = np.concatenate([[0], (self.pool.words + 1).cumsum()])[self.pool.starts]
        batches = sorted_batches(np.diff(words)[asked].tolist(), int(EVALUATION_TOKENS * WORDS_PER_TOKEN))
        return evaluation_loader(
            self._collate, [[asked[row] for row in batch] for batch in batches], self.trainer
        )

    def on_predict_start(self) -> None:
        self.model.encoder.cache_frozen(self.trainer.precision if cache_is_shared() else None)

    def predict_step(self, batch: Batch, index: int) -> Passes:
        encoder = self.model.encoder
        # Trainer.predict has switched dropout off, which would make all the passes agree.
        self.model.train(self.passes > 1)
        if self.passes > 1:
            # By batch, so that the number of ranks does not matter.
            torch.manual_seed(
                int(np.random.SeedSequence([self.seed, *batch.share.indices]).generate_state(1)[0])
            )
            if not cache_is_shared():
                encoder.cache_frozen(self.trainer.precision)  # for this batch's passes
        passes = [self.model.read(encoder(batch), batch) for _ in range(self.passes)]

        def probabilities(part: str) -> list[np.ndarray]:
            heads = ([getattr(outputs[name], part) for _, outputs in passes] for name in self.deciding)
            return [torch.stack(rows).exp().cpu().numpy() for rows in heads if rows[0] is not None]

        features = passes[0][0]
        by_pair = not len(features.units)
        vectors = (features.pairs if by_pair else features.units).cpu().numpy()
        both_orders = self.model.layout.lists_both_orders
        return Passes(probabilities("units"), probabilities("pairs"), vectors, by_pair, both_orders)

    def _collate(self, share: Share) -> Batch:
        layout = self.model.layout
        examples = [layout.whole(self.pool.documents[index]) for index in share.indices]
        return collate(examples, layout.tokenizer, self.model.scheme)
