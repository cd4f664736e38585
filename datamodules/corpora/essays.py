"""Argument Annotated Essays, version 2."""

import csv
from collections import Counter

from datamodules.corpora.brat_corpus import LINK_TYPES, UNIT_TYPES, BratCorpus
from datamodules.corpora.download import Publication
from datamodules.corpora.gaps import gaps, with_non_arguments
from datamodules.document import Document
from datamodules.scheme import Scheme

VALIDATION_SIZE = 40


class Essays(BratCorpus):
    name = "essays"
    scheme = Scheme("essays", UNIT_TYPES, LINK_TYPES, structure="forest", within_paragraph=True)
    credit = "Argument Annotated Essays, version 2, labelled by Stab and Gurevych (2017)"
    licence = "the publisher's own, which forbids passing the corpus on"
    publication = Publication(
        "Argument Annotated Essays 2.0",
        "essays",
        "https://tudatalib.ulb.tu-darmstadt.de/handle/tudatalib/2422",
    )

    def _read(self, split: str, left_out: Counter[str]) -> list[Document]:
        ids = self._ids(split)
        files = self._files(r"essay\d+\.(?:txt|ann)")
        annotated = (self._annotated(doc_id, doc_id, files, left_out) for doc_id in ids)
        return [with_non_arguments(document, gaps(document)) for document in annotated]

    def _ids(self, split: str) -> list[str]:
        file = self._file("train-test-split.csv")
        parts: dict[str, list[str]] = {"TRAIN": [], "TEST": []}
        with self._reading(file.label):
            # The file's line ends are bare CRs, which splitlines knows.
            _header, *rows = filter(None, csv.reader(file.text().splitlines(), delimiter=";"))
            for row in rows:
                if len(row) != 2 or row[1] not in parts:
                    raise ValueError(f"the row {';'.join(row)!r} is not an id followed by TRAIN or TEST")
                parts[row[1]].append(row[0])
        train = parts["TRAIN"]
        return {"train": train[:-VALIDATION_SIZE], "val": train[-VALIDATION_SIZE:], "test": parts["TEST"]}[
            split
        ]
