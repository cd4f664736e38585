"""The corpora that argweave knows by name. Reading one needs no torch."""

from inspect import signature
from typing import Any, get_args

from datamodules.corpora.abstrct import Abstrct
from datamodules.corpora.ampere import Ampere
from datamodules.corpora.base import SPLITS, Corpus
from datamodules.corpora.cdcp import Cdcp
from datamodules.corpora.custom import Custom
from datamodules.corpora.echr import Echr
from datamodules.corpora.essays import Essays
from datamodules.corpora.sample import Sample
from datamodules.corpora.sciarg import SciargBio, SciargCl
from datamodules.errors import InputError, unknown_name
from datamodules.scheme import Scheme, Structure

__all__ = ["CORPORA", "SPLITS", "Corpus", "named_scheme", "open_corpus"]

CORPORA: dict[str, type[Corpus]] = {
    corpus.name: corpus for corpus in (Sample, SciargCl, SciargBio, Ampere, Essays, Abstrct, Echr, Cdcp)
}


def open_corpus(name: str, **options: Any) -> Corpus:
    """Check the name and the options. No file is read until documents are asked for."""
    known: dict[str, type[Corpus]] = {**CORPORA, Custom.name: Custom}
    if name not in known:
        raise unknown_name("corpus", name, known)
    parameters = signature(known[name]).parameters
    for key, value in options.items():
        if not parameters:
            raise InputError(f"the corpus {name} has no options.\nRemove {key}.")
        if key not in parameters:
            raise unknown_name(f"{name} option", key, parameters)
        # Any non-empty string is true, "false" included.
        if isinstance(parameters[key].default, bool) and not isinstance(value, bool):
            raise InputError(f"the {name} option {key} cannot be {value!r}.\nSet it to true or false.")
    return known[name](**options)


def named_scheme(name: str) -> Scheme:
    """A corpus's scheme, or a bare structure: tree, forest or graph."""
    known = {corpus.name: corpus.scheme for corpus in CORPORA.values()}
    known |= {structure: Scheme(structure, structure=structure) for structure in get_args(Structure)}
    if name not in known:
        raise unknown_name("scheme", name, known)
    return known[name]
