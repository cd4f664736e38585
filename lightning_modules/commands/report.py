"""`report`: tables, plots and a significance test from finished runs."""

from argparse import ArgumentParser
from pathlib import Path

from lightning_modules.reporting.comparison import compare
from lightning_modules.reporting.files import Report
from lightning_modules.reporting.records import read_records


def main(argv: list[str]) -> None:
    parser = ArgumentParser(prog="argweave report", description="Make tables and plots of finished runs.")
    parser.add_argument(
        "runs", nargs="+", metavar="DIR", help="a run, a folder of runs, or a report's runs.jsonl"
    )
    parser.add_argument(
        "--to", choices=("markdown", "latex", "csv"), default="markdown", help="what to print"
    )
    parser.add_argument("--out", metavar="DIR", type=Path, help="also write every form, and the plots")
    parser.add_argument(
        "--metric", metavar="KEY", help="the key of metrics.json that curves and matrices show"
    )
    parser.add_argument("--split", choices=("val", "test"), help="of the score tables (default: test)")
    parser.add_argument(
        "--compare", action="store_true", help="test the second of two DIRs against the first"
    )
    parser.add_argument(
        "--resamples", type=int, default=2000, metavar="N", help="of that test (default 2000)"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="of that test (default 0)")
    args = parser.parse_intermixed_args(argv)
    if args.compare and (len(args.runs) != 2 or args.resamples < 1 or args.seed < 0):
        parser.error("--compare takes two folders, 1 or more --resamples, and a --seed of 0 or more")
    report = Report(read_records(args.runs), args.metric, args.split)
    if args.compare:
        report.tables = [compare(Path(args.runs[0]), Path(args.runs[1]), args.resamples, args.seed)]
    if args.out:
        report.write(args.out)
    print(report.text(args.to))
