"""The majority consensus of several annotators, as in section 5.1 of Accuosto, Neves & Saggion (2021)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from statistics import fmean
from typing import TypeVar

from datamodules.analysis.agreement import TaskAgreement, agreement
from datamodules.analysis.annotations import TASKS, Versions, by_document
from datamodules.document import Document, Link, Unit

Label = TypeVar("Label", bound=Hashable)
Standing = Mapping[str, float]  # per annotator, the mean agreement with the others on one task
Heads = dict[int, str | None]  # one annotator's links from one unit: head to link type


def consensus(documents: Sequence[Document]) -> list[Document]:
    """One document per id, in which each label is the one that most annotators chose.

    A tie goes to the annotator who agrees most with the others on that task, and then to the one
    who comes first. Labels are voted on one by one, so the result may break a scheme's rules.
    """
    tasks = agreement(documents).tasks
    standings = {task: _standing(tasks[task]) if task in tasks else {} for task in TASKS}
    return [_merge(versions, standings) for versions in by_document(documents)]


def _standing(task: TaskAgreement) -> Standing:
    kappas = defaultdict(list)
    for pair in task.pairs:
        for annotator in pair.annotators:
            # Kappa is undefined only when the two gave one and the same label throughout.
            kappas[annotator].append(1.0 if pair.cohen_kappa is None else pair.cohen_kappa)
    return {annotator: fmean(own) for annotator, own in kappas.items()}


def _vote(ballots: Mapping[str, Label | None], standing: Standing) -> Label | None:
    """None abstains."""
    cast = {annotator: label for annotator, label in ballots.items() if label is not None}
    counts = Counter(cast.values())
    return cast[max(cast, key=lambda name: (counts[cast[name]], standing.get(name, 0)))] if cast else None


def _merge(versions: Versions, standings: Mapping[str, Standing]) -> Document:
    first = next(iter(versions.values()))
    # Voted on as a whole: three annotators with three main units would otherwise leave none.
    mains = {name: tuple(i for i, u in enumerate(d.units) if u.main) or None for name, d in versions.items()}
    main = set(_vote(mains, standings["main_unit"]) or ())
    units = []
    for index, unit in enumerate(first.units):
        types = {name: document.units[index].type for name, document in versions.items()}
        units.append(Unit(unit.start, unit.end, _vote(types, standings["unit_type"]), index in main))

    outgoing = {
        name: _outgoing(document) for name, document in versions.items() if document.links is not None
    }
    links = [
        link
        for tail in range(len(units))
        for link in _links(tail, {name: own[tail] for name, own in outgoing.items()}, standings)
    ]
    meta = {
        key: value
        for key, value in first.meta.items()
        if key != "annotator" and all(document.meta.get(key) == value for document in versions.values())
    }
    return Document(first.id, first.text, tuple(units), tuple(links) if outgoing else None, meta)


def _outgoing(document: Document) -> list[Heads]:
    heads: list[Heads] = [{} for _ in document.units]
    for link in document.links or ():
        heads[link.tail][link.head] = link.type
    return heads


def _links(tail: int, drawn: Mapping[str, Heads], standings: Mapping[str, Standing]) -> list[Link]:
    def vote(task: str, ballot: Callable[[Heads], Label | None]) -> Label | None:
        return _vote({annotator: ballot(heads) for annotator, heads in drawn.items()}, standings[task])

    if all(len(heads) <= 1 for heads in drawn.values()):
        # As in SciARG, the parent and the relation are separate votes.
        link_type = vote("relation", lambda heads: next(iter(heads.values()), None))
        return [Link(head, tail, link_type) for head in vote("parent", tuple) or ()]

    def link_to(head: int) -> list[Link]:
        kept = vote("parent", lambda heads: head in heads)
        return [Link(head, tail, vote("relation", lambda heads: heads.get(head)))] if kept else []

    return [link for head in sorted(set().union(*drawn.values())) for link in link_to(head)]
