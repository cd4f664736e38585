"""Active-learning strategies behind one interface. Importing them does not import torch."""

from importlib import import_module
from typing import Any

from callbacks.acquisition.base import Reading, Strategy
from callbacks.acquisition.coreset import Coreset
from callbacks.acquisition.model_free import DiscMarker, NoDiscMarker, NovelVocab, RandomCtx, RandomProp
from callbacks.acquisition.reading_cost import ReadingCost
from callbacks.acquisition.uncertainty import Bald, MaxEntropy
from datamodules.errors import InputError, unknown_name

__all__ = ["STRATEGIES", "Reading", "Strategy", "make_strategy"]

STRATEGIES: dict[str, type[Strategy]] = {
    "random_prop": RandomProp,
    "random_ctx": RandomCtx,
    "max_entropy": MaxEntropy,
    "bald": Bald,
    "coreset": Coreset,
    "novel_vocab": NovelVocab,
    "disc_marker": DiscMarker,
    "no_disc_marker": NoDiscMarker,
    "reading_cost": ReadingCost,
}


def make_strategy(name: str, options: dict[str, Any] | None = None) -> Strategy:
    """From a bundled name, also as the paper spells it, or from `package.module.Class`."""
    kind = _own_class(name) if "." in name else STRATEGIES.get(name.lower().replace("-", "_"))
    if kind is None:
        raise unknown_name("strategy", name, STRATEGIES)
    try:
        return kind(**options or {})
    except TypeError as error:
        raise InputError(f"the strategy {name} cannot be made: {error}.\nCheck its options.") from error


def _own_class(path: str) -> type[Strategy]:
    module, _, name = path.rpartition(".")
    try:
        kind = getattr(import_module(module), name)
    except (ImportError, AttributeError, ValueError, TypeError) as error:
        raise InputError(
            f"the strategy {path} cannot be imported: {error}.\nPut its module on PYTHONPATH."
        ) from error
    if not (isinstance(kind, type) and issubclass(kind, Strategy)):
        raise InputError(f"{path} is no strategy.\nDerive it from callbacks.acquisition.Strategy.")
    return kind
