"""Several annotators' versions of the same documents, lined up unit by unit."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from itertools import zip_longest

from datamodules.document import NO_LINK, Document
from datamodules.errors import InputError

Versions = dict[str, Document]  # one document, by annotator
Ratings = dict[str, Hashable]  # one unit's labels for one task, by annotator; only those who gave one

TASKS = ("unit_type", "coarse_type", "parent", "relation", "main_unit")


def by_document(documents: Iterable[Document]) -> list[Versions]:
    """Groups documents by id, and checks that the annotators of each labelled the same units."""
    groups: dict[str, Versions] = defaultdict(dict)
    for document in documents:
        if document.meta.get("annotator") is None:
            raise InputError(
                f"document {document.id!r} names no annotator.\n"
                'Set "annotator" in its meta, or give one input per annotator.'
            )
        annotator, versions = str(document.meta["annotator"]), groups[document.id]
        if annotator in versions:
            raise InputError(f"{annotator} labelled document {document.id!r} twice.\nKeep one version.")
        if versions:
            _check_same_units(next(iter(versions.values())), document)
        versions[annotator] = document
    if not any(len(versions) > 1 for versions in groups.values()):
        raise InputError(
            "no document was labelled by two annotators.\n"
            'Give one input per annotator, or set "annotator" in each document\'s meta. '
            "Versions of one document need the same id."
        )
    return list(groups.values())


def _check_same_units(first: Document, second: Document) -> None:
    # By their words, not their offsets, which differ when a copy was saved with other line ends.
    words = ([" ".join(d.unit_text(i).split()) for i in range(len(d.units))] for d in (first, second))
    for index, texts in enumerate(zip_longest(*words)):
        if texts[0] != texts[1]:
            one, other = ("missing" if text is None else repr(_shortened(text)) for text in texts)
            raise InputError(
                f"in document {first.id!r}, unit {index} is {one} for {first.meta['annotator']} but "
                f"{other} for {second.meta['annotator']}.\n"
                "Agreement is counted unit by unit: give every annotator the same units."
            )


def _shortened(text: str) -> str:
    return text if len(text) <= 70 else f"{text[:34]}…{text[-34:]}"


def ratings(groups: list[Versions], coarse_types: Mapping[str, str]) -> dict[str, list[Ratings]]:
    """Per task, the labels of every unit, in the order of `groups`."""
    marks_main = {
        annotator
        for versions in groups
        for annotator, document in versions.items()
        if document.main_unit is not None
    }
    table: dict[str, list[Ratings]] = {task: [] for task in TASKS}
    for versions in groups:
        labels = {name: _labels(d, coarse_types, name in marks_main) for name, d in versions.items()}
        for task, rows in table.items():
            for unit in zip(*(own[task] for own in labels.values()), strict=True):
                rows.append({name: x for name, x in zip(labels, unit, strict=True) if x is not None})
    return table


def _labels(document: Document, coarse_types: Mapping[str, str], marks_main: bool) -> dict[str, list]:
    """Per task, each unit's label, or None where it has none."""
    heads: list[list[int]] = [[] for _ in document.units]
    link_types: list[list[str | None]] = [[] for _ in document.units]
    for link in document.links or ():
        heads[link.tail].append(link.head)
        link_types[link.tail].append(link.type)
    unknown = [None] * len(document.units)
    linked = document.links is not None
    # Someone who marks main units, and drew this document's links, has said that it has none.
    knows_main = document.main_unit is not None or (marks_main and linked)
    return {
        "unit_type": [unit.type for unit in document.units],
        "coarse_type": [coarse_types.get(unit.type or "") for unit in document.units],
        "parent": [tuple(sorted(own)) for own in heads] if linked else unknown,
        "relation": [_relation(own) for own in link_types] if linked else unknown,
        "main_unit": ["main" if u.main else "secondary" for u in document.units] if knows_main else unknown,
    }


def _relation(link_types: list[str | None]) -> str | None:
    if None in link_types:
        return None
    return "+".join(sorted(set(filter(None, link_types)))) or NO_LINK
