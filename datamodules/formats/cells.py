"""Text in a spreadsheet's cell: how it is shown, and the ways in which people type values."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from datamodules.errors import InputError
from datamodules.formats.decoding import tidy
from datamodules.formats.records import excerpt

SEPARATOR = "|"  # between the values of a unit with several links
BLANKS = {"", "-", "–", "—", "none", "null", "n/a", "na", "nan", "#n/a"}
_YES = {"1", "true", "yes", "y", "x", "main", "✓", "wahr", "vrai", "verdadero"}
_NO = BLANKS | {"0", "false", "no", "n", "secondary", "falsch", "faux", "falso"}
_FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\ufeff]")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


def shown(text: str) -> str:
    """What of `text` comes through a spreadsheet unchanged."""
    return _INVISIBLE.sub(" ", tidy(text)).strip()


def annotator(meta: Mapping[str, Any]) -> str:
    return "" if meta.get("annotator") is None else shown(str(meta["annotator"]))


def guard(text: str) -> str:
    """An apostrophe in front keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def number(cell: str) -> float | None:
    cell = unicodedata.normalize("NFKC", cell)
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def unit_name(cell: str) -> str:
    """The same for `2`, `02` and the `2.0` that pandas writes in a column with blanks."""
    cell = unicodedata.normalize("NFKC", cell)
    match = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", cell)
    return match.group(1) if match else cell.casefold()


def flag(cell: str, column: str) -> bool:
    word = unit_name(cell)
    if word not in _YES | _NO:
        raise InputError(f"{column} is {excerpt(cell)}.\nWrite yes, or leave it empty.")
    return word in _YES


def probability(cell: str, column: str) -> float | None:
    if cell.casefold() in BLANKS:
        return None
    value = number(cell.removesuffix("%").strip())
    if value is not None and cell.endswith("%"):
        value = round(value / 100, 12)
    if value is None or not 0 <= value <= 1:
        raise InputError(f"{column} is {excerpt(cell)}.\nMake it a number from 0 to 1.")
    return value
