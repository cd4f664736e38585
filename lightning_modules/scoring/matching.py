"""Finding each true document's prediction."""

from collections import defaultdict
from collections.abc import Sequence

from datamodules.document import Document
from datamodules.errors import InputError

SAME_UNITS = "Scores need the same units in both files: run `predict` on the gold file, which keeps them."


def match(gold: Sequence[Document], predicted: Sequence[Document]) -> list[Document]:
    """The predictions in the order of `gold`. Raises where the two do not hold the same documents.

    An id that is predicted once stands against every annotator's version of it.
    """
    by_id: dict[str, dict[object, Document]] = defaultdict(dict)
    for document in predicted:
        by_id[document.id][_annotator(document)] = document
    matched, missing = [], []
    for true in gold:
        versions = by_id.get(true.id, {})
        guess = next(iter(versions.values())) if len(versions) == 1 else versions.get(_annotator(true))
        if guess is None:
            missing.append(true)
        else:
            matched.append(guess)
    if missing:
        raise InputError(
            f"there is no prediction for {_names(missing)}.\n"
            "Predict every gold document under its own id, or take these out of the gold file."
        )
    used = set(map(id, matched))
    if extra := [document for document in predicted if id(document) not in used]:
        raise InputError(
            f"the gold file lacks {_names(extra)}.\n"
            "Check that both files hold the same split, or take these out of the predictions."
        )
    for true, guess in zip(gold, matched, strict=True):
        _check_units(true, guess)
    return matched


def _check_units(true: Document, guess: Document) -> None:
    if len(true.units) != len(guess.units):
        raise InputError(
            f"document {true.id!r} has {len(guess.units)} units, but {len(true.units)} in the gold file.\n"
            + SAME_UNITS
        )
    for index in range(len(true.units)):
        # Words are compared, not offsets, which other line ends or another format may shift.
        if true.unit_text(index).split() != guess.unit_text(index).split():
            ours, theirs = guess.units[index], true.units[index]
            raise InputError(
                f"document {true.id!r}, unit {index}: its text ({ours.start} to {ours.end}) differs from "
                f"the gold file's ({theirs.start} to {theirs.end}).\n{SAME_UNITS}"
            )


def _annotator(document: Document) -> str | None:
    annotator = document.meta.get("annotator")
    return None if annotator is None else str(annotator)


def _names(documents: Sequence[Document], shown: int = 3) -> str:
    names = ", ".join(
        repr(document.id) + (f" by {_annotator(document)}" if _annotator(document) else "")
        for document in documents[:shown]
    )
    more = f" and {len(documents) - shown} more" if len(documents) > shown else ""
    return f"document{'s' if len(documents) > 1 else ''} {names}{more}"
