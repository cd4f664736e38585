"""Sentence splitting with exact offsets: layout first, then syntok, then mends for scientific prose."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from datamodules.document import Document, Unit

_LINE = re.compile(r"[^\n\r\f\x85\u2028\u2029]+")
_ONE_BREAK = ("\n", "\r\n", "\r", "\f", "\x85", "\u2028")
_BULLET = re.compile(r"[•◦▪‣●■]|[-*+–—]\s")
_NUMBER = re.compile(r"(?:\(?(?:\d{1,3}(?:\.\d{1,2})*|[a-zA-Z]|[ivx]{2,4})[.)]|\[\d{1,3}\])(?=\s|$)")
_OPEN_END = re.compile(
    r"(?:[,(=<>±/-]|\b(?:an?|the|of|in|on|to|by|for|with|from|and|or|as|at|that|than|is|are|was|were))$"
)
# A place where a sentence may end: a stop, any closing marks, white space.
_STOP = re.compile(r"[.!?…][\"'”’)\]]{0,3}\s+(?=\S)|[。！？][”’」』）]{0,3}\s*(?=[^\s。！？”’」』）])")
_NEVER_LAST = re.compile(
    r"(?<![\w.])(?:[Vv]s|v|[Cc]f|[Ee]\.g|[Ii]\.e|viz|w\.r\.t|[Aa]pprox|incl|Mrs?|Dr|Prof)\.$"
)
_BEFORE_NUMBER = re.compile(
    r"\b(?:figs?|eqn?s?|tabs?|secs?|sect|refs?|nos?|vols?|pp?|arts?|paras?|ch|thm|alg|app|suppl|ca)\.$", re.I
)
_LABEL = re.compile(r"[(\[]?(?:[A-Z]?\.?\d|[IVX]+\b|[B-H]\b)")
_LETTER_NAME = re.compile(
    r"(?:\b(?:kappa|vitamin|hepatitis|group|arm|type|class|grade|phase|stage|protein|factor|appendix|"
    r"model|table|figure|section|cyclin|cytochrome|kinase|influenza)[ -]|\d ?°? ?)[A-Z]\.$",
    re.I,
)
_LETTER = re.compile(r"(?<![\w.])[A-Z]\.$")
_NUMBER_END = re.compile(r"[\d%][)\]]?\.$")
_OPENER = re.compile(
    r"(?:The|This|These|That|Those|There|It|Its|We|Our|They|In|On|For|An?|However|Thus|Here|To|As|If)[ ,]"
)
_CONTEXT = 24  # characters that the mends look at on each side of a stop
_PIECE = 5_000  # syntok slows down on long input


def with_sentences(document: Document) -> Document:
    """The document itself if it has units, and otherwise a copy with a unit per sentence."""
    if document.units:
        return document
    return replace(document, units=tuple(Unit(*span) for span in sentence_spans(document.text)), links=None)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Spans in reading order. They hold all the visible text, and no white space at either end."""
    spans = []
    for offset, end in _blocks(text):
        block = text[offset:end]
        for start, stop in pairwise([0, *_breaks(block), len(block)]):
            spans.append((offset + start, offset + start + len(block[start:stop].rstrip())))
    return spans


def _blocks(text: str) -> Iterator[tuple[int, int]]:
    """Stretches that no sentence leaves: paragraphs, headings and list items."""
    for lines in _paragraphs(text):
        width = max(end - start for start, end in lines)
        first = lines[0][0]
        for (start, end), (next_start, next_end) in pairwise(lines):
            in_list = bool(_BULLET.match(text, first) or _NUMBER.match(text, first))
            if _ends_block(text[start:end], text[next_start:next_end], width, in_list):
                yield first, end
                first = next_start
        yield first, lines[-1][1]


def _paragraphs(text: str) -> Iterator[list[tuple[int, int]]]:
    lines: list[tuple[int, int]] = []
    previous_end = 0
    for match in _LINE.finditer(text):
        line = match.group()
        if lines and (line.isspace() or text[previous_end : match.start()] not in _ONE_BREAK):
            yield lines
            lines = []
        if not line.isspace():
            lines.append((match.end() - len(line.lstrip()), match.start() + len(line.rstrip())))
        previous_end = match.end()
    if lines:
        yield lines


def _ends_block(line: str, following: str, width: int, in_list: bool) -> bool:
    """Whether a line break was meant, as against left by wrapping."""
    tail = line[-_CONTEXT:]
    unfinished = bool(_OPEN_END.search(tail) or _NEVER_LAST.search(tail))
    if _BULLET.match(following):
        return in_list or not (unfinished or (line[-1].isdigit() and following[2:3].isdigit()))
    # A wrapped line is nearly as wide as the widest, once the next word is added.
    short = len(line) + len(following.split(maxsplit=1)[0]) < 0.7 * width
    if _NUMBER.match(following):
        return in_list or (not unfinished and (short or line[-1] in ".:;!?"))
    return following[0].isupper() and not unfinished and (short or len(line) > 200) and line[-1] != "."


def _breaks(block: str) -> Iterator[int]:
    """Where the second and later sentences of a block start."""
    stops = list(_STOP.finditer(block))
    proposed = _syntok_starts(block) if stops else set()
    number = _NUMBER.match(block)
    for stop in stops:
        end = stop.start() + len(stop.group().rstrip())
        if number and end == number.end():
            continue
        before, after = block[max(0, end - _CONTEXT) : end], block[stop.end() : stop.end() + _CONTEXT]
        verdict = _mend(" ".join(before.split()), re.sub(r"\s+", " ", after))
        if verdict or (verdict is None and stop.end() in proposed):
            yield stop.end()


def _mend(before: str, after: str) -> bool | None:
    """Whether a sentence ends between the two, or None to leave it to syntok."""
    if before.rstrip("”’」』）")[-1:] in ("。", "！", "？"):
        return True
    if _NEVER_LAST.search(before) or (_BEFORE_NUMBER.search(before) and _LABEL.match(after)):
        return False
    if before.endswith(" al."):
        return bool(_OPENER.match(after))
    if after[0].isupper() and (_LETTER_NAME.search(before) or _NUMBER_END.search(before)):
        return True
    if _LETTER.search(before) and _OPENER.match(after):
        return True
    return None


def _syntok_starts(block: str) -> set[int]:
    from syntok.segmenter import segment
    from syntok.tokenizer import Tokenizer

    tokenizer = Tokenizer(replace_not_contraction=False)
    starts = set()
    for core in range(0, len(block), _PIECE):
        # Each piece is read with a margin, so that the cuts change nothing.
        offset = max(0, core - _PIECE // 10)
        piece = re.sub(r"\s", " ", block[offset : core + _PIECE + _PIECE // 10])
        for sentence in segment(tokenizer.tokenize(piece)):
            start = offset + sentence[0].offset
            if core <= start < core + _PIECE:
                starts.add(start)
    return starts
