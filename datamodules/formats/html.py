"""The viewer, for writing only: one HTML page that needs no network."""

import json
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Any, TextIO

from datamodules.analysis.evidence import EVIDENCE_LINKS, REQUIRED_LINK
from datamodules.document import Document
from datamodules.formats import viewer

STYLES = ("page.css", "document.css")
# They share one scope, in this order.
SCRIPTS = (
    "elements.js",
    "structure.js",
    "legend.js",
    "text.js",
    "graph.js",
    "edges.js",
    "evidence.js",
    "reader.js",
    "list.js",
    "app.js",
)
SETTINGS = {"palette": viewer.PALETTE, "evidenceLinks": EVIDENCE_LINKS, "requiredLink": REQUIRED_LINK}


def write(documents: Iterable[Document], stream: TextIO, gold: Iterable[Document] | None = None) -> None:
    """Where `gold` has a document with the same id, the page shows true against predicted."""
    truths = defaultdict(list)
    for truth in gold or ():
        truths[truth.id].append(truth)
    before, after = _page()
    stream.write(before)
    for number, document in enumerate(documents):
        stream.write((",\n" if number else "") + _json(_record(document, truths.get(document.id, []))))
    stream.write(after)


def _page() -> tuple[str, str]:
    """What stands before and after the documents."""
    script = "\n".join(map(_asset, SCRIPTS))
    parts = {
        "style": "\n".join(map(_asset, STYLES)),
        "script": script,
        # The page's security policy lets this script run and nothing else.
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
        "settings": _json(SETTINGS),
    }
    before, after = _asset("page.html").split("$documents")
    return Template(before).substitute(parts), Template(after).substitute(parts)


def _asset(name: str) -> str:
    return files(viewer).joinpath(name).read_text(encoding="utf-8")


def _json(value: Any) -> str:
    # With no "<" in it, no text can end the script element that holds it.
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _record(document: Document, truths: list[Document]) -> dict[str, Any]:
    annotator = document.meta.get("annotator")
    record = {"id": document.id, "text": document.text, **_labels(document)}
    if annotator is not None:
        record["annotator"] = str(annotator)
    if truths:
        truth = next((d for d in truths if d.meta.get("annotator") == annotator), truths[0])
        record["gold"] = _labels(truth) | ({} if truth.text == document.text else {"text": truth.text})
    return record


def _labels(document: Document) -> dict[str, Any]:
    units = [
        _known(start=unit.start, end=unit.end, type=unit.type, main=unit.main or None, prob=unit.prob)
        for unit in document.units
    ]
    links = [
        _known(head=link.head, tail=link.tail, type=link.type, prob=link.prob)
        for link in document.links or ()
    ]
    return {"units": units, "links": links, "linksLabelled": document.links is not None}


def _known(prob: float | None, **values: Any) -> dict[str, Any]:
    # The range test also leaves out NaN, which is not JSON.
    values["prob"] = round(prob, 4) if prob is not None and 0 <= prob <= 1 else None
    return {key: value for key, value in values.items() if value is not None}
