"""A passage in a tool that draws on text: a region for each unit, and arrows between them."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from datamodules.annotation.items import Answer, Earlier, Item, Passage, Reply, answer_of, called
from datamodules.document import Document, Link, Unit
from datamodules.errors import InputError
from datamodules.formats.records import excerpt

# The labels of a unit that is asked about and has no suggested type, and of one that is not asked about.
ASKED, CONTEXT = "_asked", "_context"
CHECKED = "checked"
# Tools drop or merge these, which would shift the offsets. A space takes the place of each.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x85\u2028\u2029\ufeff]")
SAME_REGION = 0.9  # the overlap of a region that was drawn again by hand


def drawn(passage: Passage) -> Document:
    """The passage as a document of its own, with the suggestions as labels."""
    own = [passage.document.units[index] for index in passage.units]
    offset, first = own[0].start, passage.units.start
    text = _UNSAFE.sub(" ", passage.document.text[offset : max(unit.end for unit in own)])
    units, links = [], []
    for index, unit in enumerate(own):
        suggestion = passage.asked.get(first + index, Answer(CONTEXT))
        units.append(Unit(unit.start - offset, unit.end - offset, suggestion.type or ASKED, suggestion.main))
        links += [Link(head - first, index, kind) for head, kind in suggestion.links or ()]
    return Document(passage.name, text, tuple(units), tuple(links))


def settled_context(passage: Passage, earlier: Earlier) -> dict[int, str]:
    """By unit, what earlier batches settled, so that new answers can fit in."""
    answers = ((unit, earlier.get(Item(passage.number, unit))) for unit in passage.units)
    return {
        unit: answer.described(lambda head: excerpt(passage.document.unit_text(head)))
        for unit, answer in answers
        if answer and unit not in passage.asked
    }


def replies(
    passage: Passage,
    seen: Document,
    checked: Collection[int],
    place: str,
    annotator: str | None = None,
) -> Iterator[Reply]:
    """`seen` is what the tool saved, and `checked` are those of its units that the person confirmed."""
    units = _matched(passage, seen)
    for index, unit in units.items():
        found = answer_of(seen, index)
        links = tuple((units[head], kind) for head, kind in found.links or ())
        answer = replace(found, type=None if found.type in (ASKED, CONTEXT) else found.type, links=links)
        # A marked context unit goes on to be refused: its arrow may be one that was drawn backwards.
        if index in checked if unit in passage.asked else answer != Answer(links=()):
            yield Reply(place, passage, unit, answer, annotator)


def _matched(passage: Passage, seen: Document) -> Mapping[int, int]:
    """From each region to its unit."""
    shown = dict(zip(passage.units, drawn(passage).units, strict=True))
    exact = {(unit.start, unit.end): index for index, unit in shown.items()}
    regions: dict[int, int] = {}
    for index, region in enumerate(seen.units):
        unit = exact.get((region.start, region.end))
        if unit is None:
            overlap, unit = max((_overlap(region, span), number) for number, span in shown.items())
            if overlap < SAME_REGION:
                raise InputError(
                    f"the region {excerpt(seen.unit_text(index))} is not one of the passage's units.\n"
                    "Remove it, or make it cover one whole unit."
                )
        if regions.setdefault(unit, index) != index:
            raise InputError(f"{called(passage.document, unit)} has two regions.\nRemove one of them.")
    return {index: unit for unit, index in regions.items()}


def _overlap(one: Unit, other: Unit) -> float:
    both = min(one.end, other.end) - max(one.start, other.start)
    return both / (max(one.end, other.end) - min(one.start, other.start))
