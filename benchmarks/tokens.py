"""Encoder tokens that each layout reads in one training epoch, end to end.

python benchmarks/tokens.py cdcp abstrct echr
"""

import argparse

from transformers import AutoTokenizer

from datamodules.corpora import open_corpus
from datamodules.layouts import LAYOUTS
from datamodules.layouts.tokenizer import UnitTokenizer

WINDOWS = {"one_pass": 20, "window": 20, "pair": None}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    args = parser.parse_args()
    tokenizer = UnitTokenizer(AutoTokenizer.from_pretrained(args.encoder), 512)
    print("| Corpus | " + " | ".join(f"`{name}`" for name in WINDOWS) + " |\n" + "|---" * 4 + "|")
    for corpus in args.corpora:
        documents = open_corpus(corpus).documents("train")
        counts = []
        for name, window in WINDOWS.items():
            layout = LAYOUTS[name](tokenizer, window=window, with_units=False)
            counts.append(sum(part.tokens for d in documents for part in layout.training_examples(d)))
        cells = " | ".join(f"{count:,} (×{count / counts[0]:.1f})" for count in counts)
        print(f"| {corpus} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
