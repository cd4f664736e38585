"""Lemmas and parts of speech, from the Hanover Tagger's English model (CLAWS5 tags)."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from lightning_modules.baselines.extra import require

# Clitics stand apart, as in the tagger's training text: "do n't", "court 's".
TOKEN = re.compile(r"\w+?(?=n't\b)|n't\b|'(?:s|re|ve|ll|d|m)\b|\w+|[^\w\s]")
NOUN_TAGS = ("NN", "NP")
LONGEST_WORD = 40  # the tagger's time is quadratic in a word's length
LONGEST_RUN = 500  # tokens tagged at once


@dataclass(frozen=True, slots=True)
class Tagged:
    tokens: int
    lemmas: frozenset[str]
    tags: frozenset[str]
    nouns: frozenset[str]


@lru_cache(maxsize=2**15)
def tag(text: str) -> Tagged:
    tokens = [token[:LONGEST_WORD] for token in TOKEN.findall(text.replace("’", "'"))]
    words = [
        (lemma.lower(), part)
        for start in range(0, len(tokens), LONGEST_RUN)
        for _, lemma, part in _tagger().tag_sent(tokens[start : start + LONGEST_RUN])
    ]
    return Tagged(
        tokens=len(tokens),
        lemmas=frozenset(lemma for lemma, _ in words),
        tags=frozenset(part for _, part in words),
        nouns=frozenset(lemma for lemma, part in words if part.startswith(NOUN_TAGS)),
    )


@cache
def _tagger() -> Any:
    module = require("HanTa.HanoverTagger")
    # A bare name would be looked up in the working folder first.
    return module.HanoverTagger(str(files("HanTa") / "morphmodel_en.pgz"))
