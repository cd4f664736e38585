"""Reads a task of Label Studio's JSON export."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from datamodules.document import Document, Link, Unit
from datamodules.errors import InputError
from datamodules.formats import bookkeeping, limits, offsets
from datamodules.formats.annotations import LinkSet, assemble, from_tool_label
from datamodules.formats.records import excerpt, fold
from datamodules.formats.values import name, objects, optional, required

MAIN = "main"


def is_task(values: Mapping[str, Any]) -> bool:
    if "annotation_id" in values and "lead_time" in values and "units" not in values:
        raise InputError(
            "this is Label Studio's JSON-MIN export, which has no links.\nExport as JSON instead."
        )
    return isinstance(values.get("data"), dict) and "text" not in values


def is_unreviewed(task: Mapping[str, Any]) -> bool:
    """Whether the task has been in Label Studio, and its labels are still only a prediction."""
    return "id" in task and not _annotations(task) and bool(_predictions(task))


def from_task(
    task: Mapping[str, Any], default_id: str, text_key: str | None, place: str, left_out: Counter[str]
) -> list[Document]:
    """A document for each annotator, or else one from the newest prediction."""
    data = dict(task["data"])
    kept = optional(data, bookkeeping.KEY, dict)
    written = None if kept is None else bookkeeping.recall(kept)
    text_key = _text_key(data, text_key)
    text = required(data, text_key, str)
    ids = (name(data, "doc_id", "id"), name(task, "id"), default_id)
    doc_id = next(doc_id for doc_id in ids if doc_id is not None)
    extra = {
        key: value for key, value in data.items() if key not in (text_key, "doc_id", "id", bookkeeping.KEY)
    }

    versions = _by_annotator(task, left_out)
    documents = []
    for annotator, version in versions.items():
        document = _document(doc_id, text, objects(version, "result"), place, left_out)
        if written is not None:
            document = bookkeeping.restore(document, written)
        meta = {**document.meta, **extra}
        # Label Studio credits an imported annotation to whoever imported it.
        if annotator is not None and (len(versions) > 1 or "annotator" not in meta):
            meta["annotator"] = annotator
        documents.append(replace(document, meta=meta))
    return documents


def _text_key(data: Mapping[str, Any], wanted: str | None) -> str:
    strings = [key for key, value in data.items() if isinstance(value, str) and key not in ("id", "doc_id")]
    named = [key for key in strings if fold(key) == fold(wanted or "text")]
    if named or (len(strings) == 1 and not wanted):
        return (named or strings)[0]
    raise InputError(
        f'the task has no "{wanted or "text"}" among {excerpt(list(data))}.\n'
        "Name the key that holds the text with --text_column."
    )


def _annotations(task: Mapping[str, Any]) -> list[dict[str, Any]]:
    return objects(task, "annotations") or objects(task, "completions")  # the name before version 1.0


def _predictions(task: Mapping[str, Any]) -> list[dict[str, Any]]:
    # An export may list predictions by number only.
    return [item for item in optional(task, "predictions", list) or () if isinstance(item, dict)]


def _age(version: Mapping[str, Any]) -> str:
    return name(version, "updated_at", "created_at") or ""


def _by_annotator(task: Mapping[str, Any], left_out: Counter[str]) -> dict[str | None, dict[str, Any]]:
    annotations = _annotations(task)
    if not annotations:
        return {None: ([{}, *sorted(_predictions(task), key=_age)])[-1]}
    versions: dict[str | None, dict[str, Any]] = {}
    for number, annotation in enumerate(annotations, 1):
        if annotation.get("was_cancelled") or annotation.get("skipped"):
            left_out["cancelled annotations"] += 1
            continue
        person = annotation.get("completed_by")
        annotator = (
            name(person, "email", "id") if isinstance(person, dict) else name(annotation, "completed_by")
        )
        if annotator is None and len(annotations) > 1:
            annotator = str(number)
        if annotator in versions:
            left_out["earlier annotations by the same person"] += 1
            annotation = max(annotation, versions[annotator], key=_age)
        versions[annotator] = annotation
    return versions or {None: {}}


def _document(
    doc_id: str, text: str, results: list[dict[str, Any]], place: str, left_out: Counter[str]
) -> Document:
    limits.check_size(characters=len(text))
    quotes: dict[str, offsets.Quote] = {}
    types: dict[str, str | None] = {}
    mains, relations = set(), []
    # The results of one region share its id.
    for number, result in enumerate(results):
        value = optional(result, "value", dict) or {}
        if result.get("type") == "relation":
            relations.append(result)
        elif "start" not in value:
            left_out["Label Studio results that are not spans"] += 1
        else:
            region = name(result, "id") or f"number {number + 1}"
            span = (required(value, "start", int), required(value, "end", int))
            # With a text area on the region, "text" is a list of what was typed.
            quoted = value["text"] if isinstance(value.get("text"), str) else None
            quote = quotes.setdefault(region, offsets.Quote(place, f"region {region}", [span], quoted))
            if quote.fragments != [span]:
                raise InputError(f"two regions have the id {region}.\nGive each its own.")
            choices = [choice for choice in optional(value, "choices", list) or () if isinstance(choice, str)]
            if MAIN in map(fold, choices):
                mains.add(region)
            types[region] = types.get(region) or _first_label(value, left_out)
    limits.check_size(units=len(quotes), links=len(relations))
    spans = offsets.resolve(text, list(quotes.values()))
    units = [Unit(*span, types[region], region in mains) for region, span in zip(quotes, spans, strict=True)]
    indices = {region: index for index, region in enumerate(quotes)}
    return assemble(doc_id, text, units, _links(relations, indices, left_out))


def _first_label(values: Mapping[str, Any], left_out: Counter[str]) -> str | None:
    labels = optional(values, "labels", list) or [None]
    if len(labels) > 1:
        left_out["labels after the first on one region or relation"] += len(labels) - 1
    return from_tool_label(optional({"labels": labels[0]}, "labels", str))


def _links(relations: list[dict[str, Any]], indices: Mapping[str, int], left_out: Counter[str]) -> list[Link]:
    links = LinkSet(left_out)
    for relation in relations:
        origin, target = name(relation, "from_id") or "", name(relation, "to_id") or ""
        called = f"the relation from {origin} to {target}"
        for region in (origin, target):
            if region not in indices:
                raise InputError(f"{called} points at {region!r}, which is no region.\nRemove the relation.")
        direction = fold(optional(relation, "direction", str)) or "right"
        if direction not in ("right", "left", "bi"):
            raise InputError(f"{called} has the direction {direction!r}.\nMake it right, left or bi.")
        kind = _first_label(relation, left_out)
        if direction != "left":
            links.add(Link(indices[target], indices[origin], kind), called)
        if direction != "right":
            links.add(Link(indices[origin], indices[target], kind), called)
    return list(links)
