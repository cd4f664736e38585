"""JSON Lines: the project's own form, and Hua & Wang's with `text` as a list of units."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, TextIO

from datamodules.document import Document, Judged, Link, Unit
from datamodules.errors import InputError
from datamodules.formats import limits
from datamodules.formats.records import excerpt, join_units
from datamodules.formats.values import label, name, objects, optional, probability, required

VERSION = 1
_KEYS = {"version", "id", "doc_id", "text", "units", "links", "relations", "meta", "judged"}
# JSON leaves these as they are, but many tools end a line at them.
_LINE_ENDS = ("\x85", "\u2028", "\u2029")


def to_dict(document: Document) -> dict[str, Any]:
    values: dict[str, Any] = {"id": document.id, "text": document.text}
    values["units"] = [_given(unit) for unit in document.units]
    if document.links is not None:
        values["links"] = [_given(link) for link in document.links]
    if judged := document.judged:
        values["judged"] = {"units": sorted(judged.units), "pairs": sorted(map(list, judged.pairs))}
    if document.meta:
        values["meta"] = dict(document.meta)
    return values


def from_dict(values: Mapping[str, Any], default_id: str, text_key: str = "text") -> Document:
    """Keys that the format does not know go into `meta`."""
    version = optional(values, "version", int) or VERSION
    if version > VERSION:
        raise InputError(
            f"this is version {version} of the format, and this argweave reads version {VERSION}.\n"
            "Upgrade argweave."
        )
    spelled = {key: key.strip().lower() for key in values}
    text_key = text_key.strip().lower()
    known = {lower: values[key] for key, lower in spelled.items() if lower in _KEYS or lower == text_key}
    meta = {key: values[key] for key, lower in spelled.items() if lower not in known}
    if text_key != "text" and text_key in known:
        if "text" in known:
            meta["text"] = known["text"]
        known["text"] = known[text_key]
    if known.get("text") is None:
        raise InputError(
            f'there is no "{text_key}" among the keys {excerpt(list(values))}.\n'
            "Add it, or name the key that holds the text with --text_column."
        )
    text, units = _text_and_units(known)
    doc_id = name(known, "id", "doc_id")
    meta |= optional(known, "meta", dict) or {}
    doc_id = default_id if doc_id is None else doc_id
    return Document(doc_id, text, units, _links(known), meta, _judged(known))


def dumps(value: Any) -> str:
    """One line of JSON."""
    line = json.dumps(value, ensure_ascii=False)
    for character in _LINE_ENDS:
        line = line.replace(character, f"\\u{ord(character):04x}")
    return line


def write(documents: Iterable[Document], stream: TextIO) -> None:
    for document in documents:
        stream.write(dumps(to_dict(document)) + "\n")


def _given(item: Unit | Link) -> dict[str, Any]:
    fields = ((key, getattr(item, key)) for key in item.__slots__)
    return {key: value for key, value in fields if value is not None and value is not False}


def _items(values: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    return [{field.lower(): value for field, value in item.items()} for item in objects(values, key)]


def _text_and_units(values: Mapping[str, Any]) -> tuple[str, tuple[Unit, ...]]:
    if isinstance(values["text"], list):
        if values.get("units") or not all(isinstance(part, str) for part in values["text"]):
            raise InputError(
                '"text" is a list, so it gives the units.\nMake it all strings, with no "units".'
            )
        limits.check_size(units=len(values["text"]))
        text, spans = join_units(values["text"])
        return text, tuple(Unit(*span) for span in spans)
    limits.check_size(units=len(objects(values, "units")))
    return required(values, "text", str), tuple(map(_unit, _items(values, "units")))


def _unit(values: Mapping[str, Any]) -> Unit:
    return Unit(
        required(values, "start", int),
        required(values, "end", int),
        label(values, "type"),
        optional(values, "main", bool) or False,
        probability(values, "prob"),
        probability(values, "main_prob"),
        label(values, "relation"),
    )


def _judged(values: Mapping[str, Any]) -> Judged | None:
    judged = optional(values, "judged", dict)
    if judged is None:
        return None
    units, pairs = (optional(judged, key, list) or [] for key in ("units", "pairs"))
    paired = all(isinstance(pair, list) and len(pair) == 2 for pair in pairs)
    if not paired or any(type(unit) is not int for row in (units, *pairs) for unit in row):
        raise InputError('"judged" cannot be read.\nWrite it as {"units": [0, 2], "pairs": [[3, 4]]}.')
    return Judged(frozenset(units), frozenset(map(tuple, pairs)))


def _links(values: Mapping[str, Any]) -> tuple[Link, ...] | None:
    key = "links" if values.get("links") is not None else "relations"
    if values.get(key) is None:
        return None
    limits.check_size(links=len(objects(values, key)))
    links = [
        Link(
            required(item, "head", int),
            required(item, "tail", int),
            label(item, "type"),
            probability(item, "prob"),
        )
        for item in _items(values, key)
    ]
    # The papers' files list some links twice.
    return tuple(dict.fromkeys(links) if key == "relations" else links)
