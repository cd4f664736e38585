"""AMPERE++: peer reviews of ICLR 2018 papers."""

import json
from collections import Counter
from itertools import product

from datamodules.corpora.download import Publication
from datamodules.corpora.published import PublishedCorpus
from datamodules.document import Document
from datamodules.formats.jsonl import from_dict
from datamodules.scheme import Scheme


class Ampere(PublishedCorpus):
    name = "ampere"
    # The published files have no unit types; `forbidden` applies to documents that bring their own.
    scheme = Scheme(
        "ampere",
        link_types=("support", "attack"),
        structure="forest",
        forbidden=tuple(product(("fact", "reference", "quote"), ("evaluation", "request"))),
    )
    credit = "AMPERE++, labelled by Hua and Wang (2022)"
    licence = "see zenodo.org/record/6362430"
    publication = Publication("AMPERE++", "ampere", "https://zenodo.org/record/6362430")

    def _read(self, split: str, left_out: Counter[str]) -> list[Document]:
        file = self._file(f"ampere_{split}.jsonl")
        documents = []
        for number, line in enumerate(file.content.splitlines(), 1):
            if line.strip():
                with self._reading(f"{file.label}, line {number}"):
                    values = json.loads(line)
                    document = from_dict(values, f"{split}-{number}")
                    left_out["repeated links"] += len(values["relations"]) - len(document.links or ())
                documents.append(document)
        return documents
