"""Which items may still be asked, and the passages in which they are shown."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from datamodules.annotation.items import Answer, Item, answer_of
from datamodules.annotation.project import Project
from datamodules.document import Document
from datamodules.pool import ItemKind, Pool


def taken(project: Project) -> set[Item]:
    """The items that are answered, or out with someone."""
    out = (project.asked(batch) for batch, released in project.batches().items() if not released)
    return set(project.answers()).union(*out)


def open_pool(documents: Sequence[Document], kind: ItemKind, window: int, closed: Collection[Item]) -> Pool:
    """A document stays open while any of its units is."""
    pool = Pool(documents, kind, window)
    if kind == "units":
        pool.take(int(pool.starts[item.document]) + item.unit for item in closed)
    else:
        begun = {item.document for item in closed}
        pool.take(d for d in begun if all((d, u) in closed for u in range(len(documents[d].units))))
    return pool


def picked_items(pool: Pool, picks: Iterable[int], closed: Collection[Item]) -> list[Item]:
    questions = pool.questions(picks).items()
    return [Item(d, u) for d, judged in questions for u in sorted(judged.units) if (d, u) not in closed]


def add_batch(project: Project, items: Collection[Item], predictions: Mapping[int, Document]) -> int:
    """`predictions` are by document number, and may be missing. Windows that overlap make one passage."""
    passages: list[tuple[int, range]] = []
    asked, window = {}, project.settings["window"]
    for item in sorted(items):
        size = len(project.documents[item.document].units)
        seen = range(max(item.unit - window, 0), min(item.unit + window + 1, size))
        prediction = predictions.get(item.document)
        asked[item] = _suggestion(project, answer_of(prediction, item.unit), seen) if prediction else Answer()
        if passages and passages[-1][0] == item.document and seen.start < passages[-1][1].stop:
            seen = range(passages.pop()[1].start, seen.stop)
        passages.append((item.document, seen))
    return project.add_batch(asked, passages)


def _suggestion(project: Project, predicted: Answer, seen: range) -> Answer:
    """What can be shown of it. A start model may have other labels, or look further."""
    scheme = project.scheme
    suggestion = Answer(
        predicted.type if predicted.type in scheme.unit_types else None, predicted.main and scheme.main_unit
    )
    links = predicted.links
    if links is None or any(head not in seen for head, _ in links):
        return suggestion
    if len(links) > 1 and scheme.structure != "graph":
        return suggestion
    return replace(suggestion, links=tuple((h, k if k in scheme.link_types else None) for h, k in links))
