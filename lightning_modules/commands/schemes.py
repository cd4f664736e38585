"""The --scheme option."""

from argparse import ArgumentParser, Namespace

from datamodules.corpora import named_scheme
from datamodules.scheme import Scheme, Structure
from lightning_modules.commands.inputs import open_input_corpus


def add_scheme_argument(parser: ArgumentParser, default: Structure) -> None:
    """`default` applies to files; a corpus brings its own scheme."""
    parser.add_argument(
        "--scheme",
        metavar="NAME",
        help=f"tree, forest, graph or a corpus's name (default: the corpus's own; {default} for files)",
    )
    parser.set_defaults(file_scheme=default)


def chosen_scheme(args: Namespace) -> Scheme:
    corpus = open_input_corpus(args)
    if corpus is not None and args.scheme is None:
        return corpus.scheme
    return named_scheme(args.scheme or args.file_scheme)
