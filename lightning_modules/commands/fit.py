"""`fit`: train, then test the checkpoint chosen on validation."""

import logging

from datamodules.errors import InputError
from datamodules.formats.outline import outline
from lightning_modules.cli import RunCLI
from lightning_modules.commands.evaluation import print_scores
from lightning_modules.loops.cross_validation import cross_validate
from lightning_modules.loops.training import train

log = logging.getLogger(__name__)

SHOWN_UNITS = 12


def main(argv: list[str]) -> None:
    cli = RunCLI("fit", argv)
    config = cli.values()
    cli.launch()
    if config["data"]["folds"] is None or config["data"]["fold"] is not None:
        run = train(cli, config, cli.config.out, cli.config.ckpt_path)
    elif cli.config.ckpt_path not in (None, "last"):
        raise InputError("a checkpoint belongs to one fold.\nResume them all with --ckpt_path last.")
    else:
        run = cross_validate(cli, config, cli.config.out, resume=bool(cli.config.ckpt_path))

    tested = any(key.startswith("test/") for key in run.metrics)
    print_scores({k: v for k, v in run.metrics.items() if k.startswith("test/" if tested else "val/")})
    shown = next((d for d in run.predictions if 1 < len(d.units) <= SHOWN_UNITS), None)
    if shown:
        print(f"\nPredicted for {shown.id}:", *outline(shown), sep="\n")
    log.info("The run is in %s. For its curves: tensorboard --logdir %s", run.folder.path, run.folder.path)
