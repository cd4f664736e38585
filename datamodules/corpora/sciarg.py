"""SciARG: abstracts whose sentences form an argument tree."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import chain
from typing import ClassVar

from datamodules.corpora.download import Publication
from datamodules.corpora.published import PublishedCorpus
from datamodules.document import Document, Link, Unit
from datamodules.scheme import Scheme

COARSE_TYPES = {
    "proposal": "proposal",
    "proposal_implementation": "proposal",
    "observation": "outcomes",
    "result": "outcomes",
    "result_means": "outcomes",
    "conclusion": "outcomes",
    "means": "methods",
    "motivation_problem": "motivation",
    "motivation_hypothesis": "motivation",
    "motivation_background": "motivation",
    "information_additional": "other",
}

SCIARG = Scheme(
    "sciarg",
    unit_types=tuple(COARSE_TYPES),
    link_types=("support", "elaboration", "by-means", "info-required", "sequence", "info-optional"),
    structure="tree",
    main_unit=True,
    coarse_types=COARSE_TYPES,
)

COMMIT = "a69b89b0c60be19f42a565422a489a549dcb700e"


class Sciarg(PublishedCorpus):
    domain: str
    scheme = SCIARG
    credit = "SciARG, labelled by Accuosto, Neves and Saggion (2021)"
    licence = "GPL-3.0"
    publication = Publication(
        "SciARG",
        "sciarg",
        f"https://raw.githubusercontent.com/LaSTUS-TALN-UPF/SciARG/{COMMIT}/data.zip",
        direct=True,
        sha256="c6058686c39119fa6d92faa037489d1f0ab11b99784cef5ecb7db8d5ee548d81",
    )

    def annotations(self) -> list[Document]:
        """The test abstracts, once per annotator, who is named in `meta["annotator"]`."""
        file = self._file(f"{self.domain}/single/test-all-annotators.tsv")
        with self._reading(file.label):
            return [_document(rows, annotator=rows[0]["annotator"]) for rows in _abstracts(file.text())]

    def _read(self, split: str, left_out: Counter[str]) -> list[Document]:
        file = self._file(f"{self.domain}/single/{'test-consensus' if split == 'test' else 'training'}.tsv")
        with self._reading(file.label):
            abstracts = _abstracts(file.text())
            if split != "test":
                # The release has no validation split. Changing this choice would change every score.
                abstracts = [rows for at, rows in enumerate(abstracts) if (at % 10 == 9) == (split == "val")]
            left_out["second unit types"] += sum(row["second_type"] != "none" for row in chain(*abstracts))
            return [_document(rows) for rows in abstracts]


class SciargCl(Sciarg):
    name = "sciarg_cl"
    domain = "cl"
    sizes: ClassVar[Mapping[str, int]] = {"train": 176, "val": 19, "test": 30}


class SciargBio(Sciarg):
    name = "sciarg_bio"
    domain = "bio"
    sizes: ClassVar[Mapping[str, int]] = {"train": 225, "val": 25, "test": 35}


def _abstracts(table: str) -> list[list[dict[str, str]]]:
    """The rows, a sentence each, grouped by abstract and annotator."""
    # The files have no quoting: a quotation mark is text.
    rows = csv.DictReader(io.StringIO(table, newline=""), delimiter="\t", quoting=csv.QUOTE_NONE)
    abstracts = defaultdict(list)
    for row in rows:
        if row["text"] is None:
            raise ValueError(f"line {rows.line_num} is cut short")
        abstracts[row["doc_id"], row["annotator"]].append(row)
    return list(abstracts.values())


def _document(rows: list[dict[str, str]], **meta: str) -> Document:
    # Two abstracts give one position to two sentences, so a position is no row number.
    index_of = {row["adu_pos"]: index for index, row in enumerate(rows)}
    units, links, start = [], [], 0
    for index, row in enumerate(rows):
        units.append(Unit(start, start + len(row["text"]), row["aty"], main=row["main_unit"] == "main"))
        start = units[-1].end + 1
        if row["parent_pos"] != "0":
            links.append(Link(index_of[row["parent_pos"]], index, row["afu"]))
    return Document(
        rows[0]["doc_id"], " ".join(row["text"] for row in rows), tuple(units), tuple(links), meta
    )
