"""`active`: simulate active learning on a labelled corpus."""

from datamodules import ranks
from lightning_modules.cli import RunCLI
from lightning_modules.commands.loops import RESUME, loop_folder
from lightning_modules.failures import resumable
from lightning_modules.loops.active import Simulation
from lightning_modules.loops.active_plan import ActivePlan
from lightning_modules.reporting.files import report_on


def main(argv: list[str]) -> None:
    cli = RunCLI("active", argv, plan=ActivePlan)
    out = loop_folder(cli)
    simulation = Simulation(cli, out)
    cli.launch()
    with resumable(RESUME):
        simulation.run()
        print(ranks.from_first(lambda: report_on([out], out / "report")))
