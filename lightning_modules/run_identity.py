"""Which settings make two runs the same run."""

from collections.abc import Mapping
from typing import Any

from lightning_modules.settings import ADDED_SETTINGS, SPEED_SETTINGS

SEEDS = range(2**32)  # all that NumPy takes
# The other trainer keys say where and how fast a run goes, and may change when it is resumed.
DECISIVE_TRAINER_KEYS = (
    "max_epochs",
    "min_epochs",
    "max_steps",
    "min_steps",
    "max_time",
    "fast_dev_run",
    "accumulate_grad_batches",
    "gradient_clip_val",
    "gradient_clip_algorithm",
    "val_check_interval",
    "check_val_every_n_epoch",
    "limit_train_batches",
    "limit_val_batches",
    "limit_test_batches",
)
ADDED_KEYS = {f"model.{key}": value for key, value in ADDED_SETTINGS.items()}


def decisive(config: Mapping[str, Any]) -> dict[str, Any]:
    """The keys that decide what a run learns, flat."""
    flat: dict[str, Any] = {}
    for section, values in config.items():
        if section == "trainer":
            values = {key: values[key] for key in DECISIVE_TRAINER_KEYS if key in values}
        if section in ("tags", "keep_checkpoints"):
            continue
        if isinstance(values, dict):
            flat |= {f"{section}.{key}": value for key, value in values.items() if key not in SPEED_SETTINGS}
        else:
            flat[section] = values
    return flat
