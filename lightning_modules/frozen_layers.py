"""An encoder's lower layers, frozen, so that their output is computed once and not every epoch."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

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

# Runs the network on a block of [4, sequences, tokens] and its host copy; gives [sequences, tokens, size].
Run = Callable[[Tensor, np.ndarray], Tensor]


@dataclass
class Cache:
    owner: bytes = b""  # a digest of the weights that filled it
    states: dict[bytes, Tensor] = field(default_factory=dict)
    size: int = 0


_shared: list[Cache] = []


@contextmanager
def shared_cache() -> Iterator[None]:
    """Meanwhile, runs with the same frozen weights use one cache, in evaluation too."""
    outermost = not _shared
    if outermost:
        _shared.append(Cache())
    try:
        yield
    finally:
        if outermost:
            _shared.clear()


def cache_is_shared() -> bool:
    return bool(_shared)


class FrozenLayers:
    """With `thawing`, the frozen layers stay known to the optimiser and to DDP, which look only once."""

    def __init__(self, network: Any, share: float, thawing: bool) -> None:
        kind = network.config.model_type
        if kind not in STACKS:
            raise InputError(f"the layers of a {kind} encoder cannot be frozen.\nSet --model.frozen_share 0.")
        self.network, self.stack = network, getattr(network, STACKS[kind])
        self.at_start = int(share * len(self.stack.layer) + 0.01)
        self.cache: Cache | None = None
        self.thaw(0)
        network.requires_grad_(False)
        (self.stack.layer if thawing else self.upper).requires_grad_(True)

    def thaw(self, layers: int) -> None:
        """Let so many of the layers that were frozen at the start learn, from the top."""
        count = max(self.at_start - layers, 0)
        self.lower, self.upper = self.stack.layer[:count], self.stack.layer[count:]
        self.modules = nn.ModuleList([self.network.embeddings, *self.lower])

    def open_cache(self, conditions: str, *beneath: Tensor) -> None:
        """`conditions` and `beneath` are all else that the frozen layers' output depends on."""
        if not _shared:
            self.cache = Cache()
            return
        digest = hashlib.sha1(conditions.encode(), usedforsecurity=False)
        for weights in (*self.modules.parameters(), *beneath):
            digest.update(weights.detach().cpu().numpy().data)
        if _shared[-1].owner != digest.digest():
            _shared[-1] = Cache(digest.digest())
        self.cache = _shared[-1]

    def states(self, block: Tensor, host: np.ndarray, outside: int, run: Run) -> Tensor:
        """What `run` would give in every slot, without a gradient into the frozen layers."""
        if self.cache is None:
            with torch.no_grad(), self._only(self.lower):
                lower = run(block, host)
        else:
            rows = [self._cached(self.cache, block, host, row, outside, run) for row in range(host.shape[1])]
            lower = rows[0].new_zeros(*host.shape[1:], rows[0].shape[-1])
            for row, states in enumerate(rows):
                lower[row, : len(states)] = states
        if not self.upper:
            return lower
        # The embeddings are computed once more, only to be replaced; the mask and the positions are needed.
        hook = self.stack.register_forward_pre_hook(_with_states(lower), with_kwargs=True)
        with hook, self._only(self.upper):
            return run(block, host)

    def _cached(
        self, cache: Cache, block: Tensor, host: np.ndarray, row: int, outside: int, run: Run
    ) -> Tensor:
        length = needed = int(host[1, row].sum())
        if not self.upper:
            # Nothing reads past the last slot. For a pair, that leaves one token to keep.
            needed = int(np.flatnonzero(host[3, row] != outside).max(initial=0)) + 1
        key = host[:3, row, :length].tobytes() + needed.to_bytes(4)
        if key in cache.states:
            return cache.states[key]
        # One sequence at a time, so that the cached value does not depend on the batch that first held it.
        with torch.no_grad(), self._only(self.lower):
            states = run(block[:, row : row + 1, :length], host[:, row : row + 1, :length])[
                0, :needed
            ].clone()
        if cache.size + states.nbytes <= CACHE_BYTES:
            cache.states[key] = states
            cache.size += states.nbytes
        return states

    @contextmanager
    def _only(self, layers: nn.ModuleList) -> Iterator[None]:
        everything, self.stack.layer = self.stack.layer, layers
        try:
            yield
        finally:
            self.stack.layer = everything


def _with_states(states: Tensor) -> Callable[..., tuple[tuple, dict]]:
    def hook(_: nn.Module, args: tuple, kwargs: dict) -> tuple[tuple, dict]:
        return ((states, *args[1:]), kwargs) if args else (args, kwargs | {"hidden_states": states})

    return hook
