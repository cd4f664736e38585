"""Reads brat's standoff format: NAME.txt with NAME.ann."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from datamodules.document import Document, Link, Unit
from datamodules.errors import InputError
from datamodules.formats import bookkeeping, json_stream, limits, offsets
from datamodules.formats.annotations import LinkSet, assemble, from_tool_label
from datamodules.formats.decoding import decode, tidy
from datamodules.formats.records import PlacedError, excerpt, fold, line_of, located
from datamodules.formats.sources import Source

SIDECAR = f".{bookkeeping.KEY}"
MAIN = "Main"
_SPAN = r"\d{1,12}\s+\d{1,12}"
_UNIT = re.compile(rf"(T\S*)\s+(\S+)\s+({_SPAN}(?: *; *{_SPAN})*)(?:[\t ](.*))?")
_LINK = re.compile(r"(R\S*)\s+(\S+)\s+([^\s:]+):(\S+)\s+([^\s:]+):(\S+)(?:\s.*)?")
_ATTRIBUTE = re.compile(r"([AM]\S*)\s+(\S+)\s+(\S+)\s*(.*)")
_OTHER = re.compile(r"([EN#]\d\S*|[*#])\s.*")
_OTHER_KINDS = {"E": "events", "N": "normalisations", "#": "notes", "*": "equivalences"}


@dataclass
class _Standoff:
    quotes: dict[str, offsets.Quote] = field(default_factory=dict)
    types: dict[str, str | None] = field(default_factory=dict)
    links: list[tuple[str, str, str | None, str, str]] = field(default_factory=list)
    mains: list[tuple[str, str, str]] = field(default_factory=list)
    events: set[str] = field(default_factory=set)


def parse(
    doc_id: str, text: bytes, annotations: bytes, source: str, left_out: Counter[str] | None = None
) -> Document:
    """The text comes back with LF line ends and no byte-order mark. `source` names the .ann file.

    `left_out` counts the links that are dropped.
    """
    dropped: Counter[str] = Counter()
    with located(source):
        document = _parse(doc_id, decode(text, source), decode(annotations, source), source, dropped)
    if left_out is not None:
        left_out.update({reason: count for reason, count in dropped.items() if "links" in reason})
    return document


def read(doc_id: str, files: Mapping[str, Source], left_out: Counter[str]) -> Document:
    """The document in `files`, which holds the files of one stem by suffix."""
    annotations = files[".ann"]
    if ".txt" not in files:
        raise InputError("there is no .txt file of the same name.\nPut the annotated text beside this file.")
    text, standoff = (_decode(file, ours=SIDECAR in files) for file in (files[".txt"], annotations))
    if SIDECAR not in files:
        return _parse(doc_id, text, standoff, annotations.label, left_out)
    with located(files[SIDECAR].label):
        kept = json_stream.load_object(tidy(decode(files[SIDECAR].read_bytes(), files[SIDECAR].label)))
        stem, verbatim = kept.pop("file", None), kept.pop("verbatim", False)
        written = bookkeeping.recall(kept)
    if stem == annotations.stem.rpartition("/")[2]:  # not renamed
        doc_id = written.id
    verbatim = bool(verbatim) and len(text) == len(written.text)
    seen = _parse(doc_id, text, standoff, annotations.label, left_out, verbatim)
    return bookkeeping.restore(seen, written)


def _decode(file: Source, ours: bool) -> str:
    data = file.read_bytes()
    if ours:  # written as UTF-8, and text however many control characters it holds
        with suppress(UnicodeDecodeError):
            return data.decode()
    return decode(data, file.label)


def _parse(
    doc_id: str, text: str, annotations: str, source: str, left_out: Counter[str], verbatim: bool = False
) -> Document:
    standoff = _Standoff()
    for number, line in enumerate(tidy(annotations).split("\n"), 1):
        if line.strip():
            _parse_line(line.lstrip(), line_of(source, number), standoff, left_out)
    limits.check_size(characters=len(text), units=len(standoff.quotes), links=len(standoff.links))
    # Units that start together stay in the order of their numbers.
    names = sorted(standoff.quotes, key=lambda name: (len(name), name))
    spans = offsets.resolve(text, [standoff.quotes[name] for name in names])
    if not verbatim:
        text, spans = offsets.tidied(text, spans)
    units = [Unit(*span, standoff.types[name]) for name, span in zip(names, spans, strict=True)]
    indices = {name: index for index, name in enumerate(names)}
    for place, name, target in standoff.mains:
        index = _index(indices, target, name, place)
        units[index] = replace(units[index], main=True)
    links = LinkSet(left_out)
    for place, name, kind, tail, head in standoff.links:
        if {head, tail} & standoff.events:
            left_out["links to events"] += 1
            continue
        with located(place):
            links.add(
                Link(_index(indices, head, name, place), _index(indices, tail, name, place), kind), name
            )
    return assemble(doc_id, text, units, list(links))


def _parse_line(line: str, place: str, standoff: _Standoff, left_out: Counter[str]) -> None:
    if match := _UNIT.fullmatch(line):
        name, kind, spans, quoted = match.groups()
        if name in standoff.quotes:
            raise PlacedError(place, f"{name} is defined twice.\nGive one of them another number.")
        numbers = [int(number) for number in re.findall(r"\d+", spans)]
        fragments = list(zip(numbers[::2], numbers[1::2], strict=True))
        standoff.quotes[name] = offsets.Quote(place, name, fragments, quoted or None)
        standoff.types[name] = from_tool_label(kind)
    elif match := _LINK.fullmatch(line):
        name, kind, role, tail, _, head = match.groups()
        if role.lower() == "arg2":
            tail, head = head, tail
        standoff.links.append((place, name, from_tool_label(kind), tail, head))
    elif match := _ATTRIBUTE.fullmatch(line):
        name, kind, target, value = match.groups()
        if fold(kind) != fold(MAIN):
            left_out["attributes"] += 1
        elif fold(value) not in ("false", "no", "0"):
            standoff.mains.append((place, name, target))
    elif match := _OTHER.fullmatch(line):
        left_out[_OTHER_KINDS[line[0]]] += 1
        standoff.events.add(match.group(1))
    else:
        raise PlacedError(
            place,
            f"{excerpt(line)} is not a brat annotation.\n"
            "Write a unit as `T1<tab>Type START END<tab>text`, and a link as `R1<tab>Type Arg1:T1 Arg2:T2`.",
        )


def _index(indices: Mapping[str, int], target: str, name: str, place: str) -> int:
    if target not in indices:
        raise PlacedError(
            place, f"{name} points at {target}, which is not defined.\nDefine {target} or remove the line."
        )
    return indices[target]
