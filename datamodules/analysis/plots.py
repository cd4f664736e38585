"""Pictures of a corpus's statistics."""

from collections import Counter
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from datamodules.analysis.statistics import ROLES, WINDOWS, Statistics
from datamodules.atomic import replacing

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, ORANGE, GREEN, GREY = "#0072b2", "#e69f00", "#009e73", "#c4c4c4"
MOST_TYPES = 30


def write_plots(statistics: Statistics, folder: Path) -> list[Path]:
    """Write each plot that has something to show, and return the paths."""
    figures = {}
    if statistics.links:
        figures["distances"] = distance_plot(statistics)
        figures["link_types"] = type_plot(statistics.link_types, "Link types", "links")
    if statistics.unit_types:
        figures["unit_types"] = type_plot(statistics.unit_types, "Unit types", "units")
    if statistics.marked_units:
        figures["markers"] = marker_plot(statistics)
    paths = [folder / f"{name}.png" for name in figures]
    for path, figure in zip(paths, figures.values(), strict=True):
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(path) as temporary:
            figure.savefig(temporary, format="png", dpi=150)
    return paths


def distance_plot(statistics: Statistics) -> Figure:
    """Links beyond the widest window share one bar on each side."""
    figure, axes = _canvas("Distance from head to tail", height=4)
    widest = max(WINDOWS)
    shown: Counter[int] = Counter()
    for distance, count in statistics.distances.items():
        shown[max(-widest - 1, min(widest + 1, distance))] += count
    for label, colour, places in (
        ("tail before head", ORANGE, range(-widest, 0)),
        ("tail after head", BLUE, range(1, widest + 1)),
        (f"more than {widest} apart", GREY, (-widest - 1, widest + 1)),
    ):
        if present := [place for place in places if place in shown]:
            axes.bar(
                present, [100 * shown[at] / statistics.links for at in present], color=colour, label=label
            )
    reach = max(map(abs, shown)) + 1
    axes.set(xlim=(-reach, reach), xlabel="tail's position minus head's, in units", ylabel="% of links")
    axes.legend(frameon=False)
    return figure


def marker_plot(statistics: Statistics) -> Figure:
    rows = {marker: roles for marker, roles in statistics.marker_roles().items() if any(roles.values())}
    share = statistics.marked_units / statistics.units
    figure, axes = _canvas(f"Discourse markers, found in {share:.1%} of units", height=_height(len(rows)))
    totals = [0] * len(rows)
    for role, colour in zip(ROLES, (BLUE, ORANGE, GREEN, GREY), strict=True):
        counts = [roles[role] for roles in rows.values()]
        bars = axes.barh(list(rows), counts, left=totals, color=colour, label=role)
        totals = [total + count for total, count in zip(totals, counts, strict=True)]
    axes.bar_label(bars, [f"{total:,}" for total in totals], padding=3)
    axes.set(xlabel="units", xlim=(0, 1.1 * max(totals)), ylim=(len(rows) - 0.4, -0.6))
    figure.legend(title="the unit is", frameon=False, loc="outside right upper")
    return figure


def type_plot(counts: Counter[str], title: str, counted: str) -> Figure:
    names, values = zip(*counts.most_common(MOST_TYPES), strict=True)
    if len(counts) > MOST_TYPES:
        title += f": the {MOST_TYPES} most frequent of {len(counts):,}"
    figure, axes = _canvas(title, height=_height(len(names)))
    bars = axes.barh(range(len(names)), values, color=BLUE)
    axes.bar_label(bars, [f"{value:,}" for value in values], padding=3)
    # The names are the user's: a dollar sign in one is no formula.
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.set(xlabel=counted, xlim=(0, 1.1 * max(values)), ylim=(len(names) - 0.4, -0.6))
    return figure


def _height(bars: int) -> float:
    return 1.4 + 0.27 * bars


def _canvas(title: str, height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(7.5, height), layout="constrained")
    axes = figure.add_subplot(title=title)
    axes.spines[["top", "right"]].set_visible(False)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    return figure, axes
