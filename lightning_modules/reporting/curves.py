"""Learning curves: by the size of the training set, and by round of active learning."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from lightning_modules.reporting.records import Record
from lightning_modules.reporting.scores import grouped, headline, seeds, spread, system_name
from lightning_modules.reporting.table import Cell, Spread, Table


@dataclass(frozen=True)
class Curves:
    name: str
    title: str
    x_label: str
    y_label: str
    lines: dict[str, list[tuple[float, Spread]]]
    levels: dict[str, Spread] = field(default_factory=dict)  # a line's score with all the labels


def size_curves(records: Sequence[Record], metric: str | None) -> Iterator[tuple[Table, Curves]]:
    runs = [
        record for record in records if not record.rounds and headline(record.metrics, metric)[1] is not None
    ]
    for (corpus, unit), found in grouped(
        runs, lambda r: (r.corpus, r.settings.get("data.size_unit"))
    ).items():
        systems = {
            n: rs for n, rs in grouped(found, system_name).items() if any(r.size is not None for r in rs)
        }
        if not systems:
            continue
        lines, levels = {}, dict[str, Spread]()
        for name, repeats in systems.items():
            # A size past the end of the corpus counts as what there was.
            by_size = grouped(
                repeats, lambda r: r.size and r.metrics.get(f"train/{r.settings['data.size_unit']}")
            )
            points = {size: _scores(runs, metric) for size, runs in by_size.items()}
            lines[name] = sorted(
                ((x, y) for x, y in points.items() if x is not None), key=lambda point: point[0]
            )
            levels |= {name: points[None]} if None in points else {}
        sizes = sorted({x for line in lines.values() for x, _ in line})
        rows: list[list[Cell]] = [
            [
                name,
                seeds(list({r.seed: r for r in systems[name]}.values())),
                *map(dict(line).get, sizes),
                levels.get(name),
            ]
            for name, line in lines.items()
        ]
        figure = headline(next(iter(systems.values()))[0].metrics, metric)[0]
        name, title = f"sizes-{corpus}-{unit}", f"{corpus}, {figure} by labelled {unit}"
        table = Table(name, title, ["System", "Seeds", *(f"{size:,.0f}" for size in sizes), "All"], rows)
        yield table, Curves(name, corpus, f"labelled {unit}", figure, lines, levels)


def active_curves(records: Sequence[Record], metric: str | None) -> Iterator[tuple[Table, list[Curves]]]:
    runs = [r for r in records if r.rounds and headline(r.rounds[-1]["scores"], metric)[1] is not None]
    for (corpus, unit), found in grouped(runs, lambda r: (r.corpus, r.settings["active.unit"])).items():
        systems = grouped(found, lambda run: run.name() if run.tags else run.settings["active.strategy"])
        figure = headline(found[0].rounds[-1]["scores"], metric)[0]
        labels = sorted({row["labels"] for run in found for row in run.rounds})
        # Areas compare only over one range. Past its last round, a run keeps its last score.
        reach = {axis: max(run.rounds[-1][axis] for run in found) for axis in ("labels", "words")}
        rows: list[list[Cell]] = []
        by_labels, by_words = {}, {}
        for name, repeats in systems.items():
            at = {x: [row for run in repeats for row in run.rounds if row["labels"] == x] for x in labels}
            points = {
                x: Spread([_score(row, metric) for row in rounds]) for x, rounds in at.items() if rounds
            }
            by_labels[name] = list(points.items())
            by_words[name] = [(Spread([row["words"] for row in at[x]]).mean, y) for x, y in points.items()]
            areas = [spread(_area(run, axis, end, metric) for run in repeats) for axis, end in reach.items()]
            last = [spread((run.rounds[-1][key] for run in repeats), digits=0) for key in ("words", "links")]
            rows.append([name, seeds(repeats), *map(points.get, labels), *areas, *last])
        columns = ["Strategy", "Seeds", *(f"{x:,}" for x in labels), f"Area by {unit}", "Area by words"]
        name = f"active-{corpus}-{unit}"
        table = Table(
            name, f"{corpus}, {figure} by labelled {unit}", [*columns, "Words read", "Links found"], rows
        )
        yield (
            table,
            [
                Curves(name, corpus, f"labelled {unit}", figure, by_labels),
                Curves(f"{name}-words", corpus, "words read", figure, by_words),
            ],
        )


def mean_height(xs: Sequence[float], ys: Sequence[float], end: float) -> float:
    """The area under a curve from 0 to `end`, over `end`. One that starts later rises from the origin."""
    start = [] if xs[0] == 0 else [0.0]
    x, y = np.array([*start, *xs, end]), np.array([*start, *ys, ys[-1]])
    return float((np.diff(x) * (y[1:] + y[:-1]) / 2).sum() / end) if end else ys[-1]


def _area(run: Record, axis: str, end: float, metric: str | None) -> float:
    return mean_height([row[axis] for row in run.rounds], [_score(row, metric) for row in run.rounds], end)


def _score(row: dict, metric: str | None) -> float:
    return headline(row["scores"], metric)[1] or 0.0


def _scores(runs: Sequence[Record], metric: str | None) -> Spread:
    return Spread([headline(run.metrics, metric)[1] or 0.0 for run in runs])
