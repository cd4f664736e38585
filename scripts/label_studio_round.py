"""A whole round of `annotate` through a real Label Studio and a real Chromium.

    python scripts/label_studio_round.py [--out runs/label_studio] [--environment DIR]

The text is the bundled sample's, and the script plays the annotator, so all labels are model-labelled.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from label_studio_browser import Annotator, signed_in
from label_studio_server import VERSION, Server, install, running

from datamodules import Document, Link, Unit
from datamodules.annotation.label_studio import ALL, SOME
from datamodules.corpora import open_corpus
from datamodules.document import Judged
from datamodules.formats import read_documents, write_documents

ENCODER = "google/bert_uncased_L-2_H-128_A-2"
# An emoji moves UTF-16 offsets, a CRLF may move any, and the markup has to stay text.
TEXTS = (
    "Tests are slow 🐢🐢 on <b>every</b> branch.",
    "We cache their results.",
    "Builds now take 𝑥 < 2 minutes.",
)
TYPES = ("motivation_problem", "proposal", "result")


def argweave(*arguments: object) -> str:
    command = [sys.executable, "-m", "lightning_modules.run", *map(str, arguments)]
    print("$ argweave", *arguments, flush=True)
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    print(done.stdout, end="", flush=True)
    return done.stdout + done.stderr


def gold_documents() -> dict[str, Document]:
    text = f"{TEXTS[0]}\r\n{TEXTS[1]} {TEXTS[2]}"
    units = [
        Unit(text.index(own), text.index(own) + len(own), kind, kind == "proposal")
        for own, kind in zip(TEXTS, TYPES, strict=True)
    ]
    emoji = Document("emoji", text, tuple(units), (Link(1, 0, "support"), Link(1, 2, "support")))
    return {d.id: replace(d, meta={}) for d in [emoji, *open_corpus("sample").documents("val")[:6]]}


def load(server: Server, title: str, interface: str, file: Path) -> tuple[int, dict[str, int]]:
    """A new Label Studio project with these tasks: its number, and each task's by document."""
    project = server.call("projects/", {"title": title, "label_config": interface})["id"]
    server.call(f"projects/{project}/import", json.loads(file.read_bytes()))
    return project, {task["data"]["doc_id"]: task["id"] for task in export(server, project)}


def export(server: Server, project: int) -> list[dict[str, Any]]:
    return server.call(f"projects/{project}/export?exportType=JSON&download_all_tasks=true")


def label(person: Annotator, document: Document, units: range, redrawn: Unit | None = None) -> None:
    for index in units:
        if document.units[index] != redrawn:
            person.label(document.units[index])
    for link in document.links or ():
        if link.tail in units:
            person.link(document.units[link.tail], document.units[link.head], link.type or "")


def first_round(server: Server, person: Annotator, gold: dict[str, Document], out: Path) -> None:
    project, batch = out / "project", out / "batch1"
    argweave("annotate", "export", project, "--documents", len(gold), "--to", "label_studio", "--out", batch)
    number, tasks = load(
        server, "batch 1", (batch / "interface.xml").read_text("utf-8"), batch / "tasks.json"
    )
    whole, half = list(gold)[1:3]

    person.open(number, tasks["emoji"])
    person.redraw(gold["emoji"].units[2])  # so that Label Studio counts these offsets itself
    label(person, gold["emoji"], range(3), redrawn=gold["emoji"].units[2])
    person.submit(ALL, out / "labelled.png")
    person.open(number, tasks[whole])
    label(person, gold[whole], range(len(gold[whole].units)))
    person.submit(ALL)
    person.open(number, tasks[half])
    label(person, gold[half], range(2))
    person.tick(gold[half].units[1], "checked")
    person.submit(SOME)
    person.skip_next(number)

    exported = export(server, number)
    (out / "export1.json").write_text(json.dumps(exported), encoding="utf-8")
    by_id = {task["data"]["doc_id"]: task for task in exported}
    assert sorted(task["cancelled_annotations"] for task in exported if not task["total_annotations"]) == [
        0,
        0,
        0,
        1,
    ]
    spans = [r["value"] for r in by_id["emoji"]["annotations"][0]["result"] if r["type"] == "labels"]
    redrawn = max(spans, key=lambda span: span["start"])
    print(f"After the emoji, Label Studio gave {redrawn}; in code points it is {gold['emoji'].units[2]}.")
    argweave("annotate", "import", project, out / "export1.json")
    argweave("annotate", "corpus", project, "--out", out / "corpus.jsonl")
    expected = [gold["emoji"], gold[whole], gold[half].only(Judged(frozenset({1})))]
    assert list(read_documents([out / "corpus.jsonl"])) == expected


def second_round(server: Server, person: Annotator, out: Path) -> None:
    project, batch = out / "project", out / "batch2"
    argweave("annotate", "train", project, "--model.encoder", ENCODER, "--trainer.max_epochs", 2)
    argweave("annotate", "release", project, "--batch", 1)
    argweave("annotate", "export", project, "--units", 3, "--to", "label_studio", "--out", batch)
    number, tasks = load(
        server, "batch 2", (batch / "interface.xml").read_text("utf-8"), batch / "tasks.json"
    )
    person.open(number, min(tasks.values()))
    person.submit(ALL, out / "suggested.png")
    (out / "export2.json").write_text(json.dumps(export(server, number)), encoding="utf-8")
    assert " new." in argweave("annotate", "import", project, out / "export2.json")
    argweave("annotate", "status", project)


def converted(server: Server, person: Annotator, gold: dict[str, Document], out: Path) -> None:
    """What `convert --to label_studio` writes also imports, and comes back the same."""
    note = argweave("convert", out / "gold.jsonl", "--to", "label_studio", "--out", out / "converted.json")
    interface = note[note.index("<View>") : note.index("</View>") + len("</View>")]
    number, tasks = load(server, "converted", interface, out / "converted.json")
    person.open(number, tasks["emoji"])
    person.page.screenshot(path=out / "converted.png")
    (out / "export3.json").write_text(json.dumps(export(server, number)), encoding="utf-8")
    assert {d.id: replace(d, meta={}) for d in read_documents([out / "export3.json"])} == gold


def main() -> None:
    parser = ArgumentParser(description="A whole round of `annotate` through a real Label Studio.")
    parser.add_argument("--out", type=Path, default=Path("runs/label_studio"), help="each run adds a folder")
    parser.add_argument("--environment", type=Path, help="for Label Studio (default: environment/ in --out)")
    args = parser.parse_args()
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or sys.exit("Install Chromium.")
    args.out.mkdir(parents=True, exist_ok=True)
    program = install(args.environment or args.out / "environment")
    out, gold = Path(tempfile.mkdtemp(prefix="round-", dir=args.out)), gold_documents()
    write_documents(gold.values(), "jsonl", out / "gold.jsonl")
    argweave("annotate", "start", out / "project", out / "gold.jsonl", "--scheme", "sample")
    with running(program, out / "server") as server, signed_in(server, chromium) as person:
        first_round(server, person, gold, out)
        second_round(server, person, out)
        converted(server, person, gold, out)
    print(f"The round through Label Studio {VERSION} passed. The screenshots are in {out}.")


if __name__ == "__main__":
    main()
