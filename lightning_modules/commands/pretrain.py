"""`pretrain`: adapt an encoder to unlabelled text."""

import logging

from lightning_modules.cli import RunCLI
from lightning_modules.commands.loops import RESUME, loop_folder
from lightning_modules.failures import resumable
from lightning_modules.loops.assembly import as_pretraining
from lightning_modules.loops.training import train_once

log = logging.getLogger(__name__)


def main(argv: list[str]) -> None:
    cli = RunCLI("pretrain", argv)
    config, out = as_pretraining(cli.values()), loop_folder(cli)
    cli.launch()
    with resumable(RESUME):
        metrics = train_once(cli, config, out).metrics
    print(f"{'held out':<22}  {'before':>7}  {'after':>7}")
    for key in (key.removeprefix("val/") for key in metrics if key.startswith("val/") and key != "val/score"):
        print(f"{key:<22}  {metrics[f'start/{key}']:7.4f}  {metrics[f'val/{key}']:7.4f}")
    log.info("To train it on labels: argweave fit --config CORPUS --model_dir %s", out)
