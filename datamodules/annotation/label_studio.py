"""The answers in Label Studio's JSON export. Predictions, drafts and skipped tasks hold none."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from datamodules.annotation import regions
from datamodules.annotation.items import FindPassage, Passage, Reply
from datamodules.document import Document
from datamodules.errors import InputError
from datamodules.formats import json_stream
from datamodules.formats.decoding import open_text
from datamodules.formats.label_studio import MAIN, from_task
from datamodules.formats.records import excerpt, fold, line_of, located
from datamodules.formats.sources import Source
from datamodules.formats.values import name, objects, optional

# Submit alone confirms nothing: Label Studio can turn predictions into annotations in bulk.
ALL = "I checked every coloured unit, except any marked skip"
SOME = "I checked only the units marked checked"
SKIP = "skip"

Json = Mapping[str, Any]


def read(source: Source, find: FindPassage) -> Iterator[Reply]:
    with open_text(source) as stream:
        for line, load in json_stream.value_entries(stream, source.label):
            with located(line_of(source.label, line)):
                task = load()
                number = name(task, "id")
            # An export is one long line.
            place = f"{source.label}, task {number}" if number else line_of(source.label, line)
            with located(place):
                passage = find(_passage_name(task))
                for annotator, annotation in _latest(task).items():
                    yield from _replies(passage, objects(annotation, "result"), place, annotator)


def _passage_name(task: Json) -> str:
    if "data" not in task and "passage" in task:
        raise InputError(
            "this is Label Studio's JSON-MIN export, which has no links.\nExport as JSON instead."
        )
    passage = name(optional(task, "data", dict) or {}, "passage")
    if passage is None:
        raise InputError(
            "this task names no passage, so it is not from `annotate export`.\n"
            "Export only the tasks of this project's batches, as JSON."
        )
    return passage


def _latest(task: Json) -> dict[str | None, Json]:
    submitted = [item for item in objects(task, "annotations") if not optional(item, "was_cancelled", bool)]
    submitted.sort(key=lambda item: name(item, "updated_at", "created_at") or "")
    return {_annotator(item): item for item in submitted}


def _annotator(annotation: Json) -> str | None:
    person = annotation.get("completed_by")
    if isinstance(person, dict):
        return name(person, "email") or _annotator({"completed_by": person.get("id")})
    number = optional(annotation, "completed_by", int)
    return None if number is None else f"user {number}"


def _choices(result: Json) -> list[str | None]:
    choices = optional(optional(result, "value", dict) or {}, "choices", list) or ()
    return [fold(choice) for choice in choices if isinstance(choice, str)]


def _replies(passage: Passage, results: list[dict[str, Any]], place: str, who: str | None) -> Iterator[Reply]:
    text = regions.drawn(passage).text
    for result in results:
        labels = optional(optional(result, "value", dict) or result, "labels", list) or ()
        if len(labels) > 1:  # the first may be the suggestion that the second was meant to replace
            raise InputError(f"one region or relation has the labels {excerpt(labels)}.\nKeep one of them.")

    def marked(choice: str) -> Document:
        """The reader knows one choice, main, so each is read under that name in turn."""
        renamed = [
            result | {"value": result["value"] | {"choices": [MAIN] * (choice in _choices(result))}}
            if _choices(result)
            else result
            for result in results
        ]
        task = {"data": {"text": text}, "annotations": [{"result": renamed}]}
        return from_task(task, passage.name, None, place, Counter())[0]

    everything = any(fold(ALL) in _choices(result) for result in results)
    marks = zip(marked(regions.CHECKED).units, marked(SKIP).units, strict=True)
    checked = {
        index for index, (tick, skip) in enumerate(marks) if (everything or tick.main) and not skip.main
    }
    yield from regions.replies(passage, marked(MAIN), checked, place, who)
