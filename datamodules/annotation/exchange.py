"""The files that go to people and come back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from datamodules.annotation import brat, label_studio, label_studio_writer, sheet
from datamodules.annotation.items import PASSAGE_NAME, Answer, FindPassage, Reply
from datamodules.annotation.project import Project
from datamodules.annotation.votes import count_votes
from datamodules.atomic import replacing
from datamodules.errors import InputError
from datamodules.formats.decoding import open_text
from datamodules.formats.records import PlacedError
from datamodules.formats.sources import Source, walk

WRITERS = {"csv": sheet.write, "label_studio": label_studio_writer.write, "brat": brat.write}
_COMPANIONS = (".conf", ".xml")


def check_new(out: Path) -> None:
    """An earlier export may hold answers that were never imported."""
    if out.exists():
        raise InputError(f"{out} exists, and may hold someone's work.\nChoose a new --out.")


def write_batch(project: Project, batch: int, to: str, out: Path, suggestions: bool = True) -> None:
    passages = project.passages(batch)
    if not suggestions:
        passages = [replace(passage, asked=dict.fromkeys(passage.asked, Answer())) for passage in passages]
    with replacing(out) as new:
        WRITERS[to](passages, project.scheme, count_votes(project).settled if suggestions else {}, new)
        check_new(out)


def read_replies(paths: Sequence[Path], find: FindPassage) -> list[Reply]:
    readers = [(source, reader) for path in paths for source in walk(path) if (reader := _reader(source))]
    if not readers:
        raise PlacedError(
            ", ".join(map(str, paths[:3])),
            "no batch was found.\nGive a CSV sheet, Label Studio's JSON export, or brat's .ann files.",
        )
    return [reply for source, reader in readers for reply in reader(source, find)]


def _reader(source: Source) -> Callable[[Source, FindPassage], Iterator[Reply]] | None:
    """Any other file is tried, and refused if need be: to pass over it might lose answers."""
    if source.suffix == ".ann":
        return brat.read
    is_passage = source.suffix == ".txt" and PASSAGE_NAME.fullmatch(Path(source.stem).name)
    if is_passage or source.suffix in _COMPANIONS:
        return None
    if source.suffix == ".json":
        return label_studio.read
    with open_text(source) as stream:
        is_json = stream.read(2**16).lstrip().startswith(("[", "{"))
    return label_studio.read if is_json and source.suffix not in (".csv", ".tsv") else sheet.read
