"""The `model` section of a config."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

from datamodules.errors import InputError

# These change how fast a run is and how much memory it takes, not what it learns.
SPEED_SETTINGS = ("gradient_checkpointing", "compile")
# Keys that the first release lacked, with the value that a run stored without them has.
ADDED_SETTINGS = {"cues": False}


@dataclass
class ModelSettings:
    """The model.

    Args:
        encoder: A Hugging Face name or folder. It brings its tokenizer.
        encoder_layers: Use only this many of its layers, from the bottom; null uses all.
        heads: The task heads that are on, each with its loss weight; 0 switches one off.
            By default, all that the data's labels allow.
        auxiliary_heads: Heads that are trained, but have no say in choosing the checkpoint.
        layout: How a document is read: one_pass, window, pair or marked_pair.
        window: The greatest distance between a head and its tail, in units; null for no limit.
        heads_given: Train and score links only onto units that truly have one.
        max_length: Tokens per encoder sequence. By default, the encoder's limit, up to 512.
        passage_tokens: In one_pass, longer training documents are cut into passages.
        dropout: In the layers above the encoder.
        attention_dropout: In the encoder; null keeps its own. Above 0, attention is slow on a CPU.
        freeze_embeddings: Keep the encoder's word embeddings as they are.
        frozen_share: Also freeze this share of its layers, from the bottom; 1 freezes them all.
        unfreeze_every: After every so many epochs, the highest frozen layer starts to learn.
        width: Of the layers above the encoder in one_pass: a unit has 3 times as many features, a pair 2.
        cues: In one_pass, a pair also sees the tokens, sentence and line that its units share, and the other
            pairs of its head and its tail. With heads_given, each unit also knows whether it is a head.
        learning_rate: For the encoder.
        head_learning_rate: For the layers above it; null uses learning_rate.
        weight_decay: AdamW's, on matrices only.
        warmup: Below 1, a share of the run; otherwise a number of steps.
        schedule: The learning rate after the warm-up.
        tune_thresholds: Tune the relation head's thresholds on validation; if not, the likeliest class wins.
        constrained: Score links that obey the scheme. Without it, each pair and unit is decided alone,
            as in the papers. `predict` always obeys the scheme.
        gradient_checkpointing: Save memory by computing the encoder's activations twice.
        compile: Train the encoder through torch.compile.
    """

    encoder: str = "FacebookAI/roberta-base"
    encoder_layers: int | None = None
    heads: dict[str, float] | None = None
    auxiliary_heads: list[str] = field(default_factory=list)
    layout: str = "one_pass"
    window: int | None = 20
    heads_given: bool = False
    max_length: int | None = None
    passage_tokens: int = 1536
    dropout: float = 0.3
    attention_dropout: float | None = 0.0
    freeze_embeddings: bool = True
    frozen_share: float = 0.0
    unfreeze_every: int | None = None
    # Narrow on purpose: the corpora have a thousand links or two, and wider layers learn them by heart.
    width: int = 64
    learning_rate: float = 3e-5
    head_learning_rate: float | None = 1e-3
    weight_decay: float = 0.01
    warmup: float = 0.1
    schedule: Literal["linear", "constant"] = "linear"
    tune_thresholds: bool = True
    constrained: bool = True
    gradient_checkpointing: bool = False
    compile: bool = False
    cues: bool = False

    def __post_init__(self) -> None:
        least = {"encoder_layers": 1, "window": 1, "max_length": 16, "passage_tokens": 16}
        least |= {"unfreeze_every": 1, "width": 1}
        least |= dict.fromkeys(("learning_rate", "head_learning_rate", "weight_decay", "warmup"), 0)
        for name, bound in least.items():
            value = getattr(self, name)
            if value is not None and not value >= bound:
                raise InputError(f"model.{name} is {value}.\nSet it to {bound} or more.")
        for name in ("dropout", "attention_dropout"):
            if not 0 <= (getattr(self, name) or 0) < 1:
                raise InputError(f"model.{name} is {getattr(self, name)}.\nSet it from 0 to below 1.")
        if not 0 <= self.frozen_share <= 1:
            raise InputError(f"model.frozen_share is {self.frozen_share}.\nSet it from 0 to 1.")
        if self.unfreeze_every and not self.frozen_share:
            raise InputError("model.unfreeze_every has nothing to unfreeze.\nSet model.frozen_share too.")
        for name, weight in (self.heads or {}).items():
            if not weight >= 0:
                raise InputError(f"model.heads.{name} is {weight}.\nGive it a loss weight of 0 or more.")

    def deciding(self, heads: Collection[str]) -> list[str]:
        """Those of `heads` that have a say in val/score: all of them, if all are auxiliary."""
        return [name for name in heads if name not in self.auxiliary_heads] or list(heads)
