"""`argweave agreement`: agreement between annotators, and their consensus."""

import json
import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

from datamodules.analysis.agreement import Agreement, agreement
from datamodules.analysis.consensus import consensus
from datamodules.analysis.validation import problems
from datamodules.document import Document
from datamodules.errors import InputError
from datamodules.formats import read_documents, write_documents
from datamodules.scheme import Scheme
from lightning_modules.commands.columns import columns
from lightning_modules.commands.inputs import add_input_arguments, open_input_corpus
from lightning_modules.commands.schemes import add_scheme_argument, chosen_scheme

logger = logging.getLogger(__name__)

LISTED_CONFUSIONS = 10


def main(argv: list[str]) -> None:
    parser = ArgumentParser(
        prog="argweave agreement",
        description='Measure agreement between annotators: one per INPUT, or named in meta["annotator"].',
    )
    add_input_arguments(parser)
    add_scheme_argument(parser, default="graph")
    parser.add_argument("--json", action="store_true", help="print JSON, with every pair of annotators")
    parser.add_argument(
        "--consensus", type=Path, metavar="PATH", help="write the majority's labels as JSON Lines"
    )
    args = parser.parse_intermixed_args(argv)

    scheme = chosen_scheme(args)
    documents = list(_annotations(args))
    result = agreement(documents, scheme.coarse_types)
    if args.consensus:
        _write_consensus(documents, scheme, args)
    if result.single_documents:
        logger.info("note: left out documents with one annotator (%d).", result.single_documents)
    print(json.dumps(asdict(result), indent=2) if args.json else "\n\n".join(_tables(result)))


def _annotations(args: Namespace) -> Iterator[Document]:
    if corpus := open_input_corpus(args):
        if not hasattr(corpus, "annotations") or args.split not in (None, "test"):
            part = f"the {args.split} split of {corpus.name}" if args.split else f"the corpus {corpus.name}"
            raise InputError(
                f"{part} has one set of labels only.\n"
                "Use the test split of a SciARG corpus, or your own files."
            )
        yield from corpus.annotations()
    stems = [Path(path).stem for path in args.inputs]
    for path, name in zip(
        args.inputs, stems if len({*stems} - {""}) == len(stems) else args.inputs, strict=True
    ):
        for document in read_documents([path], skip_bad=args.skip_bad, text_column=args.text_column):
            named = document.meta.get("annotator") is not None
            yield document if named else replace(document, meta={**document.meta, "annotator": name})


def _write_consensus(documents: list[Document], scheme: Scheme, args: Namespace) -> None:
    if any(args.consensus.resolve().is_relative_to(Path(path).resolve()) for path in args.inputs):
        raise InputError(
            f"{args.consensus} is among the annotators' own files.\nChoose another path for --consensus."
        )
    merged = consensus(documents)
    write_documents(merged, "jsonl", args.consensus)
    logger.info("Wrote the consensus to %s.", args.consensus)
    for document in merged:
        for problem in problems(document, scheme):
            logger.warning("warning: the consensus breaks its scheme. %s", problem)


def _tables(result: Agreement) -> Iterator[str]:
    yield f"annotators: {', '.join(result.annotators)}\nshared documents: {result.documents}"
    rows = [["task", "units", "Fleiss' kappa", "Cohen's kappa", "accuracy"]]
    for name, task in result.tasks.items():
        kappa, accuracy = (
            _score(task.cohen_kappa, task.cohen_kappa_std),
            _score(task.accuracy, task.accuracy_std),
        )
        rows.append([name, str(task.units), _score(task.fleiss_kappa), kappa, accuracy])
    yield columns(rows)

    if len(result.annotators) > 2:
        kappas = {
            (p.annotators, name): p.cohen_kappa for name, task in result.tasks.items() for p in task.pairs
        }
        rows = [["Cohen's kappa", *result.tasks]]
        for pair in sorted({pair for pair, _ in kappas}):
            rows.append([" and ".join(pair), *(_score(kappas.get((pair, name))) for name in result.tasks)])
        yield columns(rows)

    confusions = [
        (count, [name, f"{pair.annotators[0]}: {first}", f"{pair.annotators[1]}: {second}", str(count)])
        for name, task in result.tasks.items()
        for pair in task.pairs
        for first, row in (pair.confusion or {}).items()
        for second, count in row.items()
        if first != second
    ]
    if confusions:
        commonest = sorted(confusions, key=lambda confusion: -confusion[0])[:LISTED_CONFUSIONS]
        yield columns([["confused most", "", "", "units"], *(row for _, row in commonest)])


def _score(value: float | None, std: float | None = None) -> str:
    return "n/a" if value is None else f"{value:.3f}" + ("" if std is None else f" ± {std:.3f}")
