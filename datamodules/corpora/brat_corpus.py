"""What AbstRCT and Essays share: claims and premises in brat files."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from datamodules.corpora.gaps import NON_ARGUMENT
from datamodules.corpora.published import File, PublishedCorpus
from datamodules.document import Document
from datamodules.formats import brat

UNIT_TYPES = ("major_claim", "claim", "premise", NON_ARGUMENT)
LINK_TYPES = ("support", "attack")

_OUR_NAMES: dict[str | None, str] = {"majorclaim": "major_claim", "supports": "support", "attacks": "attack"}


class BratCorpus(PublishedCorpus):
    def _annotated(
        self, doc_id: str, stem: str, files: Mapping[str, File], left_out: Counter[str]
    ) -> Document:
        """The document in `stem`.txt and `stem`.ann, with the annotated units only."""
        text, labels = self._file(f"{stem}.txt", files), self._file(f"{stem}.ann", files)
        with self._reading():
            document = brat.parse(doc_id, text.content, labels.content, labels.label, left_out=left_out)
        left_out["stances"] += sum(line.startswith(b"A") for line in labels.content.splitlines())
        return replace(
            document,
            units=tuple(replace(unit, type=_OUR_NAMES.get(unit.type, unit.type)) for unit in document.units),
            links=tuple(
                replace(link, type=_OUR_NAMES.get(link.type, link.type)) for link in document.links or ()
            ),
        )
