import csv
import json
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from datamodules import Document, Link, Unit
from datamodules.annotation import exchange, starting
from datamodules.annotation.batches import add_batch
from datamodules.annotation.importing import import_replies
from datamodules.annotation.items import Item
from datamodules.annotation.label_studio import ALL
from datamodules.annotation.project import open_project
from datamodules.annotation.votes import count_votes
from datamodules.document import Judged
from datamodules.scheme import Scheme

SCHEME = Scheme("own", ("claim", "major claim", "=1", "none", "$é"), ("support", "by-means", "a, b"), "graph")
PIECES = [
    "a",
    "é",
    "🐢",
    "𝑥",
    " ",
    "\n",
    "\r\n",
    "\t",
    '"',
    ",",
    ";",
    "=",
    "<b>",
    "\\n",
    "\ufeff",
    "\x00",
    "\u2028",
]


@st.composite
def documents(draw):
    pieces = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)
    text, units = draw(pieces), []
    for _ in range(draw(st.integers(1, 5))):
        own = f"{draw(pieces)}w{draw(pieces)}"
        units.append(Unit(len(text), len(text) + len(own), draw(st.sampled_from(SCHEME.unit_types))))
        text += own + draw(pieces)
    ends = st.integers(0, len(units) - 1)
    pairs = sorted(draw(st.sets(st.tuples(ends, ends))))
    links = [Link(h, t, draw(st.sampled_from(SCHEME.link_types))) for t, h in pairs if h != t]
    return Document("=id", text, tuple(units), tuple(links)), draw(st.frozensets(ends, min_size=1))


def confirm_sheet(out):
    with out.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    with out.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(row | {"accept": row["ask"]} for row in rows)


def confirm_brat(out):
    for file in out.glob("*.ann"):
        spans = [line.split() for line in file.read_text("utf-8").split("\n") if line.startswith("T")]
        with file.open("a") as stream:
            stream.writelines(f"A9{s[0][1:]}\tChecked {s[0]}\n" for s in spans if s[1] != "_context")


def confirm_label_studio(out):
    tasks = json.loads((out / "tasks.json").read_bytes())
    for task in tasks:
        task["annotations"] = [{"result": [*task["predictions"][0]["result"], {"value": {"choices": [ALL]}}]}]
    (out / "tasks.json").write_text(json.dumps(tasks))


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(documents())
def test_confirmed_suggestions_come_back_exactly_and_untouched_ones_never(case):
    gold, asked = case
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name) / "project"
        starting.start(folder, starting.unlabelled([gold]), SCHEME, {"window": 5})
        with open_project(folder, write=True) as project:
            add_batch(project, [Item(0, unit) for unit in asked], {0: gold})
            for to, confirm in {
                "csv": confirm_sheet,
                "brat": confirm_brat,
                "label_studio": confirm_label_studio,
            }.items():
                out = Path(name) / to
                exchange.write_batch(project, 1, to, out)
                assert exchange.read_replies([out], project.find_passage) == []
                confirm(out)
                counts = import_replies(project, exchange.read_replies([out], project.find_passage), to)
                assert counts == {"new": len(asked)}
                assert count_votes(project).corpus(project.documents) == [gold.only(Judged(asked))]
            assert all(len(set(given.values())) == 1 for given in project.answers().values())
