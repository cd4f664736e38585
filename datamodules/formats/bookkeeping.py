"""Carries what a tool cannot show through that tool, without ever overruling a person's edit.

The bookkeeping is the document as it was written, less its text. On reading, a probability or a
relation comes back only if the label that it describes is unchanged.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from datamodules.document import Document, Judged
from datamodules.errors import InputError
from datamodules.formats import jsonl, limits
from datamodules.formats.values import optional

KEY = "argweave"


def keep(document: Document) -> dict[str, Any]:
    values = jsonl.to_dict(document)
    values["text"] = len(document.text)
    return values


def recall(values: Mapping[str, Any]) -> Document:
    """The document that `keep` saw, with blanks for its text."""
    length = optional(values, "text", int)
    if length is None or not 0 <= length <= limits.CHARACTERS:
        raise InputError(f'the "{KEY}" bookkeeping is damaged.\nRemove it; the labels are read without it.')
    return jsonl.from_dict({**values, "text": " " * length}, "")


def restore(seen: Document, written: Document) -> Document:
    """`seen`, with everything from `written` that still holds."""
    before = {key: index for index, key in enumerate(_keys(written))}
    origin = [before.get(key, -1) for key in _keys(seen)]
    old_links = {(link.head, link.tail, link.type): link for link in written.links or ()}
    old_out, new_out = defaultdict(set), defaultdict(set)
    for head, tail, kind in old_links:
        old_out[tail].add((head, kind))
    links = []
    for link in seen.links or ():
        new_out[link.tail].add((origin[link.head], link.type))
        old_link = old_links.get((origin[link.head], origin[link.tail], link.type))
        links.append(replace(link, prob=old_link.prob) if old_link else link)
    units = list(seen.units)
    for index, (unit, old_index) in enumerate(zip(seen.units, origin, strict=True)):
        if old_index >= 0:
            old = written.units[old_index]
            units[index] = replace(
                unit,
                prob=old.prob if unit.type == old.type else None,
                main_prob=old.main_prob if unit.main == old.main else None,
                relation=old.relation if new_out[index] == old_out[old_index] else None,
            )
    unknown = written.links is None and not links  # these tools cannot say "no links"
    judged = written.judged and _renumbered(written.judged, origin)
    return replace(
        seen, units=tuple(units), links=None if unknown else tuple(links), meta=written.meta, judged=judged
    )


def _renumbered(judged: Judged, origin: list[int]) -> Judged:
    now = {old: new for new, old in enumerate(origin)}
    pairs = ((now[head], now[tail]) for head, tail in judged.pairs if head in now and tail in now)
    return Judged(frozenset(now[unit] for unit in judged.units if unit in now), frozenset(pairs))


def _keys(document: Document) -> list[tuple[int, int, int]]:
    """Each unit's span, and a count that tells repeats of a span apart."""
    repeats: Counter[tuple[int, int]] = Counter()
    keys = []
    for unit in document.units:
        repeats[unit.start, unit.end] += 1
        keys.append((unit.start, unit.end, repeats[unit.start, unit.end]))
    return keys
