"""`predict`: annotate text with a saved model."""

import os
import sys
from argparse import ArgumentParser
from collections import deque
from collections.abc import Iterable

from tqdm import tqdm

from datamodules import ranks
from datamodules.document import Document
from datamodules.errors import unknown_name
from datamodules.formats import FORMATS, write_documents
from lightning_modules.commands.inputs import add_input_arguments, protect_inputs, read_input

TRAINER_KEYS = ("accelerator", "devices", "strategy", "num_nodes")


def main(argv: list[str]) -> None:
    parser = ArgumentParser(prog="argweave predict", description="Find the argument structure of texts.")
    add_input_arguments(parser)
    parser.add_argument(
        "--model_dir",
        required=True,
        action="append",
        help="a run folder, its model/, or a Hugging Face name; repeat it for an ensemble",
    )
    parser.add_argument(
        "--scheme", metavar="NAME", help="of a joint model, the labels to give (default: its first)"
    )
    parser.add_argument(
        "--links", metavar="NAME", help="of a joint model, take the links from this other scheme"
    )
    parser.add_argument("--to", default="jsonl", metavar="FORMAT", help=", ".join(FORMATS))
    parser.add_argument("--out", metavar="PATH", help="the file or folder to write")
    parser.add_argument("--device", help="such as cpu or cuda:1 (default: a GPU if there is one)")
    parser.add_argument("--int8", action="store_true", help="faster on a CPU, and a little less exact")
    several = parser.add_argument_group("on several devices")
    several.add_argument(
        "--config", action="append", default=[], help="such as ddp; only its trainer keys count"
    )
    for key in TRAINER_KEYS:
        several.add_argument(f"--trainer.{key}", dest=key, metavar=key.upper())
    args = parser.parse_intermixed_args(argv)
    if args.to not in FORMATS:
        raise unknown_name("format", args.to, FORMATS)
    protect_inputs(args.inputs, args.out)
    documents: Iterable[Document] = read_input(args)
    flags = [f"--config={name}" for name in args.config]
    flags += [f"--trainer.{key}={vars(args)[key]}" for key in TRAINER_KEYS if vars(args)[key]]
    launched = os.environ.keys() & {"TORCHELASTIC_RUN_ID", "SLURM_STEP_ID"}
    device = _join(flags) if flags or launched else None
    gold = None
    if FORMATS[args.to].takes_gold and ranks.rank() == 0:
        documents = list(documents)
        gold = [document for document in documents if document.has_labels]

    from lightning_modules.loops.prediction import predict_together
    from lightning_modules.parser import Parser

    with ranks.first_goes_first():
        model = Parser.load(
            args.model_dir, args.device or device, scheme=args.scheme, links=args.links, int8=args.int8
        )
    predictions = predict_together(model, documents) if ranks.world_size() > 1 else model.stream(documents)
    if ranks.rank():
        deque(predictions, maxlen=0)
        return
    with tqdm(predictions, unit=" documents", file=sys.stderr, smoothing=0, mininterval=1) as progress:
        write_documents(progress, args.to, args.out, gold=gold)


def _join(flags: list[str]) -> str:
    """Returns this rank's device."""
    from lightning_modules.cli import RunCLI

    return str(RunCLI("predict", flags).launch())
