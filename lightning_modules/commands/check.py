"""`argweave check`: annotations against a scheme."""

import json
import logging
from argparse import ArgumentParser
from dataclasses import asdict

from datamodules.analysis.validation import Problem, problems
from lightning_modules.commands.inputs import add_input_arguments, read_input
from lightning_modules.commands.schemes import add_scheme_argument, chosen_scheme

logger = logging.getLogger(__name__)


def main(argv: list[str]) -> int:
    parser = ArgumentParser(
        prog="argweave check",
        description="Check annotations against a scheme. The exit status is 1 if they break it.",
    )
    add_input_arguments(parser)
    add_scheme_argument(parser, default="forest")
    parser.add_argument("--json", action="store_true", help="print JSON instead of sentences")
    args = parser.parse_intermixed_args(argv)

    scheme = chosen_scheme(args)
    found: list[Problem] = []
    checked = faulty = unlinked = 0
    for document in read_input(args):
        own = problems(document, scheme)
        found += own
        checked += 1
        faulty += bool(own)
        unlinked += document.links is None
    if args.json:
        listed = [asdict(problem) | {"message": str(problem)} for problem in found]
        print(json.dumps({"scheme": scheme.name, "documents": checked, "problems": listed}, indent=2))
    else:
        for problem in found:
            print(problem)
    logger.info("Documents that break scheme %s: %d of %d.", scheme.name, faulty, checked)
    if unlinked:
        logger.info("note: documents whose links are unlabelled, and so unchecked: %d.", unlinked)
    return 1 if found else 0
