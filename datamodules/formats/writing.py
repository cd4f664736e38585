"""The output formats, and writing to a file, a folder or standard output."""

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TextIO

from datamodules.atomic import replacing
from datamodules.document import Document
from datamodules.errors import InputError, unknown_name
from datamodules.formats.folders import write_folder


@dataclass(frozen=True)
class Format:
    """`module` has `write(documents, stream)` if there is a `suffix`, and `files(documents)` if `folder`."""

    module: str
    suffix: str | None
    folder: bool = False
    takes_gold: bool = False
    encoding: str = "utf-8"
    whole_only: bool = False  # read back, it would call every unjudged pair unlinked


FORMATS = {
    "jsonl": Format("jsonl", ".jsonl"),
    "brat": Format("brat_writer", None, folder=True),
    "csv": Format("table_writer", ".csv", encoding="utf-8-sig", whole_only=True),  # Excel needs the mark
    "html": Format("html", ".html", takes_gold=True),
    "dot": Format("dot", ".dot"),
    "aif": Format("aif", ".json", folder=True, whole_only=True),
    "label_studio": Format("label_studio_writer", ".json"),
}


def write_documents(
    documents: Iterable[Document],
    to: str = "jsonl",
    out: str | Path | None = None,
    *,
    gold: Iterable[Document] | None = None,
) -> int:
    """Streams to `out`, or to standard output, and returns the count. A failure leaves `out` as it was."""
    if to not in FORMATS:
        raise unknown_name("format", to, FORMATS)
    chosen = FORMATS[to]
    if gold is not None and not chosen.takes_gold:
        raise InputError(f"{to} cannot show true labels beside predictions.\nUse --to html, or drop --gold.")
    module = import_module(f"datamodules.formats.{chosen.module}")
    path = None if out is None or str(out) == "-" else Path(out)
    count = 0

    def counted() -> Iterator[Document]:
        nonlocal count
        for document in documents:
            if document.judged and chosen.whole_only:
                raise InputError(
                    f"document {document.id} is labelled only in part, and {to} cannot say which part.\n"
                    "Use jsonl, brat or label_studio."
                )
            count += 1
            yield document

    if path and chosen.folder and (not chosen.suffix or path.is_dir() or not (path.suffix or path.exists())):
        write_folder(module.files(counted()), path)
    elif not chosen.suffix:
        raise InputError(f"{to} is a folder of files.\nName the folder with --out.")
    elif path and path.is_dir():
        raise InputError(f"{path} is a folder.\nName a file, such as {path / ('documents' + chosen.suffix)}.")
    else:
        with _open_output(path, chosen.encoding) as stream:
            module.write(counted(), stream, **({} if gold is None else {"gold": gold}))
    return count


@contextmanager
def _open_output(path: Path | None, encoding: str) -> Iterator[TextIO]:
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")  # whatever the locale is
        yield sys.stdout
        sys.stdout.flush()
    else:
        with (
            replacing(path, durable=True) as staged,
            staged.open("w", encoding=encoding, newline="") as stream,
        ):
            yield stream
