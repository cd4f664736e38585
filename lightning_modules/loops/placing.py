"""Where a run goes, and whether it starts there or resumes."""

from collections.abc import Collection
from pathlib import Path

from datamodules.errors import InputError
from lightning_modules.run_folder import Config, RunFolder
from lightning_modules.run_identity import DECISIVE_TRAINER_KEYS


def place(
    config: Config, out: str | None, checkpoint: str | None, free: Collection[str]
) -> tuple[RunFolder, str | None, bool]:
    """The folder, the checkpoint to resume from, and whether the folder holds this run already."""
    named = checkpoint in ("last", "best")
    if out and named:
        checkpoint = str(RunFolder(Path(out)).checkpoints / f"{checkpoint}.ckpt")
    if not (out and checkpoint and RunFolder.of_checkpoint(checkpoint).path == Path(out).resolve()):
        return RunFolder.unused(out, config["data"]["corpus"]), checkpoint, False
    folder = RunFolder(Path(out))
    # By hand, a run may be resumed for longer than was planned.
    folder.check_same(config, [*free, "patience", *(f"trainer.{key}" for key in DECISIVE_TRAINER_KEYS)])
    if named and checkpoint.endswith("last.ckpt") and not Path(checkpoint).exists():
        if folder.metrics.exists():
            raise InputError(f"{out} is finished, and has no checkpoint to go on from.\nChoose a new --out.")
        return folder, None, True  # it ended before its first checkpoint, or has not started
    return folder, checkpoint, True
