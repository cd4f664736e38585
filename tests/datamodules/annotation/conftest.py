import csv
import json
from itertools import count

import pytest

from datamodules.annotation.batches import add_batch
from datamodules.annotation.items import Item
from datamodules.annotation.project import open_project
from datamodules.formats import write_documents
from datamodules.formats.jsonl import from_dict, to_dict
from lightning_modules.run import main

TEXTS = {
    "a": ["Tests are slow 🐢.", "=Cache them.", "Caches go stale."],
    "b": ["Builds fail.", "Pin the versions."],
}


class Team:
    """Runs `annotate` on a project of two documents, and plays the people."""

    def __init__(self, folder, capsys, refused):
        self.folder, self.project, self.capsys, self._refused = folder, folder / "project", capsys, refused
        self._numbers = count()

    def run(self, step, *flags):
        self.capsys.readouterr()
        assert main(["annotate", step, str(self.project), *map(str, flags)]) == 0
        output, self.notes = self.capsys.readouterr()
        return output

    def refused(self, step, *flags):
        before = (self.project / "project.sqlite").read_bytes()
        message = self._refused("annotate", step, self.project, *flags)
        assert (self.project / "project.sqlite").read_bytes() == before
        return message

    def export(self, *flags, to="csv"):
        out = self.folder / f"out{next(self._numbers)}{'.csv' * (to == 'csv')}"
        self.run("export", *(flags or ("--documents", 2)), "--to", to, "--out", out)
        return out

    def rows(self, sheet):
        with sheet.open(encoding="utf-8-sig", newline="") as stream:
            return list(csv.DictReader(stream))

    def asked(self, sheet):
        return {row["doc_id"] + row["unit"] for row in self.rows(sheet) if row["ask"]}

    def filled(self, sheet, **answers):
        """`a1="premise,2,support"` gives unit 1 of document a its type, head, relation and main."""
        rows = self.rows(sheet)
        for row in rows:
            cells = answers.get(row["doc_id"] + row["unit"], {})
            if isinstance(cells, str):
                cells = dict(zip(("type", "head", "relation", "main"), cells.split(","), strict=False))
            row.update(cells)
        out = self.folder / f"filled{next(self._numbers)}.csv"
        with out.open("w", encoding="utf-8", newline="") as stream:
            writer = csv.DictWriter(stream, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        return out

    def answer(self, sheet, who="kim", **answers):
        return self.run("import", self.filled(sheet, **answers), "--annotator", who)

    def status(self):
        return json.loads(self.run("status", "--json"))

    def labels(self):
        """The corpus's known units, in the notation of `filled`."""
        found = {}
        for line in self.run("corpus").splitlines() if self.status()["labelled"] else ():
            document = json.loads(line)
            for index in document.get("judged", {}).get("units", range(len(document["units"]))):
                unit = document["units"][index]
                links = [f"{k['head'] + 1},{k['type']}" for k in document["links"] if k["tail"] == index]
                cells = [unit["type"], *(links or ["0"]), *[",yes"] * unit.get("main", 0)]
                found[f"{document['id']}{index + 1}"] = ",".join(cells)
        return found


@pytest.fixture
def start(tmp_path, capsys, refused, make_document):
    def started(*flags, texts=TEXTS):
        file, team = tmp_path / "texts.jsonl", Team(tmp_path, capsys, refused)
        write_documents([make_document(units, id=name) for name, units in texts.items()], "jsonl", file)
        team.run("start", file, "--unit_types", "Claim,premise", "--link_types", "support,attack", *flags)
        return team

    return started


@pytest.fixture
def team(start):
    return start("--scheme", "tree", "--main_unit")


@pytest.fixture
def suggested(team):
    """Batch 1 asks about document a, and a model has suggested all of it."""

    with open_project(team.project, write=True) as project:
        values = to_dict(project.documents[0])
        for unit, kind in zip(values["units"], ("premise", "claim", "premise"), strict=True):
            unit.update(type=kind, main=kind == "claim")
        values["links"] = [
            {"head": 1, "tail": 0, "type": "support"},
            {"head": 1, "tail": 2, "type": "attack"},
        ]
        add_batch(project, [Item(0, unit) for unit in range(3)], {0: from_dict(values, "")})
    return team
