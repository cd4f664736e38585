"""Which scores two sets of documents allow, going by the labels that they hold."""

import logging
from collections.abc import Sequence

from datamodules.corpora import CORPORA
from datamodules.document import NO_LINK, Document
from datamodules.scheme import Scheme
from lightning_modules.scoring.tasks import Measure, measures

log = logging.getLogger(__name__)


def allowed_measures(gold: Sequence[Document], predicted: Sequence[Document]) -> list[Measure]:
    """The classes are those of `gold`."""
    unit_types, link_types = _unit_types(gold), _link_types(gold)
    sciarg = CORPORA["sciarg_cl"].scheme
    is_sciarg = bool(unit_types) and unit_types <= {*sciarg.unit_types} and link_types <= {*sciarg.link_types}
    scheme = Scheme(
        "gold",
        unit_types=tuple(sorted(unit_types)),
        link_types=tuple(sorted(link_types)),
        coarse_types=sciarg.coarse_types if is_sciarg else {},
    )

    both = (gold, predicted)
    links = all(any(document.links is not None for document in side) for side in both)
    typed_links = links and all(map(_links_are_typed, both))
    relations = all(_link_types(side) for side in both) or typed_links
    one_parent = all(map(_has_one_parent_each, gold))
    allowed = {
        "direction/macro_f1": links and one_parent,
        "direction/released_macro_f1": links and one_parent and is_sciarg,
        "relation_type/weighted_f1": relations and one_parent,
        "unit_type/weighted_f1": bool(_unit_types(predicted)),
        "unit_type/coarse_weighted_f1": bool(_unit_types(predicted)),
        "main_unit/macro_f1": all(any(d.main_unit is not None for d in side) for side in both),
        "relation/strict_macro_f1": typed_links,
        "relation/link_f1": links,
        "relation/paper_macro_f1": typed_links,
    }
    _note_unknown("unit", unit_types, _unit_types(predicted))
    _note_unknown("link", link_types, _link_types(predicted))
    tasks = {key.partition("/")[0] for key in allowed}
    return [measure for measure in measures(scheme, tasks) if allowed[measure.key]]


def _unit_types(documents: Sequence[Document]) -> set[str]:
    return {unit.type for document in documents for unit in document.units if unit.type}


def _link_types(documents: Sequence[Document]) -> set[str]:
    on_links = {link.type for document in documents for link in document.links or () if link.type}
    on_units = {unit.relation for document in documents for unit in document.units if unit.relation}
    return (on_links | on_units) - {NO_LINK}


def _links_are_typed(documents: Sequence[Document]) -> bool:
    """False for the links of a model that predicts direction alone; true where there is no link."""
    types = {link.type for document in documents for link in document.links or ()}
    return types != {None}


def _has_one_parent_each(document: Document) -> bool:
    tails = [link.tail for link in document.links or ()]
    return len(tails) == len(set(tails))


def _note_unknown(kind: str, true: set[str], guessed: set[str]) -> None:
    if true and (unknown := guessed - true):
        log.warning(
            "Predicted %s types that the gold file lacks count as wrong: %s.",
            kind,
            ", ".join(sorted(unknown)),
        )
