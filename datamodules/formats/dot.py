"""Graphviz DOT, for writing only: one graph, with a cluster per document."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import TextIO

from datamodules.document import Document, Link
from datamodules.formats.viewer import PALETTE

LINE_WIDTH = 40
MAX_CHARACTERS = 1000  # of one label; Graphviz refuses very long strings

HEADER = """digraph arguments {
  graph [rankdir=BT, labelloc=b, fontname=Helvetica, style=rounded, color="#C8C8C8"];
  node [shape=box, style="rounded,filled", fontname=Helvetica, fontsize=11, margin=0.12, ordering=in];
  edge [fontname=Helvetica, fontsize=10];
"""
LINK_STYLES: dict[str | None, str] = {
    "support": 'color="#009E73", penwidth=1.6',
    "attack": 'color="#D55E00", penwidth=1.6, arrowhead=tee',
}
OTHER_LINK_STYLE = 'color="#666666", style=dashed'
UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def write(documents: Iterable[Document], stream: TextIO) -> None:
    # One graph, because most of Graphviz's output formats keep only one graph of a file.
    stream.write(HEADER)
    colours: dict[str, str] = {}
    for number, document in enumerate(documents):
        stream.writelines(f"  {line}\n" for line in _cluster(document, f"d{number}", colours))
    stream.write("}\n")


def _cluster(document: Document, name: str, colours: dict[str, str]) -> Iterator[str]:
    annotator = document.meta.get("annotator")
    yield f"subgraph cluster_{name} {{"
    yield f"  label={_label(document.id if annotator is None else f'{document.id} ({annotator})')};"
    if not document.units:
        yield f"  {name} [label={_label(document.text)}, shape=plaintext, style=solid];"
    for index, unit in enumerate(document.units):
        colour = "#999999"
        if unit.type is not None:
            colour = colours.setdefault(unit.type, PALETTE[len(colours) % len(PALETTE)])
        title = " ".join(filter(None, (f"[{index}]", unit.type, "(main)" if unit.main else None)))
        style = f'color="{colour}", fillcolor="{colour}30"' + (", penwidth=3" if unit.main else "")
        yield f"  {name}_{index} [label={_label(title, document.unit_text(index))}, {style}];"
    for link in document.links or ():
        style = LINK_STYLES.get(link.type, OTHER_LINK_STYLE)
        yield f"  {name}_{link.tail} -> {name}_{link.head} [label={_label(_caption(link))}, {style}];"
    yield "}"


def _caption(link: Link) -> str:
    return " ".join(filter(None, (link.type, None if link.prob is None else f"{link.prob:.2f}")))


def _label(*paragraphs: str) -> str:
    """A quoted string that Graphviz shows as written, in left-aligned lines."""
    lines = []
    for paragraph in paragraphs:
        text = " ".join(UNPRINTABLE.sub(" ", paragraph).split())
        if len(text) > MAX_CHARACTERS:
            text = text[:MAX_CHARACTERS] + "…"
        lines += textwrap.wrap(text, LINE_WIDTH, break_on_hyphens=False)
    # Graphviz reads backslash codes such as \N, and HTML entities, even inside quotation marks.
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "".join(f"{line.translate(escapes)}\\l" for line in lines) + '"'
