"""A report's pictures. Names come from users, so none is read as mathematics."""

from collections.abc import Iterable
from itertools import cycle

import numpy as np
from matplotlib.figure import Figure

from lightning_modules.reporting.curves import Curves
from lightning_modules.reporting.table import Spread, Table

# Okabe and Ito's colours, which stay apart for colour-blind readers; markers tell the rest apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
MARKERS = "osD^vP"
LONGEST_NAME = 60  # characters; a longer one would leave the axes no room


def _shown(names: Iterable[object]) -> list[str]:
    half = LONGEST_NAME // 2
    return [
        name if len(name) <= LONGEST_NAME else f"{name[:half]}…{name[-half:]}" for name in map(str, names)
    ]


def curve_plot(curves: Curves) -> Figure:
    figure = Figure(figsize=(8.5, 4.6), layout="constrained")
    axes = figure.subplots()
    handles = []
    for (name, points), colour, marker in zip(curves.lines.items(), cycle(COLOURS), cycle(MARKERS)):
        xs = [x for x, _ in points]
        means, deviations = np.array([(y.mean, y.deviation or 0) for _, y in points]).T
        handles += axes.plot(xs, means, color=colour, marker=marker, markersize=5)
        axes.fill_between(xs, means - deviations, means + deviations, color=colour, alpha=0.1, linewidth=0)
        if name in curves.levels:
            axes.axhline(curves.levels[name].mean, color=colour, linestyle="--", linewidth=1)
    note = "band: standard deviation over seeds" + ("; dashed: all the labels" if curves.levels else "")
    axes.set_title(f"{curves.title} ({note})", fontsize=10, parse_math=False)
    axes.set_xlabel(curves.x_label)
    axes.set_ylabel(curves.y_label, parse_math=False)
    axes.grid(alpha=0.25)
    for text in figure.legend(
        handles, _shown(curves.lines), loc="outside right upper", frameon=False
    ).get_texts():
        text.set_parse_math(False)
    return figure


def matrix_plot(table: Table) -> Figure:
    """Coloured by the gain over the first row."""
    means = np.array([[c.mean if isinstance(c, Spread) else np.nan for c in row[1:]] for row in table.rows])
    gains = np.nan_to_num(means - means[0])
    figure = Figure(figsize=(3.5 + 1.1 * means.shape[1], 1.6 + 0.45 * len(means)), layout="constrained")
    axes = figure.subplots()
    limit = 1.5 * max(np.abs(gains).max(), 0.01)
    axes.imshow(gains, cmap="RdBu", vmin=-limit, vmax=limit, aspect="auto")
    axes.set_xticks(range(means.shape[1]), table.columns[1:], parse_math=False)
    axes.set_yticks(range(len(means)), _shown(row[0] for row in table.rows), parse_math=False)
    axes.set(xlabel="target", ylabel="source")
    axes.set_title(f"{table.title} (blue: above the first row)", fontsize=10, parse_math=False)
    for row, column in zip(*np.nonzero(~np.isnan(means)), strict=True):
        axes.text(column, row, f"{means[row, column]:.3f}", ha="center", va="center")
    return figure


def score_plot(table: Table) -> Figure:
    """A panel per score, with a dot and a bar of one standard deviation per system."""
    titles, height = table.columns[2:], 1.3 + 0.32 * len(table.rows)
    figure = Figure(figsize=(4.5 + 1.9 * len(titles), height), layout="constrained")
    panels = figure.subplots(1, len(titles), sharey=True, squeeze=False)[0]
    for column, (axes, title) in enumerate(zip(panels, titles, strict=True), start=2):
        for place, row in enumerate(table.rows):
            if isinstance(cell := row[column], Spread):
                colour = "#777777" if row[1] is None else COLOURS[0]  # a published figure has no seeds
                axes.errorbar(cell.mean, place, xerr=cell.deviation, fmt="o", color=colour)
        axes.set_title(title, fontsize=10, parse_math=False)
        axes.grid(alpha=0.25)
        axes.locator_params(axis="x", nbins=3)
    panels[0].set_yticks(range(len(table.rows)), _shown(row[0] for row in table.rows), parse_math=False)
    panels[0].set_ylim(len(table.rows) - 0.5, -0.5)
    figure.suptitle(table.title, fontsize=10, parse_math=False)
    return figure
