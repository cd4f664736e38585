"""`argweave stats`: count documents, units and links."""

import argparse
import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from datamodules.analysis.statistics import ROLES, WINDOWS, Statistics
from datamodules.corpora import SPLITS
from lightning_modules.commands.inputs import add_input_arguments, open_input_corpus, read_input

logger = logging.getLogger(__name__)

DISTANCE_BANDS = ((1, 1), (2, 2), (3, 5), (6, 10), (11, 20), (21, None))


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="argweave stats",
        description="Count documents, units, links, head-to-tail distances and discourse markers.",
    )
    add_input_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    parser.add_argument("--plots", type=Path, metavar="DIR", help="also write plots there, as PNG files")
    args = parser.parse_args(argv)

    left_out: Counter[str] = Counter()
    if corpus := open_input_corpus(args):
        splits = [args.split] if args.split else SPLITS
        statistics = Statistics.of(document for split in splits for document in corpus.documents(split))
        left_out = corpus.left_out
    else:
        statistics = Statistics.of(read_input(args))

    if args.plots:
        _plot(statistics, args.plots)
    if args.json:
        print(json.dumps({**statistics.to_dict(), "left_out": left_out}, indent=2))
    else:
        console = Console(highlight=False)
        for number, table in enumerate(_tables(statistics, left_out)):
            console.line(1 if number else 0)
            console.print(table)


def _plot(statistics: Statistics, folder: Path) -> None:
    from datamodules.analysis.plots import write_plots

    if paths := write_plots(statistics, folder):
        logger.info("Wrote %s", ", ".join(map(str, paths)))
    else:
        logger.warning("Nothing to plot: the documents have no links, unit types or discourse markers.")


def _tables(statistics: Statistics, left_out: Mapping[str, int]) -> Iterator[Table]:
    yield _table(("Totals", ""), _totals(statistics))
    if statistics.unit_types:
        yield _table(("Unit type", "units", "share"), _shares(statistics.unit_types, statistics.units))
    if statistics.links:
        yield _table(("Link type", "links", "share"), _shares(statistics.link_types, statistics.links))
        yield _table(("Distance", "tail before head", "tail after head"), _distances(statistics))
        yield _table(
            ("Window", "links covered"), ((f"L = {size}", statistics.coverage(size)) for size in WINDOWS)
        )
    if statistics.marked_units:
        yield _table(("Marker", "units", "share", *ROLES), _markers(statistics))
    if left_out:
        yield _table(("Left out", ""), left_out.items())


Row = Sequence[str | int | float | None]


def _totals(statistics: Statistics) -> Iterator[Row]:
    yield "documents", statistics.documents
    if unlabelled := statistics.documents - statistics.labelled_documents:
        yield "  unlabelled", unlabelled
    yield "words", statistics.words
    yield "units", statistics.units
    yield "links", statistics.links
    yield "heads", statistics.heads
    yield "density (heads per unit)", statistics.density


def _shares(counts: Counter[str], whole: int) -> Iterator[Row]:
    return ((name, count, count / whole) for name, count in counts.most_common())


def _distances(statistics: Statistics) -> Iterator[Row]:
    farthest = max(map(abs, statistics.distances))
    for low, high in DISTANCE_BANDS:
        if low <= farthest:
            band = range(low, (high or farthest) + 1)
            before, after = (sum(statistics.distances[side * at] for at in band) for side in (-1, 1))
            yield str(low) if len(band) == 1 else f"{low} to {band[-1]}", before, after


def _markers(statistics: Statistics) -> Iterator[Row]:
    for marker, roles in statistics.marker_roles().items():
        if units := sum(roles.values()):
            yield marker, units, units / statistics.units, *roles.values()
    yield "any marker", statistics.marked_units, statistics.marked_units / statistics.units


def _table(headings: Sequence[str], rows: Iterable[Row]) -> Table:
    table = Table(box=None, pad_edge=False)
    for number, heading in enumerate(headings):
        table.add_column(heading, justify="right" if number else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(_cell(value)) for value in row))  # Text: a user's label is no markup
    return table


def _cell(value: str | int | float | None) -> str:
    if isinstance(value, float):
        return f"{value:.1%}"
    if isinstance(value, int):
        return f"{value:,}"
    return "-" if value is None else value
