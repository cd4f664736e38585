"""The `active` section of a config, and when it says to stop."""

from dataclasses import dataclass, field
from typing import Any

from datamodules.errors import InputError
from datamodules.pool import ItemKind


@dataclass
class ActivePlan:
    """Active learning. For a warm start, give model_dir.

    Args:
        strategy: A bundled name, or your own class as package.module.Class.
        options: The strategy's arguments.
        rounds: At most this many.
        budget: The items that are labelled in each round.
        unit: What an item is: a (head, tail) pair, a unit with every link from it, or a document.
            By default a pair, or a unit if a head needs that.
        target: Stop once val/score has reached this.
        patience: Stop after this many rounds in which val/score has gained no more than min_gain.
        min_gain: See patience.
    """

    strategy: str = "reading_cost"
    options: dict[str, Any] = field(default_factory=dict)
    rounds: int = 10
    budget: int = 500
    unit: ItemKind | None = None
    target: float | None = None
    patience: int | None = None
    min_gain: float = 0.0

    def __post_init__(self) -> None:
        for name in ("rounds", "budget", "patience"):
            if getattr(self, name) is not None and getattr(self, name) < 1:
                raise InputError(f"active.{name} is {getattr(self, name)}.\nSet it to 1 or more.")

    def reason_to_stop(self, scores: list[float], open_items: int) -> str | None:
        """`scores` are the validation scores of the rounds so far."""
        if scores and self.target is not None and scores[-1] >= self.target:
            return "the target is reached"
        earlier = scores[: -self.patience] if self.patience else []
        if earlier and max(scores[len(earlier) :]) <= max(earlier) + self.min_gain:
            return "the score has levelled off"
        if not open_items:
            return "the pool is empty"
        return "the budget is spent" if len(scores) >= self.rounds else None
