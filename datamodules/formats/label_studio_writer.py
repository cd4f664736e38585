"""Writes a list of tasks that Label Studio imports."""

import logging
from collections.abc import Iterable, Iterator
from typing import Any, TextIO
from xml.sax.saxutils import quoteattr

from datamodules.document import Document
from datamodules.formats import bookkeeping, jsonl
from datamodules.formats.annotations import UNLABELLED, to_tool_label
from datamodules.formats.label_studio import MAIN

logger = logging.getLogger(__name__)


def write(documents: Iterable[Document], stream: TextIO) -> None:
    unit_types: set[str] = set()
    link_types: set[str] = set()
    opening = "[\n"
    for document in documents:
        unit_types.update(to_tool_label(unit.type) for unit in document.units)
        link_types.update(to_tool_label(link.type) for link in document.links or () if link.type)
        stream.write(opening + jsonl.dumps(_task(document)))
        opening = ",\n"
    stream.write("\n]\n" if opening == ",\n" else "[]\n")
    logger.info(
        "note: give the Label Studio project this labelling interface:\n%s",
        _interface(unit_types or {UNLABELLED}, link_types or {"support", "attack"}),
    )


def _task(document: Document) -> dict[str, Any]:
    data = {"doc_id": document.id, "text": document.text, bookkeeping.KEY: bookkeeping.keep(document)}
    if not document.units:
        return {"data": data}
    links = document.links or ()
    labelled = document.links is not None or any(unit.type or unit.main for unit in document.units)
    scores = [link.prob for link in links] + [
        p for unit in document.units for p in (unit.prob, unit.main_prob)
    ]
    # An annotation marks its task as done, so what still needs a person goes in as a prediction.
    if labelled and all(score is None for score in scores):
        return {"data": data, "annotations": [{"result": list(_results(document))}]}
    return {"data": data, "predictions": [{"model_version": "argweave", "result": list(_results(document))}]}


def _results(document: Document) -> Iterator[dict[str, Any]]:
    for index, unit in enumerate(document.units):
        region = {"id": f"u{index}", "to_name": "text"}
        span = {"start": unit.start, "end": unit.end, "text": document.unit_text(index)}
        value = span | {"labels": [to_tool_label(unit.type)]}
        yield region | {"from_name": "label", "type": "labels", "value": value}
        if unit.main:
            yield region | {"from_name": MAIN, "type": "choices", "value": span | {"choices": [MAIN]}}
    for link in document.links or ():
        ends = {"from_id": f"u{link.tail}", "to_id": f"u{link.head}", "direction": "right"}
        yield {"type": "relation", **ends, "labels": [to_tool_label(link.type)] if link.type else []}


def _interface(unit_types: set[str], link_types: set[str]) -> str:
    def tags(tag: str, labels: set[str]) -> str:
        return "".join(f"<{tag} value={quoteattr(label)}/>" for label in sorted(labels))

    return (
        "<View>\n"
        f'  <Labels name="label" toName="text">{tags("Label", unit_types)}</Labels>\n'
        f'  <Relations choice="single">{tags("Relation", link_types)}</Relations>\n'
        '  <Text name="text" value="$text"/>\n'
        f'  <Choices name="{MAIN}" toName="text" perRegion="true">{tags("Choice", {MAIN})}</Choices>\n'
        "</View>"
    )
