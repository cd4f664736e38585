"""A whole report: its tables, and the folder with them in every form."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from datamodules.atomic import replacing
from datamodules.errors import InputError, unknown_name
from lightning_modules.reporting.curves import Curves, active_curves, size_curves
from lightning_modules.reporting.records import Record, dump_records, read_records
from lightning_modules.reporting.scores import score_tables, transfer_matrices
from lightning_modules.reporting.table import Table

RECORDS = "runs.jsonl"


@dataclass
class Report:
    records: Sequence[Record]
    metric: str | None = None  # for curves and matrices; by default link F1, or the mean of the tree tasks
    split: str | None = None

    def __post_init__(self) -> None:
        if self.metric and not any(self.metric in record.metrics for record in self.records):
            known = sorted({key for record in self.records for key in record.metrics})
            raise unknown_name("metric", self.metric, known)
        self.scores = [
            table for table in score_tables(self.records, self.metric, self.split) if table.columns[2:]
        ]
        self.matrices = list(transfer_matrices(self.records, self.metric))
        self.tables: list[Table] = [*self.scores, *self.matrices]
        self.curves: list[Curves] = []
        for table, curves in size_curves(self.records, self.metric):
            self.tables.append(table)
            self.curves.append(curves)
        for table, both in active_curves(self.records, self.metric):
            self.tables.append(table)
            self.curves += both

    def text(self, form: str) -> str:
        return "\n\n".join(getattr(table, form)() for table in self.tables)

    def write(self, folder: Path) -> None:
        from lightning_modules.reporting import plots

        if folder.is_dir() and any(folder.glob("[!.]*")) and not (folder / RECORDS).exists():
            raise InputError(f"{folder} holds other files than a report.\nChoose another --out.")
        figures = {table.name: plots.score_plot(table) for table in self.scores}
        figures |= {table.name: plots.matrix_plot(table) for table in self.matrices}
        figures |= {curves.name: plots.curve_plot(curves) for curves in self.curves}
        texts = {RECORDS: dump_records(self.records), "report.md": self.text("markdown") + "\n"}
        texts |= {"report.tex": self.text("latex") + "\n"}
        texts |= {f"{_safe(table.name)}.csv": table.csv() for table in self.tables}
        for name, text in texts.items():
            with replacing(folder / name) as new:
                new.write_text(text, encoding="utf-8-sig" if name.endswith(".csv") else "utf-8", newline="")
        for name, figure in figures.items():
            with replacing(folder / f"{_safe(name)}.png") as new:
                figure.savefig(new, dpi=120)


def report_on(runs: Sequence[Path], folder: Path) -> str:
    """Write the report of a loop's runs, and return its tables."""
    report = Report(read_records(runs))
    report.write(folder)
    return report.text("markdown")


def _safe(name: str) -> str:
    return re.sub(r"[^\w-]", "_", name)
