"""Finds out how another tool counted offsets, from the text that it quotes beside each span."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from datamodules.formats.decoding import BOM, tidy
from datamodules.formats.records import PlacedError, excerpt

Span = tuple[int, int]


class Quote(NamedTuple):
    place: str
    name: str
    fragments: Sequence[Span]
    text: str | None


def resolve(text: str, quotes: Sequence[Quote]) -> list[Span]:
    """Each quote's span in `text`, from its first fragment to its last.

    A tool may have counted code points or UTF-16 units, a line end as one or two, and a byte-order
    mark or none. The first way of counting that fits every quote is taken.
    """
    best: tuple[list[Span], list[Span]] | None = None
    for same in (_same, _looks_same):
        for convert in _countings(text):
            spans: list[Span] = []
            for quote in quotes:
                fragments = [(convert(start), convert(end)) for start, end in quote.fragments]
                if not _fits(text, fragments, quote.text, same):
                    if best is None or len(spans) > len(best[0]):
                        best = spans, fragments
                    break
                spans.append((min(start for start, _ in fragments), max(end for _, end in fragments)))
            else:
                return spans
    assert best is not None
    raise _mismatch(text, quotes[len(best[0])], best[1])


def tidied(text: str, spans: Sequence[Span]) -> tuple[str, list[Span]]:
    """The text as `tidy` gives it, and the spans moved to match."""
    dropped = [match.start() for match in re.finditer(f"\\A{BOM}|\r(?=\n)", text)]
    moved = [(start - bisect_left(dropped, start), end - bisect_left(dropped, end)) for start, end in spans]
    return tidy(text), moved


def _countings(text: str) -> Iterator[Callable[[int], int]]:
    astral = "[\U00010000-\U0010ffff]"
    characters = [{}, {astral: 2}] if re.search(astral, text) else [{}]
    line_ends = [{}, {"\r\n": 1}] if "\r\n" in text else [{}, {"\n": 2}]
    marks = (0, 1) if text.startswith(BOM) else (0, -1)
    for shift, line_end, character in product(marks, line_ends, characters):
        yield _counting(text, line_end | character, shift)


def _counting(text: str, widths: dict[str, int], shift: int) -> Callable[[int], int]:
    """From the tool's offsets to ours, if it counted each match of a pattern in `widths` as that long."""
    matches = [(match, width) for pattern, width in widths.items() for match in re.finditer(pattern, text)]
    their_ends, drifts = [], [shift]
    for match, width in sorted(matches, key=lambda pair: pair[0].start()):
        drifts.append(drifts[-1] + len(match.group()) - width)
        their_ends.append(match.end() - drifts[-1])
    return lambda offset: offset + drifts[bisect_left(their_ends, offset + 1)]


def _same(found: str, quoted: str) -> bool:
    return found == quoted


def _looks_same(found: str, quoted: str) -> bool:
    return _words(found) == _words(quoted)


def _words(text: str) -> list[str]:
    # Label Studio quotes a line break as a backslash and an n.
    return unicodedata.normalize("NFC", text).replace(BOM, "").replace("\\n", " ").split()


def _fits(text: str, fragments: Sequence[Span], quoted: str | None, same: Callable[[str, str], bool]) -> bool:
    if not all(0 <= start <= end <= len(text) for start, end in fragments):
        return False
    return quoted is None or same(" ".join(text[start:end] for start, end in fragments), quoted)


def _mismatch(text: str, quote: Quote, fragments: Sequence[Span]) -> PlacedError:
    where = f"{quote.name} spans {quote.fragments[0][0]} to {quote.fragments[-1][1]}"
    if _fits(text, fragments, None, _same):
        found = " ".join(text[start:end] for start, end in fragments)
        problem = f"{where}, which is {excerpt(found)}, but quotes {excerpt(quote.text)}"
    else:
        problem = f"{where}, but the text runs from 0 to {len(text)}"
    return PlacedError(
        quote.place, f"{problem}.\nCorrect the offsets, or restore the text that was annotated."
    )
