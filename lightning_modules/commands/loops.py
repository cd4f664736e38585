"""What the commands share that resume when they are run again."""

from pathlib import Path

from datamodules.errors import InputError
from lightning_modules.cli import RunCLI
from lightning_modules.run_folder import DEFAULT_PARENT

RESUME = "To resume, run the same command again."


def loop_folder(cli: RunCLI) -> Path:
    """Without --out it is named after the command, since a numbered folder could not be found again."""
    if cli.config.ckpt_path:
        raise InputError(f"{cli.command} finds its own checkpoints.\nDrop --ckpt_path. {RESUME}")
    return Path(cli.config.out) if cli.config.out else DEFAULT_PARENT / cli.command
