"""Which scores a report shows, and the tables of final scores."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import TypeVar

from lightning_modules.reporting.published import published
from lightning_modules.reporting.records import Record
from lightning_modules.reporting.table import Cell, Spread, Table

Key = TypeVar("Key", bound=Hashable)

TITLES = {
    "direction/macro_f1": "Direction",
    "direction/released_macro_f1": "Direction, authors' pairs",
    "relation_type/weighted_f1": "Relation type",
    "relation/link_f1": "Link F1",
    "relation/strict_macro_f1": "Strict macro F1",
    "relation/paper_macro_f1": "The paper's score",
    "unit_type/weighted_f1": "Unit type",
    "main_unit/macro_f1": "Main unit",
}
PRETRAINING = {
    "start/masked_lm/loss": "Masked LM, before",
    "val/masked_lm/loss": "Masked LM, after",
    "start/perturbation/loss": "Perturbation, before",
    "val/perturbation/loss": "Perturbation, after",
    "val/perturbation/macro_f1": "Perturbation, macro F1",
}
TREE_TASKS = (
    "direction/macro_f1",
    "relation_type/weighted_f1",
    "unit_type/weighted_f1",
    "main_unit/macro_f1",
)


def grouped(records: Iterable[Record], key: Callable[[Record], Key]) -> dict[Key, list[Record]]:
    groups: dict[Key, list[Record]] = {}
    for record in records:
        groups.setdefault(key(record), []).append(record)
    return groups


def split_of(scores: Iterable[Mapping[str, float]]) -> str:
    return "test" if any(key.startswith("test/") for row in scores for key in row) else "val"


def headline(scores: Mapping[str, float], metric: str | None) -> tuple[str, float | None]:
    """The one figure that a curve or a matrix shows, with its name."""
    if metric:
        return metric, scores.get(metric)
    split = split_of([scores])
    if f"{split}/relation/link_f1" in scores:
        return f"{split} link F1", scores[f"{split}/relation/link_f1"]
    tasks = [scores[f"{split}/{key}"] for key in TREE_TASKS if f"{split}/{key}" in scores]
    return f"mean {split} F1 of the tasks", fmean(tasks) if tasks else None


def spread(values: Iterable[float | None], digits: int = 3) -> Spread | None:
    known = [value for value in values if value is not None]
    return Spread(known, digits) if known else None


def seeds(records: Sequence[Record]) -> str:
    numbers = sorted({record.seed for record in records if record.seed is not None})
    return " ".join(map(str, numbers)) + (
        f" ({len(records)} runs)" if len(records) > max(len(numbers), 1) else ""
    )


def system_name(record: Record) -> str:
    if "source" not in record.tags:
        return record.name()
    rest = [str(value) for key, value in record.tags.items() if key not in ("corpus", "source", "target")]
    source = "" if record.tags["source"] == "none" else f"{record.tags['source']} → "
    return ", ".join([f"{source}{record.tags['target']}", *rest])


def score_tables(records: Sequence[Record], metric: str | None, split: str | None) -> Iterator[Table]:
    whole = [record for record in records if record.size is None and not record.rounds]
    for (corpus, pretrained), runs in grouped(
        whole, lambda r: (r.corpus, "start/score" in r.metrics)
    ).items():
        shown = split or split_of(run.metrics for run in runs)
        titles = PRETRAINING if pretrained else {f"{shown}/{key}": title for key, title in TITLES.items()}
        if metric and metric not in titles:
            titles = titles | {metric: metric}
        keys = [key for key in titles if any(key in run.metrics for run in runs)]
        rows: list[list[Cell]] = [
            [name, seeds(repeats), *(spread(run.metrics.get(key) for run in repeats) for key in keys)]
            for name, repeats in grouped(runs, system_name).items()
        ]
        for name, figures in published(corpus, runs):
            if figures.keys() & set(keys):
                rows.append([name, None, *(spread([figures.get(key)]) for key in keys)])
        name, title = (f"pretraining-{corpus}", "held-out loss") if pretrained else (corpus, f"{shown} split")
        yield Table(name, f"{corpus}, {title}", ["System", "Seeds", *(titles[key] for key in keys)], rows)


def transfer_matrices(records: Sequence[Record], metric: str | None) -> Iterator[Table]:
    """A row per source and a column per target."""
    runs = [
        r
        for r in records
        if r.size is None and "source" in r.tags and headline(r.metrics, metric)[1] is not None
    ]
    sources = grouped(runs, lambda run: run.name("target"))
    targets = grouped(runs, lambda run: str(run.tags["target"]))
    targets = {
        name: found for name, found in targets.items() if any(r.tags["source"] != "none" for r in found)
    }
    if len(targets) > 1:
        cells = grouped(runs, lambda run: (run.name("target"), str(run.tags["target"])))
        rows: list[list[Cell]] = [
            [
                source,
                *(
                    spread(headline(r.metrics, metric)[1] for r in cells.get((source, t), ()))
                    for t in targets
                ),
            ]
            for source in sources
        ]
        figures = " or ".join(dict.fromkeys(headline(run.metrics, metric)[0] for run in runs))
        yield Table("transfer", f"Transfer, {figures}", ["Source", *targets], rows)
