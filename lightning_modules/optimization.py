"""The optimiser and its learning-rate schedule."""

import math
from collections.abc import Iterable
from functools import partial

from pytorch_lightning import Trainer
from torch import nn
from torch.optim import AdamW
from torch.optim.lr_scheduler import LambdaLR

from datamodules.errors import InputError
from lightning_modules.settings import ModelSettings


def optimizer_and_schedule(
    pretrained: Iterable[nn.Parameter], new: Iterable[nn.Parameter], settings: ModelSettings, trainer: Trainer
) -> tuple[AdamW, LambdaLR]:
    steps = trainer.estimated_stepping_batches
    if not 0 <= steps < math.inf and (settings.schedule == "linear" or 0 < settings.warmup < 1):
        raise InputError(
            "the learning-rate schedule needs to know when the run ends.\n"
            "Set --trainer.max_epochs, or --model.schedule constant with --model.warmup in steps."
        )
    head_rate = settings.learning_rate if settings.head_learning_rate is None else settings.head_learning_rate
    groups = []
    for name, parameters, rate in (
        ("encoder", pretrained, settings.learning_rate),
        ("heads", new, head_rate),
    ):
        trained = [parameter for parameter in parameters if parameter.requires_grad]
        matrices = [parameter for parameter in trained if parameter.ndim > 1]
        vectors = [parameter for parameter in trained if parameter.ndim <= 1]
        groups.append({"name": name, "params": matrices, "lr": rate, "weight_decay": settings.weight_decay})
        groups.append({"name": f"{name}_biases", "params": vectors, "lr": rate, "weight_decay": 0.0})
    # In fp16, a fused optimiser unscales the gradients itself, too late for them to be clipped.
    optimizer = AdamW(groups, fused=None if trainer.precision == "16-mixed" else True)
    warmup = int(settings.warmup * steps if 0 < settings.warmup < 1 else settings.warmup)
    decay_until = steps if settings.schedule == "linear" else None
    return optimizer, LambdaLR(optimizer, partial(rate_factor, warmup=warmup, decay_until=decay_until))


def rate_factor(step: int, warmup: int, decay_until: float | None) -> float:
    if step < warmup:
        return (step + 1) / warmup
    return 1.0 if decay_until is None else max((decay_until - step) / max(decay_until - warmup, 1), 0.0)
