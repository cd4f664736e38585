"""A table, as Markdown, LaTeX or CSV. In each, a user's name for a run stays text."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from datamodules.formats.cells import guard


@dataclass(frozen=True)
class Spread:
    """A figure over seeds."""

    values: Sequence[float]
    digits: int = 3

    @property
    def mean(self) -> float:
        return fmean(self.values)

    @property
    def deviation(self) -> float | None:
        return stdev(self.values) if len(self.values) > 1 else None

    def __str__(self) -> str:
        parts = [self.mean] if self.deviation is None else [self.mean, self.deviation]
        return " ± ".join(re.sub(r"^0(?=\.)", "", f"{part:,.{self.digits}f}") for part in parts)


Cell = str | Spread | None
_LATEX = {c: rf"\{c}" for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "±": r"$\pm$",
    "→": r"$\rightarrow$",
}


@dataclass(frozen=True)
class Table:
    name: str  # of its files
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def markdown(self) -> str:
        def escaped(cell: Cell) -> str:
            # An underscore inside a word is no emphasis.
            return re.sub(r"[\\`*<>|\[\]&]|(?<!\w)_|_(?!\w)", r"\\\g<0>", _text(cell))

        lines = [f"| {' | '.join(map(escaped, row))} |" for row in (self.columns, *self.rows)]
        return "\n".join(
            [f"{escaped(self.title)}:", "", lines[0], "|---" * len(self.columns) + "|", *lines[1:]]
        )

    def latex(self) -> str:
        def escaped(cell: Cell) -> str:
            return "".join(_LATEX.get(character, character) for character in _text(cell))

        head, *body = (" & ".join(map(escaped, row)) + r" \\" for row in (self.columns, *self.rows))
        lines = [r"\begin{table}", r"\centering", rf"\begin{{tabular}}{{l{'r' * (len(self.columns) - 1)}}}"]
        lines += [r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}"]
        return "\n".join([*lines, rf"\caption{{{escaped(self.title)}}}", r"\end{table}"])

    def csv(self) -> str:
        """A figure takes two columns: its mean and its standard deviation."""
        numeric = [any(isinstance(row[i], Spread) for row in self.rows) for i in range(len(self.columns))]
        stream = io.StringIO()
        writer = csv.writer(stream)
        header = ([name, f"{name} sd"][: 1 + wide] for name, wide in zip(self.columns, numeric, strict=True))
        writer.writerow(guard(name) for names in header for name in names)
        for row in self.rows:
            writer.writerow(
                part for cell, wide in zip(row, numeric, strict=True) for part in _csv_parts(cell)[: 1 + wide]
            )
        return stream.getvalue()


def _text(cell: Cell) -> str:
    return "" if cell is None else " ".join(str(cell).split())


def _csv_parts(cell: Cell) -> list[object]:
    if isinstance(cell, Spread):
        return [round(cell.mean, 6), "" if cell.deviation is None else round(cell.deviation, 6)]
    return [guard(cell or ""), ""]
