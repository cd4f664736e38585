"""AbstRCT: abstracts of randomised controlled trials."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import ClassVar

from datamodules.corpora.brat_corpus import LINK_TYPES, UNIT_TYPES, BratCorpus
from datamodules.corpora.download import Publication
from datamodules.corpora.gaps import gaps, with_non_arguments
from datamodules.document import Document
from datamodules.scheme import Scheme

FOLDERS = {"train": "neoplasm_train", "val": "neoplasm_dev", "test": "(?:neoplasm|glaucoma|mixed)_test"}


class Abstrct(BratCorpus):
    name = "abstrct"
    scheme = Scheme("abstrct", UNIT_TYPES, LINK_TYPES)
    credit = "AbstRCT, labelled by Mayer, Cabrio and Villata (2020)"
    licence = "reported as CC BY-NC-SA 4.0"
    publication = Publication(
        "AbstRCT",
        "abstrct",
        "https://gitlab.com/tomaye/abstrct/-/archive/master/abstrct-master.zip",
        direct=True,
    )
    sizes: ClassVar[Mapping[str, int]] = {"train": 350, "val": 50, "test": 300}

    def __init__(self, partial_attacks: bool = False, annotated_only: bool = False) -> None:
        super().__init__()
        self.partial_attacks = partial_attacks
        self.annotated_only = annotated_only

    def _read(self, split: str, left_out: Counter[str]) -> list[Document]:
        files = self._files(rf"{FOLDERS[split]}/\d+\.(?:txt|ann)")
        documents = []
        for stem in sorted({name.rpartition(".")[0] for name in files}):
            # The mixed test set repeats abstracts of the other two, so an id names its folder.
            document = self._annotated(stem.replace("/", "-"), stem, files, left_out)
            document = self._settle_partial_attacks(document, left_out)
            if not self.annotated_only:
                document = with_non_arguments(document, _long_gaps(document))
            if split == "test":
                document = replace(document, meta={"subset": stem.partition("_")[0]})
            documents.append(document)
        return documents

    def _settle_partial_attacks(self, document: Document, left_out: Counter[str]) -> Document:
        links = []
        for link in document.links or ():
            if link.type != "partial-attack":
                links.append(link)
            elif self.partial_attacks:
                links.append(replace(link, type="attack"))
            else:
                left_out["partial attacks"] += 1
        return replace(document, links=tuple(links))


def _long_gaps(document: Document) -> Iterator[tuple[int, int]]:
    """Hua & Wang's choice: gaps of more than two characters, and any visible text at the end."""
    for start, end in gaps(document):
        gap = document.text[start:end]
        is_last = end == len(document.text)
        if (is_last and gap.strip()) or (not is_last and len(gap) > 2):
            yield start, end
