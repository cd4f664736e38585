"""The 18 discourse markers that Hua & Wang take from the Penn Discourse Treebank's manual."""

import re

MARKERS = (
    "because",
    "therefore",
    "however",
    "although",
    "though",
    "nevertheless",
    "nonetheless",
    "thus",
    "hence",
    "consequently",
    "for this reason",
    "due to",
    "in particular",
    "particularly",
    "specifically",
    "in fact",
    "actually",
    "but",
)

# A group per marker, so that a match names its marker whatever its case and spacing.
_GROUPS = "|".join("(" + r"\s+".join(marker.split()) + ")" for marker in MARKERS)
_PATTERN = re.compile(rf"\b(?:{_GROUPS})\b", re.IGNORECASE)


def markers_in(text: str) -> set[str]:
    """The markers that occur as whole words, in any letter case."""
    return {MARKERS[match.lastindex - 1] for match in _PATTERN.finditer(text) if match.lastindex}
