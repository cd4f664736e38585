"""The bundled sample: a demonstration that needs no download."""

import json
from pathlib import Path

from datamodules.corpora.base import SPLITS, Corpus
from datamodules.corpora.sciarg import SCIARG
from datamodules.document import Document
from datamodules.errors import unknown_name
from datamodules.formats.jsonl import from_dict

FOLDER = Path(__file__).with_name("sample_data")


class Sample(Corpus):
    name = "sample"
    scheme = SCIARG
    credit = "argweave's bundled sample: model-written and model-labelled abstracts of invented studies"

    def documents(self, split: str) -> list[Document]:
        if split not in SPLITS:
            raise unknown_name("split", split, SPLITS)
        with (FOLDER / f"{split}.jsonl").open(encoding="utf-8") as lines:
            return [from_dict(json.loads(line), f"{split}-{number}") for number, line in enumerate(lines, 1)]
