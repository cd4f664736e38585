"""Time and memory of choosing a batch from a large pool, against one pass of the model over it.

python benchmarks/pool.py --model_dir DIR [--units 100000] [--unit pairs]
"""

import resource
from argparse import ArgumentParser
from time import perf_counter

import numpy as np
import torch

from callbacks.acquisition import STRATEGIES, Reading, Strategy
from datamodules import Document, Unit
from datamodules.corpora import open_corpus
from datamodules.formats.records import join_units
from datamodules.pool import Pool
from lightning_modules.cli import RunCLI
from lightning_modules.encoder import Encoder
from lightning_modules.loops.learner import ask

DOCUMENT_UNITS, WINDOW, BUDGET, LABELLED = 20, 20, 500, 4500


class Keep(Strategy):
    passes, needs_vectors = 1, True

    def select(
        self, pool: Pool, budget: int, reading: Reading | None, random: np.random.Generator
    ) -> np.ndarray:
        self.reading = reading
        return np.flatnonzero(pool.open)[:budget]


def documents(units: int) -> list[Document]:
    """The sample's sentences, drawn at random."""
    sentences = [
        d.unit_text(i) for d in open_corpus("sample").documents("train") for i in range(len(d.units))
    ]
    draws = np.random.default_rng(0).integers(len(sentences), size=(units // DOCUMENT_UNITS, DOCUMENT_UNITS))
    joined = (join_units([sentences[index] for index in row]) for row in draws)
    return [
        Document(str(n), text, tuple(Unit(*span) for span in spans)) for n, (text, spans) in enumerate(joined)
    ]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--model_dir", required=True)
    parser.add_argument("--units", type=int, default=100_000)
    parser.add_argument("--unit", choices=("pairs", "units"), default="pairs")
    args = parser.parse_args()
    pool = Pool(documents(args.units), args.unit, WINDOW)
    pool.take(np.random.default_rng(0).choice(len(pool), min(LABELLED, len(pool) // 2), replace=False))

    marks: list[float] = []

    def mark(module: torch.nn.Module, *_: object) -> None:
        if isinstance(module, Encoder):
            marks.append(perf_counter())

    keep, started = Keep(), perf_counter()
    hooks = torch.nn.modules.module
    with hooks.register_module_forward_pre_hook(mark), hooks.register_module_forward_hook(mark):
        ask(RunCLI("fit", ["--trainer.enable_progress_bar=false"]), pool, keep, 1, 1, args.model_dir)
    print(f"{len(pool.texts):,} units, {len(pool):,} {args.unit}, {BUDGET} to pick\n")
    print("| Step | Seconds |\n|---|---|")
    print(f"| scoring the pool | {perf_counter() - started:.1f} |")
    print(f"| of that, the encoder | {sum(marks[1::2]) - sum(marks[::2]):.1f} |")
    for name, strategy in STRATEGIES.items():
        started = perf_counter()
        strategy().pick(pool, BUDGET, keep.reading, seed=1, number=1)
        print(f"| selection, `{name}` | {perf_counter() - started:.1f} |")
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB")


if __name__ == "__main__":
    main()
