"""Saved models with and without int8: CPU seconds and scores on their validation splits.

python benchmarks/int8.py DIR [DIR ...]
"""

from argparse import ArgumentParser
from time import process_time

from datamodules.datamodule import CorpusDataModule
from lightning_modules import saved_model
from lightning_modules.int8 import Int8Network
from lightning_modules.model import ArgumentModel


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", metavar="DIR")
    print(
        "| Corpus | Encoder | Seconds | With int8 | Converting | `val/score` | With int8 |"
        + "\n|---"
        + "|---" * 6
        + "|"
    )
    for folder in parser.parse_args().models:
        saved = saved_model.load(folder)
        model, documents = saved.system, CorpusDataModule(**saved.data).documents("val")
        assert isinstance(model, ArgumentModel)
        started = process_time()
        converted = Int8Network(model.encoder)
        converting, seconds, scores = process_time() - started, [], []
        for stand_in in (None, converted):
            model.encoder.stand_in = stand_in
            model.score(documents[:1])  # to warm up
            started = process_time()
            scored = model.score(documents)
            seconds.append(process_time() - started)
            model.evaluate("val", scored)
            scores.append(model.results["val/score"])
        cells = [saved.data["corpus"], model.settings.encoder.rpartition("/")[2]]
        cells += [*(f"{s:.1f}" for s in (*seconds, converting)), *(f"{s:.3f}" for s in scores)]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
