"""`predict`: annotate text with a saved model."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterable

from tqdm import tqdm

from datamodules.document import Document
from datamodules.errors import unknown_name
from datamodules.formats import FORMATS, write_documents
from lightning_modules.commands.inputs import add_input_arguments, protect_inputs, read_input


def main(argv: list[str]) -> None:
    parser = ArgumentParser(prog="argweave predict", description="Find the argument structure of texts.")
    add_input_arguments(parser)
    parser.add_argument("--model_dir", required=True, help="a run folder, its model/, or a Hugging Face name")
    parser.add_argument("--to", default="jsonl", metavar="FORMAT", help=", ".join(FORMATS))
    parser.add_argument("--out", metavar="PATH", help="the file or folder to write")
    parser.add_argument("--device", help="such as cpu or cuda:1 (default: a GPU if there is one)")
    args = parser.parse_intermixed_args(argv)
    if args.to not in FORMATS:
        raise unknown_name("format", args.to, FORMATS)
    protect_inputs(args.inputs, args.out)
    documents: Iterable[Document] = read_input(args)
    gold = None
    if FORMATS[args.to].takes_gold:
        documents = list(documents)
        gold = [document for document in documents if document.has_labels]

    from lightning_modules.parser import Parser

    predictions = Parser.load(args.model_dir, args.device).stream(documents)
    with tqdm(predictions, unit=" documents", file=sys.stderr, smoothing=0, mininterval=1) as progress:
        write_documents(progress, args.to, args.out, gold=gold)
