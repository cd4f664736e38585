"""Writes a folder that brat can open, with its annotation.conf."""

import re
from collections.abc import Iterable, Iterator

from datamodules.document import Document
from datamodules.formats import bookkeeping, jsonl
from datamodules.formats.annotations import UNLABELLED, to_tool_label
from datamodules.formats.brat import MAIN, SIDECAR
from datamodules.formats.decoding import tidy
from datamodules.formats.folders import Stems

# Where brat ends a line of a .ann file. A span is written as fragments that leave these out.
_BREAKS = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")


def files(documents: Iterable[Document]) -> Iterator[tuple[str, str]]:
    stems = Stems()
    unit_types: set[str] = set()
    link_types: set[str] = set()
    for document in documents:
        stem = stems.next(document)
        kept = bookkeeping.keep(document) | {"file": stem}
        if tidy(document.text) != document.text:
            kept["verbatim"] = True
        unit_types.update(_name(unit.type) for unit in document.units)
        link_types.update(_name(link.type) for link in document.links or ())
        yield f"{stem}.txt", document.text
        yield f"{stem}.ann", "".join(f"{line}\n" for line in _standoff(document))
        yield stem + SIDECAR, jsonl.dumps(kept) + "\n"
    entities, relations = sorted(unit_types or {UNLABELLED}), sorted(link_types or {"support", "attack"})
    yield "annotation.conf", configuration(entities, relations, [MAIN])


def _name(label: str | None) -> str:
    return to_tool_label(label, unsafe=r"[^a-z0-9_-]|^-")


def _standoff(document: Document) -> Iterator[str]:
    for number, unit in enumerate(document.units, 1):
        edges = [unit.start]
        for match in _BREAKS.finditer(document.text, unit.start, unit.end):
            edges += match.span()
        fragments = list(zip(edges[::2], [*edges[1::2], unit.end], strict=True))
        spans = ";".join(f"{start} {end}" for start, end in fragments)
        quoted = " ".join(document.text[start:end] for start, end in fragments)
        yield f"T{number}\t{_name(unit.type)} {spans}\t{quoted}"
        if unit.main:
            yield f"A{number}\t{MAIN} T{number}"
    for number, link in enumerate(document.links or (), 1):
        yield f"R{number}\t{_name(link.type)} Arg1:T{link.tail + 1} Arg2:T{link.head + 1}"


def configuration(unit_types: Iterable[str], link_types: Iterable[str], attributes: Iterable[str]) -> str:
    """The text of annotation.conf."""
    lines = [
        "[entities]",
        *unit_types,
        "[relations]",
        "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>",
        *(f"{name}\tArg1:<ENTITY>, Arg2:<ENTITY>" for name in link_types),
        "[events]",
        "[attributes]",
        *(f"{name}\tArg:<ENTITY>" for name in attributes),
    ]
    return "\n".join(lines) + "\n"
