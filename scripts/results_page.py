"""Fill the tables and plots of docs/results.md from the records in docs/results/.

    python scripts/results_page.py [runs/results]

Each folder of runs in the one given first replaces the records of its name.
"""

import re
from argparse import ArgumentParser
from functools import cache
from pathlib import Path

from lightning_modules.reporting.files import Report
from lightning_modules.reporting.plots import curve_plot
from lightning_modules.reporting.records import dump_records, read_records

PAGE = Path(__file__).parent.parent / "docs/results.md"
RECORDS = PAGE.with_suffix("")
# <!-- TABLE from RECORDS ... -->, and then the table
BLOCK = re.compile(r"(<!-- (\S+) from ([\w ]+?) -->\n).*?(<!-- end -->)", re.DOTALL)


@cache
def report(names: str) -> Report:
    return Report(read_records([RECORDS / f"{name}.jsonl" for name in names.split()]))


def filled(page: str) -> str:
    def table(block: re.Match[str]) -> str:
        (found,) = (table for table in report(block[3]).tables if table.name == block[2])
        return f"{block[1]}{found.markdown()}\n{block[4]}"

    return BLOCK.sub(table, page)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="?", type=Path)
    runs = parser.parse_args().runs
    for folder in sorted(runs.iterdir()) if runs else ():
        (RECORDS / f"{folder.name}.jsonl").write_text(dump_records(read_records([folder])), encoding="utf-8")
    page = filled(PAGE.read_text(encoding="utf-8"))
    PAGE.write_text(page, encoding="utf-8")
    for block in BLOCK.finditer(page):
        for curves in report(block[3]).curves:
            if f"results/{curves.name}.png" in page:
                curve_plot(curves).savefig(RECORDS / f"{curves.name}.png", dpi=100)


if __name__ == "__main__":
    main()
