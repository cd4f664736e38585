"""`sweep`: a grid of runs, and their report."""

import logging
import os
from dataclasses import replace
from pathlib import Path

import torch

from datamodules.errors import InputError
from lightning_modules.cli import RunCLI
from lightning_modules.commands.loops import RESUME
from lightning_modules.config_parser import ConfigParser
from lightning_modules.failures import resumable
from lightning_modules.loops.active_plan import ActivePlan
from lightning_modules.loops.sweep import environments, log_file, run_points
from lightning_modules.loops.sweep_plan import Point, SweepPlan, separate
from lightning_modules.loops.transfer_plan import TransferPlan
from lightning_modules.reporting.files import report_on
from lightning_modules.run_folder import DEFAULT_PARENT, RunFolder

log = logging.getLogger(__name__)

PLANS = {"transfer": TransferPlan, "active": ActivePlan}


def main(argv: list[str]) -> int:
    plan, points, out = parse(argv)
    with resumable(RESUME), RunFolder(out).held():
        unfinished = [point for point in points if not _finished(plan.command, point, out)]
        log.info("%d runs, %d of them finished already", len(points), len(points) - len(unfinished))
        if plan.command == "fit":
            unfinished = [replace(point, argv=[*point.argv, "--ckpt_path=last"]) for point in unfinished]
        failed = run_points(plan.command, unfinished, out, environments(plan.workers, _gpus()))
        lost = {point.folder for point in failed}
        if done := [out / point.folder for point in points if point.folder not in lost]:
            print(report_on(done, out / "report"))
    if failed:
        logs = "\n".join(f"  {log_file(out, point)}" for point in failed)
        log.error(
            "%d of %d runs failed. The same command tries them again.\n%s", len(failed), len(points), logs
        )
    return 1 if failed else 0


def parse(argv: list[str]) -> tuple[SweepPlan, list[Point], Path]:
    parser = ConfigParser(prog="argweave sweep", description="Any other key or config goes to every run.")
    parser.add_argument("--config", action="config", help="A bundled name or a file; may repeat.")
    parser.add_class_arguments(SweepPlan, "sweep")
    parser.add_argument("--out", type=str, default=str(DEFAULT_PARENT / "sweep"), help="The folder to write.")
    own, shared = separate(argv)
    args = parser.parse_args(own)
    plan = parser.instantiate(args).sweep
    return plan, plan.points(shared), Path(args.out)


def _finished(command: str, point: Point, out: Path) -> bool:
    """Also refuses bad keys before anything trains. The loops know for themselves what is left to do."""
    try:
        cli = RunCLI(command, point.argv, plan=PLANS.get(command))
        if cli.config.trainer.devices != 1 or cli.config.trainer.num_nodes != 1:
            raise InputError("a sweep gives each run one device.\nDrop --config ddp and --trainer.devices.")
    except InputError as error:
        raise InputError(f"{point.folder}: {error}") from error
    folder = RunFolder(out / point.folder)
    if command == "fit":
        folder.check_same(cli.values())
    return command == "fit" and folder.metrics.exists()


def _gpus() -> list[str]:
    count, visible = torch.cuda.device_count(), os.environ.get("CUDA_VISIBLE_DEVICES")
    return (visible.split(",") if visible else list(map(str, range(count))))[:count]
