"""The user's own files as a corpus, with the scheme that their labels imply."""

import logging
from dataclasses import replace
from functools import cached_property
from typing import Any

from datamodules.analysis.validation import problems
from datamodules.corpora.base import Corpus
from datamodules.corpora.splitting import shuffled_texts
from datamodules.document import NO_LINK, Document
from datamodules.errors import InputError
from datamodules.formats import read_documents
from datamodules.scheme import Scheme, Structure

log = logging.getLogger(__name__)

VALIDATION_SHARE = 0.1
# A structure is taken as the rule if this share of the linked documents obeys it: labelling has slips.
RULE_SHARE = 0.95
UNTYPED_LINK = "link"


class Custom(Corpus):
    """`scheme` names the structural rules: a corpus, or tree, forest or graph. By default, the data's.

    Given as a mapping, it is the whole scheme, labels included. `text_only` reads no labels at all.
    """

    name = "custom"
    credit = "the person who trained it"
    licence = "that of their data"

    def __init__(
        self,
        train: str | None = None,
        val: str | None = None,
        test: str | None = None,
        scheme: str | dict[str, Any] | None = None,
        skip_bad: bool = False,
        text_only: bool = False,
        text_column: str | None = None,
    ) -> None:
        super().__init__()
        self.paths = {"train": train, "val": val, "test": test}
        self.rules = scheme
        self.skip_bad, self.text_only, self.text_column = skip_bad, text_only, text_column
        self._files: dict[str, list[Document]] = {}

    def documents(self, split: str) -> list[Document]:
        if split == "train" and not self.paths["train"]:
            raise InputError("there is no training data.\nGive your file or folder as --data.train PATH.")
        if split == "test" or self.paths["val"]:
            return self._read(split)
        pool = self._read("train")
        texts = shuffled_texts(pool)
        if len(texts) == 1:
            raise InputError(
                f"{self.paths['train']}: one document cannot be split for validation.\n"
                "Add documents, or give --data.val PATH."
            )
        held_out = set(texts[: max(round(len(texts) * VALIDATION_SHARE), 1)])
        return [document for document in pool if (document.text in held_out) == (split == "val")]

    @cached_property
    def scheme(self) -> Scheme:  # type: ignore[override]
        from datamodules.corpora import named_scheme  # the registry imports this module

        if isinstance(self.rules, dict):
            try:
                return Scheme.from_dict({"name": self.name, **self.rules})
            except TypeError as error:
                raise InputError(f"the scheme cannot be read: {error}.\nSee docs/own-data.md.") from error
        # The test split adds labels only when it is all there is, as in `test` on a saved model.
        documents = self._read("train") + self._read("val") or self._read("test")
        links = [link for document in documents for link in document.links or ()]
        scheme = replace(
            named_scheme(self.rules) if self.rules else Scheme("", structure=_structure(documents)),
            name=self.name,
            unit_types=tuple(sorted({u.type for document in documents for u in document.units if u.type})),
            link_types=tuple(sorted({link.type for link in links if link.type})),
            main_unit=any(document.main_unit is not None for document in documents),
        )
        faults = [problem for document in documents for problem in problems(document, scheme)]
        if faults:
            log.warning(
                "%d labels break the scheme; `check` lists them. The first: %s", len(faults), faults[0]
            )
        return scheme

    def _read(self, split: str) -> list[Document]:
        path = self.paths[split]
        if path and split not in self._files:
            everything = list(read_documents([path], skip_bad=self.skip_bad, text_column=self.text_column))
            if self.text_only:
                return self._files.setdefault(split, [document.without_labels() for document in everything])
            labelled = [document for document in everything if document.has_labels]
            if not labelled:
                raise InputError(
                    f"{path}: no document has labels.\nGive its units types, links or a main unit; "
                    "docs/formats.md shows how."
                )
            if unlabelled := len(everything) - len(labelled):
                self.left_out["documents without labels"] += unlabelled
            self._files[split] = _with_link_types(labelled, path)
            self._check_link_types_agree()
        return self._files.get(split, [])

    def _check_link_types_agree(self) -> None:
        types = {s: {link.type for d in read for link in d.links or ()} for s, read in self._files.items()}
        untyped = [split for split, found in types.items() if found == {UNTYPED_LINK}]
        typed = [split for split, found in types.items() if found and UNTYPED_LINK not in found]
        if untyped and typed:
            raise InputError(
                f"the links of {self.paths[typed[0]]} have types, and those of {self.paths[untyped[0]]} have "
                "none.\nGive types to both, or to neither."
            )


def _with_link_types(documents: list[Document], path: str) -> list[Document]:
    """Links that have no types at all are one class."""
    for document in documents:
        if any(link.type == NO_LINK for link in document.links or ()):
            raise InputError(
                f"{path}, document {document.id}: a link has the type {NO_LINK!r}, which means no link.\n"
                "Remove the link, or rename its type."
            )
    if any(link.type for document in documents for link in document.links or ()):
        return documents
    return [
        replace(d, links=d.links and tuple(replace(link, type=UNTYPED_LINK) for link in d.links))
        for d in documents
    ]


def _structure(documents: list[Document]) -> Structure:
    linked = [document for document in documents if document.links is not None and len(document.units) > 1]
    for structure in ("tree", "forest") if any(document.links for document in linked) else ():
        rules = Scheme("", structure=structure)
        if sum(not problems(document, rules) for document in linked) >= RULE_SHARE * len(linked):
            return structure
    return "graph"
