"""`argweave score`: predictions against true labels."""

import argparse
import json
from collections.abc import Iterator, Mapping
from typing import Any

from datamodules.errors import InputError
from datamodules.formats import read_documents
from lightning_modules.commands.columns import columns
from lightning_modules.scoring.breakdown import CONFIDENCE, breakdown
from lightning_modules.scoring.matching import match
from lightning_modules.scoring.selection import allowed_measures


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="argweave score", description="Score predictions against true labels."
    )
    parser.add_argument("--gold", required=True, metavar="FILE", help="the true labels, in any format")
    parser.add_argument("--pred", required=True, metavar="FILE", help="the same documents, as predicted")
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    parser.add_argument(
        "--resamples", type=int, default=1000, metavar="N", help="of the bootstrap (default 1000; 0 for none)"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="of the bootstrap (default 0)")
    args = parser.parse_args(argv)
    if min(args.resamples, args.seed) < 0:
        parser.error("--resamples and --seed must be 0 or more")
    if args.gold == args.pred == "-":
        parser.error("only one of --gold and --pred can be standard input")

    gold, predicted = list(read_documents([args.gold])), list(read_documents([args.pred]))
    try:
        predicted = match(gold, predicted)
    except InputError as error:
        raise InputError(f"{args.pred} does not match {args.gold}: {error}") from error
    result = breakdown(gold, predicted, allowed_measures(gold, predicted), args.resamples, args.seed)
    if not result["classes"]:
        raise InputError(
            f"{args.gold} and {args.pred} have no kind of label in common.\n"
            "Give two files that both hold links, unit types or main units."
        )
    print(json.dumps(result, indent=2) if args.json else "\n\n".join(_tables(result)))


def _tables(result: Mapping[str, Any]) -> Iterator[str]:
    rows = {}
    for key in result["classes"]:
        rows[key] = {"value": result[key]}
        if result["intervals"]:
            interval = result["intervals"].get(key)
            rows[key][f"{CONFIDENCE:.0%} interval"] = "{:.4f} to {:.4f}".format(*interval) if interval else ""
        rows[key] |= {f"subset {name}": scores.get(key, "") for name, scores in result["subsets"].items()}
    yield _table(f"documents: {result['documents']}", rows)
    for key, classes in result["classes"].items():
        yield _table(key, classes)
    if result["distances"]:
        yield _table("links by the tail's place", result["distances"])


def _table(title: str, rows: Mapping[str, Mapping[str, Any]]) -> str:
    lines = [[title, *next(iter(rows.values()))]]
    for name, row in rows.items():
        lines.append(
            [name, *(f"{cell:.4f}" if isinstance(cell, float) else str(cell) for cell in row.values())]
        )
    return columns(lines, str.rjust)
