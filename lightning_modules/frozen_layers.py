"""An encoder's lower layers, frozen, so that their output is computed once and not every epoch."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from datamodules.errors import InputError

CACHE_BYTES = 2 * 2**30  # past this, further sequences are computed every time
# Where the layer list is, in the architectures that do nothing but run it after their embeddings.
STACKS = {
    "bert": "encoder",
    "camembert": "encoder",
    "distilbert": "transformer",
    "electra": "encoder",
    "mpnet": "encoder",
    "roberta": "encoder",
    "xlm-roberta": "encoder",
}

# Runs the network on a block of [4, sequences, tokens], and gives [sequences, tokens, size].
Run = Callable[[Tensor], Tensor]


class FrozenLayers:
    def __init__(self, network: Any, share: float) -> None:
        kind = network.config.model_type
        if kind not in STACKS:
            raise InputError(f"the layers of a {kind} encoder cannot be frozen.\nSet --model.frozen_share 0.")
        self.stack = getattr(network, STACKS[kind])
        count = int(share * len(self.stack.layer) + 0.01)
        self.lower, self.upper = self.stack.layer[:count], self.stack.layer[count:]
        network.requires_grad_(False)
        self.upper.requires_grad_(True)
        self.modules = nn.ModuleList([network.embeddings, *self.lower])
        self.cache: dict[bytes, Tensor] = {}
        self.cached_bytes = 0

    def clear(self) -> None:
        self.cache, self.cached_bytes = {}, 0

    def states(self, block: Tensor, run: Run) -> Tensor:
        """What `run(block)` would give, with the lower layers' output taken from the cache."""
        lengths = block[1].sum(-1).tolist()
        rows = [self._lower(block[:, row : row + 1, :length], run) for row, length in enumerate(lengths)]
        lower = pad_sequence(rows, batch_first=True)
        if not self.upper:
            return lower
        hook = self.upper[0].register_forward_pre_hook(lambda _, args: (lower, *args[1:]))
        with hook, self._only(self.upper):
            return run(block)

    def _lower(self, sequence: Tensor, run: Run) -> Tensor:
        # One sequence at a time, so that the cached value does not depend on the batch that first held it.
        key = sequence[:3].numpy().tobytes()
        if key in self.cache:
            return self.cache[key]
        with torch.no_grad(), self._only(self.lower):
            states = run(sequence)[0]
        if self.cached_bytes + states.nbytes <= CACHE_BYTES:
            self.cache[key] = states
            self.cached_bytes += states.nbytes
        return states

    @contextmanager
    def _only(self, layers: nn.ModuleList) -> Iterator[None]:
        everything, self.stack.layer = self.stack.layer, layers
        try:
            yield
        finally:
            self.stack.layer = everything
