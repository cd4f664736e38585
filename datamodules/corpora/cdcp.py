"""CDCP: public comments on a rule about debt collection."""

import json
from collections import Counter
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any, ClassVar

from datamodules.corpora.download import Publication
from datamodules.corpora.published import PublishedCorpus
from datamodules.document import Document, Link, Unit
from datamodules.scheme import Scheme

# The training documents that Hua & Wang held out.
VALIDATION_IDS = Path(__file__).with_name("cdcp_validation_ids.txt")


class Cdcp(PublishedCorpus):
    name = "cdcp"
    scheme = Scheme("cdcp", ("fact", "policy", "reference", "testimony", "value"), ("support",))
    credit = "Cornell eRulemaking Corpus (CDCP), labelled by Park and Cardie (2018)"
    licence = "ODbL"
    publication = Publication(
        "CDCP", "cdcp", "https://facultystaff.richmond.edu/~jpark/data/cdcp_acl17.zip", direct=True
    )
    sizes: ClassVar[Mapping[str, int]] = {"train": 501, "val": 80, "test": 150}

    def _read(self, split: str, left_out: Counter[str]) -> list[Document]:
        part = "test" if split == "test" else "train"
        files = self._files(rf"{part}/\d+\.(?:txt|ann\.json)")
        ids = sorted({PurePosixPath(name).name.partition(".")[0] for name in files})
        if split != "test":
            held_out = set(VALIDATION_IDS.read_text(encoding="utf-8").split())
            ids = [doc_id for doc_id in ids if (doc_id in held_out) == (split == "val")]
        documents = []
        for doc_id in ids:
            text_file = self._file(f"{part}/{doc_id}.txt", files)
            labels_file = self._file(f"{part}/{doc_id}.ann.json", files)
            with self._reading(text_file.label):
                text = text_file.text()
            with self._reading(labels_file.label):
                documents.append(_document(doc_id, text, json.loads(labels_file.text()), left_out))
        return documents


def _document(doc_id: str, text: str, labels: dict[str, Any], left_out: Counter[str]) -> Document:
    spans = zip(labels["prop_offsets"], labels["prop_labels"], strict=True)
    units = tuple(Unit(start, end, unit_type) for (start, end), unit_type in spans)
    pairs = [
        (head, tail)
        for (first, last), head in (labels["reasons"] or []) + (labels["evidences"] or [])
        for tail in range(first, last + 1)
    ]
    distinct = sorted(set(pairs))
    left_out["repeated links"] += len(pairs) - len(distinct)
    return Document(doc_id, text, units, tuple(Link(head, tail, "support") for head, tail in distinct))
