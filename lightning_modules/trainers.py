"""From the `trainer` section of a config to a Trainer that suits the hardware."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from pytorch_lightning import Callback, Trainer
from pytorch_lightning.plugins.environments import LightningEnvironment, SLURMEnvironment
from pytorch_lightning.utilities.exceptions import MisconfigurationException

from callbacks.progress import ProgressBar
from callbacks.stopping import KeepSigtermHandler
from datamodules.errors import InputError
from lightning_modules import job
from lightning_modules.checkpoints import AtomicCheckpoints


@contextmanager
def trainer_errors(*also: type[Exception]) -> Iterator[None]:
    """Lightning's complaints about its settings, as bad input."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, (MisconfigurationException, *also)) and "val_check_interval" not in str(
            error
        ):
            raise
        raise InputError(f"the trainer settings do not work: {error}\nCorrect the --trainer keys.") from error


def best_precision(accelerator: Any) -> str:
    """A CPU keeps 32 bits: without the instructions for it, bf16 is several times slower."""
    if accelerator not in ("auto", "gpu", "cuda") or not torch.cuda.is_available():
        return "32-true"
    return "bf16-mixed" if torch.cuda.is_bf16_supported(including_emulation=False) else "16-mixed"


def new_trainer(arguments: dict[str, Any], callbacks: Sequence[Callback]) -> Trainer:
    if arguments["overfit_batches"]:
        raise InputError("trainer.overfit_batches is not supported.\nUse --trainer.limit_train_batches.")
    launched = job.started_for_us()
    arguments = arguments | launched | {"use_distributed_sampler": False}  # it would pad with repeats
    arguments["callbacks"] = [*_listed(arguments["callbacks"]), *callbacks, KeepSigtermHandler()]
    if arguments["enable_progress_bar"] is not False:
        arguments["callbacks"].append(ProgressBar())
    arguments["plugins"] = [*_listed(arguments["plugins"]), AtomicCheckpoints()]
    if SLURMEnvironment.detect() and "TORCHELASTIC_RUN_ID" not in os.environ:
        # Lightning's own requeueing would hand one stage's checkpoint to whichever stage trains next.
        arguments["plugins"].append(
            SLURMEnvironment(auto_requeue=False) if launched else LightningEnvironment()
        )
    if arguments["precision"] is None:
        arguments["precision"] = best_precision(arguments["accelerator"])
    with trainer_errors(ValueError, TypeError):
        trainer = Trainer(**arguments)
    if trainer.precision not in ("32-true", "bf16-mixed", "16-mixed"):
        raise InputError(f"precision {trainer.precision} is not supported.\nUse 32, bf16-mixed or 16-mixed.")
    return trainer


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []
