"""`annotate`: active learning with people."""

import json
import logging
import re
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from pathlib import Path

from callbacks.acquisition import make_strategy
from datamodules import ranks
from datamodules.annotation import batches, exchange, starting
from datamodules.annotation.current_model import MODEL
from datamodules.annotation.importing import import_replies
from datamodules.annotation.project import open_project
from datamodules.annotation.status import as_text, counted, status
from datamodules.annotation.votes import count_votes
from datamodules.corpora import named_scheme
from datamodules.errors import InputError
from datamodules.formats import FORMATS, write_documents
from datamodules.pool import ItemKind
from lightning_modules.commands.inputs import (
    add_input_arguments,
    open_input_corpus,
    protect_inputs,
    read_input,
)
from lightning_modules.failures import resumable
from lightning_modules.loops.annotation import disputed_batch, next_batch

log = logging.getLogger(__name__)

FIT_KEY = re.compile(r"--(config|seed_everything|patience|carry|keep_checkpoints|\w+\.[\w.+]+)(=.*)?", re.S)
FIT_HELP = "Configs and keys of `fit`, such as --config cpu, may follow. The project keeps them."


def main(argv: list[str]) -> None:
    steps = {"start": _start, "export": _export, "import": _import, "train": _train}
    steps |= {"status": _status, "release": _release, "corpus": _corpus}
    listing = "\n".join(f"  {name:<9}{step.__doc__}" for name, step in steps.items())
    top = ArgumentParser(
        prog="argweave annotate",
        usage="%(prog)s STEP PROJECT [options]",
        description=f"Active learning with people.\n\n{listing}",
        formatter_class=RawDescriptionHelpFormatter,
    )
    top.add_argument("step", choices=steps, metavar="STEP", help="STEP --help lists its options")
    name = top.parse_args(argv[:1]).step
    parser = ArgumentParser(prog=f"argweave annotate {name}", description=steps[name].__doc__)
    parser.add_argument("project", type=Path, metavar="PROJECT", help="the project's folder")
    steps[name](parser, argv[1:])


def _start(parser: ArgumentParser, argv: list[str]) -> None:
    """Make a project from unlabelled files."""
    add_input_arguments(parser)
    add = parser.add_argument
    add("--model_dir", metavar="DIR", help="a saved model to suggest with, and to start each training from")
    add(
        "--scheme",
        metavar="NAME",
        help="a corpus, or tree, forest or graph (default: the model's, or forest)",
    )
    add("--unit_types", type=_names, default=[], metavar="A,B", help="your own unit types")
    add("--link_types", type=_names, default=[], metavar="A,B", help="your own link types")
    add("--main_unit", action="store_true", help="each document has one main unit")
    add(
        "--window", type=positive, default=20, metavar="N", help="units of context on each side (default: 20)"
    )
    add("--strategy", default="reading_cost", metavar="NAME", help="how to pick (default: reading_cost)")
    args, arguments = _with_fit_keys(parser, argv)

    starting.check_unused(args.project)
    make_strategy(args.strategy)
    corpus, model, predicted, seed = open_input_corpus(args), None, None, 1
    if args.model_dir or arguments:
        from lightning_modules.loops.annotation_training import lasting, run_settings, start_model

        model, predicted = start_model(args.model_dir) if args.model_dir else (None, None)
        cli = run_settings(arguments, args.window, model)
        arguments, seed = lasting(arguments, cli), cli.config.seed_everything
    implied = None if args.scheme else predicted or (corpus.scheme if corpus else None)
    base = implied or named_scheme(args.scheme or "forest")
    scheme = starting.own_scheme(base, args.unit_types, args.link_types, args.main_unit)
    documents = starting.unlabelled(read_input(args))
    settings = {"window": args.window, "strategy": args.strategy, "seed": seed, "arguments": arguments}
    starting.start(
        args.project, documents, scheme, settings | {"start_model_predicts": bool(predicted)}, model
    )
    with open_project(args.project) as project:
        print(as_text(status(project)))


def _export(parser: ArgumentParser, argv: list[str]) -> None:
    """Pick the next batch and write it, or write an earlier one again."""
    add, what = parser.add_argument, parser.add_mutually_exclusive_group(required=True).add_argument
    what("--units", type=positive, metavar="N", help="pick this many units")
    what("--documents", type=positive, metavar="N", help="pick this many documents")
    what("--batch", type=positive, metavar="N", help="write this batch again")
    what("--disputed", action="store_true", help="make a batch of the disputed units")
    add("--to", choices=exchange.WRITERS, default="csv", help="the tool (default: csv)")
    add("--out", type=Path, required=True, metavar="PATH", help="a new file for csv, or else a new folder")
    add("--strategy", metavar="NAME", help="how to pick this batch (default: the project's)")
    add("--blind", action="store_true", help="show no suggestions and no earlier answers")
    args = parser.parse_args(argv)

    exchange.check_new(args.out)
    if args.units or args.documents:
        kind: ItemKind = "units" if args.units else "documents"
        batch = next_batch(args.project, args.units or args.documents, kind, args.strategy)
    else:
        batch = args.batch or disputed_batch(args.project)
    # The batch is stored first, so that no file can name one that the project does not know.
    with (
        resumable(f"To write the batch, export with --batch {batch}."),
        open_project(args.project) as project,
    ):
        exchange.write_batch(project, batch, args.to, args.out, suggestions=not args.blind)
        asked, passages = len(project.asked(batch)), len(project.passages(batch))
    print(f"Wrote batch {batch} to {args.out}: {counted(asked, 'unit')} in {counted(passages, 'passage')}.")


def _import(parser: ArgumentParser, argv: list[str]) -> None:
    """Add the answers in the files that came back."""
    add = parser.add_argument
    add("files", type=Path, nargs="+", metavar="FILE", help="a file, folder or zip; the format is detected")
    add("--annotator", metavar="NAME", help="who answered; Label Studio's exports say so themselves")
    add("--revert", action="store_true", help="also take answers that this person has since corrected")
    args = parser.parse_intermixed_args(argv)

    with open_project(args.project, write=True) as project:
        replies = exchange.read_replies(args.files, project.find_passage)
        counts = import_replies(project, replies, args.annotator, args.revert)
        disputed = len(count_votes(project).disputed)
    found = ", ".join(f"{number:,} {kind}" for kind, number in sorted(counts.items()))
    print(f"Answers: {found}." if counts else "No answer is confirmed, so nothing was imported.")
    if disputed:
        log.info("note: `annotate status` lists %s.", counted(disputed, "disputed unit"))


def _train(parser: ArgumentParser, argv: list[str]) -> None:
    """Train afresh on all the labels."""
    args, arguments = _with_fit_keys(parser, argv)
    from lightning_modules.loops.annotation_training import retrain

    with resumable("To resume, run the same command again."):
        training = retrain(args.project, arguments)
    if ranks.rank() == 0:
        print(
            f"{args.project / MODEL}: {training.units:,} units, val/score {training.metrics['val/score']:.3f}"
        )


def _status(parser: ArgumentParser, argv: list[str]) -> None:
    """Show the progress and the disagreements."""
    parser.add_argument("--json", action="store_true", help="print JSON, with every disagreement")
    args = parser.parse_args(argv)
    with open_project(args.project) as project:
        report = status(project)
    print(json.dumps(report, indent=2) if args.json else as_text(report))


def _release(parser: ArgumentParser, argv: list[str]) -> None:
    """Put a batch's unanswered units back, so that they can be picked again."""
    parser.add_argument("--batch", type=positive, required=True, metavar="N")
    args = parser.parse_args(argv)
    with open_project(args.project, write=True) as project:
        before = batches.taken(project) & project.asked(args.batch).keys()
        project.release(args.batch)
        freed = before - batches.taken(project)
    print(f"Put {counted(len(freed), 'unit')} of batch {args.batch} back.")


def _corpus(parser: ArgumentParser, argv: list[str]) -> None:
    """Write the labelled documents."""
    parser.add_argument(
        "--to", default="jsonl", metavar="FORMAT", help=f"{', '.join(FORMATS)} (default: jsonl)"
    )
    parser.add_argument("--out", type=Path, metavar="PATH", help="default: standard output")
    args = parser.parse_args(argv)
    with open_project(args.project) as project:
        documents = count_votes(project).corpus(project.documents)
    if not documents:
        raise InputError(f"{args.project} has no labels yet.\nExport a batch, and import its answers.")
    protect_inputs([str(args.project)], args.out)
    written = write_documents(documents, args.to, args.out)
    if args.out:
        log.info("Wrote %s to %s.", counted(written, "document"), args.out)


def _with_fit_keys(parser: ArgumentParser, argv: list[str]) -> tuple[Namespace, list[str]]:
    """The step's own options, and `fit`'s. Those go first, or their values would pass for inputs."""
    parser.epilog = FIT_HELP
    own, keys, rest = [], [], iter(argv)
    for argument in rest:
        if match := FIT_KEY.fullmatch(argument):
            value = match[2][1:] if match[2] else next(rest, None)
            if value is None:
                raise InputError(f"{argument} has no value.\nGive one after it.")
            keys.append(f"--{match[1]}={value}")
        else:
            own.append(argument)
    return parser.parse_intermixed_args(own), keys


def positive(text: str) -> int:
    if not 0 < int(text) < 2**31:
        raise ValueError(text)
    return int(text)


def _names(text: str) -> list[str]:
    return text.split(",")
