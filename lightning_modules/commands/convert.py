"""`argweave convert`: read one format and write another."""

import logging
from argparse import ArgumentParser

from datamodules.formats import FORMATS, read_documents, write_documents
from datamodules.sentences import with_sentences
from lightning_modules.commands.inputs import add_input_arguments, protect_inputs, read_input

logger = logging.getLogger(__name__)


def main(argv: list[str]) -> None:
    parser = ArgumentParser(prog="argweave convert", description="Read one format and write another.")
    add_input_arguments(parser)
    parser.add_argument(
        "--to", default="jsonl", metavar="FORMAT", help=f"{', '.join(FORMATS)} (default: jsonl)"
    )
    parser.add_argument(
        "--out", metavar="PATH", help="the file or folder to write (default: standard output)"
    )
    parser.add_argument(
        "--gold", metavar="PATH", help="with --to html: true labels to show beside the input's"
    )
    parser.add_argument(
        "--sentences", action="store_true", help="split documents without units into sentences"
    )
    args = parser.parse_intermixed_args(argv)

    documents = read_input(args)
    protect_inputs([*args.inputs, args.gold], args.out)
    if args.sentences:
        documents = map(with_sentences, documents)
    gold = read_documents([args.gold], skip_bad=args.skip_bad) if args.gold else None
    count = write_documents(documents, args.to, args.out, gold=gold)
    if args.out:
        logger.info("Wrote %d document%s to %s.", count, "" if count == 1 else "s", args.out)
