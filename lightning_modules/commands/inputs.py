"""The options with which commands take documents: files, or a corpus."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from datamodules.corpora.base import SPLITS, Corpus
from datamodules.document import Document
from datamodules.errors import InputError
from datamodules.formats import read_documents


def add_input_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="a file, folder or zip archive, or - for standard input; the format is detected",
    )
    parser.add_argument("--skip_bad", action="store_true", help="skip bad documents and list them")
    parser.add_argument("--text_column", metavar="NAME", help="the column or JSON key that holds the text")
    parser.add_argument("--corpus", metavar="NAME", help="read a corpus instead of files")
    parser.add_argument("--split", choices=SPLITS, help="one split of the corpus (default: all)")
    parser.add_argument(
        "--option", action="append", default=[], metavar="KEY=VALUE", help="a corpus option; may repeat"
    )


def read_input(args: Namespace) -> Iterator[Document]:
    corpus = open_input_corpus(args)
    if corpus is None:
        return read_documents(args.inputs, skip_bad=args.skip_bad, text_column=args.text_column)
    splits = [args.split] if args.split else SPLITS
    return (document for split in splits for document in corpus.documents(split))


def open_input_corpus(args: Namespace) -> Corpus | None:
    """The corpus that the options name, or None if they name files."""
    if bool(args.inputs) == bool(args.corpus):
        problem = "both files and a corpus were given" if args.inputs else "there is nothing to read"
        raise InputError(f"{problem}.\nGive either files (- for standard input) or --corpus NAME.")
    if args.inputs:
        if args.split or args.option:
            raise InputError("--split and --option apply to a corpus.\nDrop them, or use --corpus NAME.")
        return None
    from datamodules.corpora import open_corpus

    return open_corpus(args.corpus, **dict(map(_option, args.option)))


def protect_inputs(inputs: Iterable[str | None], out: str | Path | None) -> None:
    """Output must never take the place of people's text or labels, which hold more than argweave reads."""
    if not out or out == "-" or not Path(out).exists():
        return
    target = Path(out).resolve()
    for name in inputs:
        path = Path(name or "").resolve()
        if name not in (None, "-") and (target.is_relative_to(path) or path.is_relative_to(target)):
            raise InputError(f"writing to {out} could overwrite the input {name}.\nChoose another --out.")


def _option(setting: str) -> tuple[str, Any]:
    key, equals, value = setting.partition("=")
    if not (key and equals):
        raise InputError(f"--option {setting} is not a setting.\nWrite it as KEY=VALUE.")
    try:
        return key, json.loads(value.lower() if value.lower() in ("true", "false") else value)
    except ValueError:
        return key, value
