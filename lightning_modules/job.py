"""Bringing a job's processes together, and ending them together. Lightning, torchrun or SLURM starts them."""

import logging
import os
import re
import signal
import sys
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any, NoReturn

import torch
from pytorch_lightning import Trainer
from pytorch_lightning.plugins.environments import SLURMEnvironment, TorchElasticEnvironment
from pytorch_lightning.strategies import DDPStrategy

from datamodules import ranks
from datamodules.errors import InputError

_LOST_PEER = re.compile(
    r"Connection (closed|reset)|Broken pipe|Read error|Socket closed|NCCL.*remote process"
)
_launchers: list[Any] = []


def started_for_us() -> dict[str, Any]:
    """The Trainer arguments that follow from how torchrun or srun has started this process."""
    if TorchElasticEnvironment.detect():
        processes, devices = int(os.environ["WORLD_SIZE"]), int(os.environ["LOCAL_WORLD_SIZE"])
        return {"devices": devices, "num_nodes": processes // devices} if processes > 1 else {}
    # Under sbatch without srun, the variables are set too, but this is the only process.
    if SLURMEnvironment.detect() and "SLURM_STEP_ID" in os.environ and int(os.environ["SLURM_NTASKS"]) > 1:
        nodes = int(os.environ["SLURM_NNODES"])
        return {"devices": int(os.environ["SLURM_NTASKS"]) // nodes, "num_nodes": nodes}
    return {}


def join(trainer: Trainer) -> None:
    """Set up the process group now, so that all ranks agree on what happens before the first `fit` too."""
    if trainer.world_size == 1 or ranks.world_size() > 1:
        return
    launcher = trainer.strategy.launcher
    # The spawning and forking strategies run only `fit` in their processes, not the loops around it.
    if (
        not isinstance(trainer.strategy, DDPStrategy)
        or launcher is None
        or not hasattr(launcher, "cluster_environment")
    ):
        raise InputError(
            "on several devices, argweave runs with DDP in subprocesses.\nSet --trainer.strategy ddp."
        )
    _launchers.append(launcher)
    try:
        launcher.launch(trainer.strategy.setup_environment)
    except ValueError as error:
        raise InputError(f"the processes do not match the settings: {error}\nCorrect the launch.") from error
    ranks.gathered(None)
    if ranks.rank():
        sys.stdout = Path(os.devnull).open("w")  # noqa: SIM115
        for package in ("callbacks", "datamodules", "lightning_modules"):
            logging.getLogger(package).setLevel(logging.ERROR)


def finish() -> None:
    ranks.gathered(None)
    torch.distributed.destroy_process_group()
    for launcher in _launchers:
        for process in launcher.procs:
            process.wait()


def abort(message: str, status: int) -> NoReturn:
    """The first rank to fail speaks for the job. The others fail in turn as they lose it, and keep quiet."""
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, signal.SIG_IGN)
    if _LOST_PEER.search(message):
        message = "error: another process of this job was killed.\nResume it as after any interruption."
    try:
        store = torch.distributed.group.WORLD.get_group_store()  # type: ignore[union-attr]
        first, status = map(int, store.compare_set("failed", "", f"{ranks.rank()} {status}").split())
        if first == ranks.rank():
            print(message, file=sys.stderr, flush=True)
            store.set("reported", "")
        store.wait(["reported"], timedelta(seconds=10))
    except RuntimeError:
        pass  # The store has gone with the first rank.
    for launcher in _launchers:
        with suppress(OSError):
            launcher.kill(signal.SIGKILL)
    # An orderly exit would wait for collectives that will never end.
    os._exit(status)
