"""Checks replies, and adds them to a project. An error leaves the transaction to be rolled back."""

import logging
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from datamodules.annotation.items import Answer, Item, Reply, called
from datamodules.annotation.project import Given, Project
from datamodules.annotation.votes import broken_rules, by_document
from datamodules.errors import InputError, unknown_name
from datamodules.formats.records import PlacedError, fold, located
from datamodules.scheme import Scheme

log = logging.getLogger(__name__)

Key = tuple[int, Item, str]  # batch, item, annotator
LISTED = 10


def import_replies(
    project: Project, replies: Sequence[Reply], annotator: str | None, revert: bool = False
) -> Counter[str]:
    """Counts the answers that were `new`, `corrected`, `known`, `outdated` or `unfinished`."""
    history: dict[Key, list[Answer]] = defaultdict(list)
    for given in project.history():
        history[given.batch, given.item, given.annotator].append(given.answer)
    counts, notes, added = Counter[str](), [], {}
    for key, reply in _keyed(replies, project.scheme, fold(annotator)).items():
        name, before = called(reply.passage.document, reply.unit), history[key]
        if lack := _lack(reply.answer, project.scheme):
            kind = "unfinished"
            notes.append(f"{reply.place}: {name} has {lack}, so it was not imported.")
        elif before[-1:] == [reply.answer]:
            kind = "known"
        elif reply.answer in before and not revert:  # more likely an old copy than a change of mind
            kind = "outdated"
            notes.append(f"{reply.place}: {key[2]} has since corrected {name}. To go back, add --revert.")
        else:
            kind, added[key] = "corrected" if before else "new", reply
            project.add_answer(Given(*key, reply.answer), reply.place)
        counts[kind] += 1
    _check_structure(project, added)
    for note in notes[:LISTED] + [f"and {len(notes) - LISTED} more."] * (len(notes) > LISTED):
        log.warning("note: %s", note)
    return counts


def _keyed(replies: Sequence[Reply], scheme: Scheme, annotator: str | None) -> dict[Key, Reply]:
    named = sorted({reply.annotator for reply in replies if reply.annotator})
    if annotator and len(named) > 1:
        raise InputError(
            f"these answers are by {', '.join(named)}, but --annotator names one person.\nDrop --annotator."
        )
    keyed: dict[Key, Reply] = {}
    for reply in replies:
        with located(reply.place):
            person = annotator or fold(reply.annotator)
            if not person:
                raise InputError("the file does not say who answered.\nAdd --annotator NAME.")
            reply = replace(reply, answer=_checked(reply, scheme))
            key = (reply.passage.batch, Item(reply.passage.number, reply.unit), person)
            if keyed.setdefault(key, reply).answer != reply.answer:
                raise InputError(
                    f"{called(reply.passage.document, reply.unit)} has another answer in "
                    f"{keyed[key].place}.\nKeep one, or import each person's file with their own --annotator."
                )
    return keyed


def _checked(reply: Reply, scheme: Scheme) -> Answer:
    """The answer in the form in which it is stored."""
    passage, answer = reply.passage, reply.answer
    name = called(passage.document, reply.unit)
    if reply.unit not in passage.asked:
        raise InputError(
            f"{name} is only context in this batch, but has an answer or an arrow from it.\n"
            "Remove that. An arrow starts at the unit that is asked about."
        )
    if answer.type and not scheme.unit_types:
        raise InputError(
            f"{name} has the type {answer.type!r}, but the scheme has no unit types.\nRemove it."
        )
    if answer.type and answer.type not in scheme.unit_types:
        raise unknown_name("unit type", answer.type, scheme.unit_types)
    if answer.main and not scheme.main_unit:
        raise InputError(f"{name} is marked as main, but the scheme has no main unit.\nRemove the mark.")
    heads = Counter(head for head, _ in answer.links or ())
    for head, kind in answer.links or ():
        if head == reply.unit or head not in passage.units or heads[head] > 1:
            raise InputError(
                f"{name} cannot link to unit {head + 1}{' twice' * (heads[head] > 1)}.\n"
                f"Choose another unit of its passage, from {passage.units[0] + 1} to {passage.units[-1] + 1}."
            )
        if kind and kind not in scheme.link_types:
            raise unknown_name("link type", kind, scheme.link_types)
    only = scheme.link_types[0] if len(scheme.link_types) == 1 else None
    return replace(answer, links=answer.links and tuple(sorted((h, k or only) for h, k in answer.links)))


def _lack(answer: Answer, scheme: Scheme) -> str | None:
    if scheme.unit_types and not answer.type:
        return "no type"
    if answer.links is None:
        return "no head (0 means no link)"
    return None if all(kind for _, kind in answer.links) else "a link without a type"


def _check_structure(project: Project, added: Mapping[Key, Reply]) -> None:
    """Nobody may contradict themselves. To contradict someone else is a dispute, which `status` shows."""
    current = project.answers()
    for person in sorted({key[2] for key in added}):
        own = by_document({item: given[person] for item, given in current.items() if person in given})
        new = {item: reply for (_, item, who), reply in added.items() if who == person}
        for number in sorted({item.document for item in new}):
            document = project.documents[number]
            for units, rule in broken_rules(document, own[number], project.scheme):
                here = [new[Item(number, unit)] for unit in units if (number, unit) in new]
                lines = [
                    f"  {called(document, unit)}: {own[number][unit]}"
                    + ("" if (number, unit) in new else " (imported earlier)")
                    for unit in units[:LISTED]
                ]
                fix = "Correct it." if len(here) == len(units) else "Correct it here, or in the earlier file."
                place = (here or [reply for item, reply in new.items() if item.document == number])[-1].place
                problem = f"{rule}, but in document {document.id!r}, {person} answers:"
                raise PlacedError(place, "\n".join([problem, *lines, f"{fix} Nothing was imported."]))
