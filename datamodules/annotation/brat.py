"""A batch as a brat collection. The attribute Checked confirms a unit."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from datamodules.annotation import regions
from datamodules.annotation.items import Earlier, FindPassage, Passage, Reply
from datamodules.document import Document
from datamodules.formats import brat, brat_writer
from datamodules.formats.annotations import UNLABELLED, to_tool_label
from datamodules.formats.decoding import BOM, decode, tidy
from datamodules.formats.records import located
from datamodules.formats.sources import Source
from datamodules.scheme import Scheme

CHECKED = regions.CHECKED.title()
_ATTRIBUTE = re.compile(rf"^([ \t]*[AM]\S*[ \t]+)({brat.MAIN}|{CHECKED})(?=[ \t])", re.I | re.M)
_VISUAL = f"""[labels]
[drawing]
SPAN_DEFAULT\tfgColor:black, bgColor:#ffd75e, borderColor:darken
{regions.CONTEXT}\tbgColor:#e8e8e8
{CHECKED}\tglyph:✓
{brat.MAIN}\tglyph:★
"""


def write(passages: Sequence[Passage], scheme: Scheme, earlier: Earlier, out: Path) -> None:
    files = {"annotation.conf": _configuration(scheme), "visual.conf": _VISUAL}
    for passage in passages:
        written = dict(brat_writer.files([regions.drawn(passage)]))
        notes = [
            f"#{unit + 1}\tAnnotatorNotes T{unit - passage.units.start + 1}\tSettled earlier: {answer}\n"
            for unit, answer in regions.settled_context(passage, earlier).items()
        ]
        files[f"{passage.name}.txt"] = written[f"{passage.name}.txt"]
        files[f"{passage.name}.ann"] = written[f"{passage.name}.ann"] + "".join(notes)
    out.mkdir()
    for name, text in files.items():
        (out / name).write_bytes(text.encode())


def read(source: Source, find: FindPassage) -> Iterator[Reply]:
    with located(source.label):
        passage = find(PurePosixPath(source.stem).name)
        standoff = tidy(decode(source.read_bytes(), source.label))
        # The project's own text, so that quotes from an edited .txt file do not pass.
        text = (BOM + regions.drawn(passage).text).encode()

        def marked(attribute: str) -> Document:
            """The reader knows one attribute, Main, so each is read under that name in turn."""
            renamed = _ATTRIBUTE.sub(
                lambda match: match[1] + (brat.MAIN if match[2].title() == attribute else "Other"), standoff
            )
            return brat.parse(passage.name, text, (BOM + renamed).encode(), source.label)

        checked = {index for index, unit in enumerate(marked(CHECKED).units) if unit.main}
        yield from regions.replies(passage, marked(brat.MAIN), checked, source.label)


def _configuration(scheme: Scheme) -> str:
    def names(labels: Sequence[str]) -> list[str]:
        return [to_tool_label(label, unsafe=r"[^a-z0-9_-]|^-") for label in labels]

    attributes = [CHECKED, brat.MAIN] if scheme.main_unit else [CHECKED]
    entities = names([*scheme.unit_types, regions.ASKED, regions.CONTEXT])
    # A start model may suggest a link of a type that this scheme lacks.
    return brat_writer.configuration(entities, [*names(scheme.link_types), UNLABELLED], attributes)
