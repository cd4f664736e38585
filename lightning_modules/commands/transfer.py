"""`transfer`: chains of stages, and their tables and plots."""

from datamodules import ranks
from lightning_modules.cli import RunCLI
from lightning_modules.commands.loops import RESUME, loop_folder
from lightning_modules.failures import resumable
from lightning_modules.loops.transfer import Transfer
from lightning_modules.loops.transfer_plan import TransferPlan
from lightning_modules.reporting.files import report_on
from lightning_modules.run_folder import RunFolder


def main(argv: list[str]) -> None:
    cli = RunCLI("transfer", argv, plan=TransferPlan)
    out = loop_folder(cli)
    transfer = Transfer(cli, out)
    cli.launch()
    with resumable(RESUME), RunFolder(out).held():
        ranks.from_first(transfer.check)
        transfer.run()
        print(ranks.from_first(lambda: report_on(list(transfer.stages), out / "report")))
