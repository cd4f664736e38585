"""A paired bootstrap test between two systems, over the test documents."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from datamodules.corpora import open_corpus
from datamodules.document import Document
from datamodules.errors import InputError
from datamodules.formats import read_documents
from lightning_modules.reporting.records import read_records, run_folders
from lightning_modules.reporting.scores import TITLES
from lightning_modules.reporting.table import Cell, Spread, Table
from lightning_modules.scoring.breakdown import CONFIDENCE, per_id
from lightning_modules.scoring.matching import match
from lightning_modules.scoring.tasks import Confusion, Measure, measures
from lightning_modules.scoring.totals import confusions


def paired_bootstrap(
    measure: Measure, first: Confusion, second: Confusion, resamples: int, seed: int
) -> tuple[float, tuple[float, float], float]:
    """The gain of `second`, its interval, and the two-sided p-value.

    Each system is [runs, documents, rows, columns]. All runs of both are scored on each resample.
    """

    def gain(times: np.ndarray) -> float:
        pooled = (np.einsum("d,rdij->rij", times, runs) for runs in (first, second))
        before, after = (np.mean([measure.average(matrix) for matrix in runs]) for runs in pooled)
        return float(after - before)

    documents, random = first.shape[1], np.random.default_rng(seed)
    gains = np.array(
        [gain(random.multinomial(documents, [1 / documents] * documents)) for _ in range(resamples)]
    )
    low, high = np.quantile(gains, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    against = min((gains <= 0).sum(), (gains >= 0).sum())
    return (
        gain(np.ones(documents, dtype=np.int64)),
        (low, high),
        min(2 * (against + 1) / (resamples + 1), 1.0),
    )


def compare(first: Path, second: Path, resamples: int, seed: int) -> Table:
    """Each is a run folder, or a folder of repeats of one run."""
    sides = [list(run_folders(path)) if path.is_dir() else [] for path in (first, second)]
    for path, folders in zip((first, second), sides, strict=True):
        if not folders or not all(folder.predictions.exists() for folder in folders):
            raise InputError(
                f"{path} holds no run with a predictions.jsonl.\nGive a tested run, or its seeds' folder."
            )
        if len({(record.name(), record.size) for record in read_records([path])}) > 1:
            raise InputError(f"{path} holds runs of several systems.\nGive the folder of one system's seeds.")
    data = sides[0][0].read_config()["data"]
    files = {split: data[split] for split in ("train", "val", "test") if data.get(split)}
    corpus = open_corpus(data["corpus"], **(data.get("options") or {}) | files)
    gold = corpus.documents("test")
    predictions = [[_predictions(gold, folder.predictions) for folder in folders] for folders in sides]
    shared = set.intersection(*(set(folder.read_metrics()) for folders in sides for folder in folders))
    rows: list[list[Cell]] = []
    for measure in measures(corpus.scheme, {key.partition("/")[0] for key in TITLES}):
        if f"test/{measure.key}" in shared and measure.key in TITLES:
            a, b = (
                np.stack([per_id(gold, confusions(measure, gold, run)) for run in runs])
                for runs in predictions
            )
            gain, (low, high), p = paired_bootstrap(measure, a, b, resamples, seed)
            scores = [Spread([measure.average(run.sum(0)) for run in runs]) for runs in (a, b)]
            rows.append(
                [TITLES[measure.key], *scores, Spread([gain]), f"{low:.3f} to {high:.3f}", Spread([p])]
            )
    if not rows:
        raise InputError(f"{first} and {second} have no score in common.\nCompare runs with the same heads.")
    title = f"{second} against {first}, on {resamples} resamples of {len(gold)} test documents"
    return Table(
        "comparison", title, ["Score", "First", "Second", "Gain", f"{CONFIDENCE:.0%} interval", "p"], rows
    )


def _predictions(gold: Sequence[Document], file: Path) -> list[Document]:
    try:
        return match(gold, list(read_documents([file])))
    except InputError as error:
        raise InputError(f"{file} is not of the first run's test split: {error}") from error
