"""The entry point: `python -m lightning_modules.run COMMAND`, or `argweave COMMAND`."""

import logging
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module

from datamodules import ranks
from datamodules.errors import unknown_name
from lightning_modules.failures import Stopped, explain, stoppable

# Each is a module of `lightning_modules.commands`, imported only when it is asked for.
COMMANDS = {
    "fit": "train a model, then test the checkpoint chosen on validation",
    "validate": "score a saved model on a validation split",
    "test": "score a saved model on a test split",
    "predict": "find the argument structure of your own text",
    "pretrain": "adapt an encoder to unlabelled text",
    "transfer": "train chains of stages, each from the one before",
    "active": "simulate active learning on a labelled corpus",
    "annotate": "run active learning with people",
    "sweep": "run a grid of configs and seeds",
    "report": "make tables and plots of finished runs",
    "convert": "read one format and write another",
    "stats": "count documents, units and links",
    "score": "score predictions against true labels",
    "evidence": "list the units that support or attack a unit",
    "check": "check annotations against a scheme",
    "agreement": "measure agreement between annotators",
}


def usage() -> str:
    rows = "\n".join(f"  {name:<11}{summary}" for name, summary in COMMANDS.items())
    return (
        f"usage: argweave COMMAND [options]\n\n{rows}\n\n`argweave COMMAND --help` lists a command's options."
    )


def main(argv: Sequence[str] | None = None) -> int:
    args = list(sys.argv[1:] if argv is None else argv)
    if not args or args[0] in ("-h", "--help"):
        print(usage(), file=sys.stdout if args else sys.stderr)
        return 0 if args else 2
    _log_to_stderr()
    try:
        if args[0] not in COMMANDS:
            raise unknown_name("command", args[0], COMMANDS)
        with stoppable():
            status = import_module(f"lightning_modules.commands.{args[0]}").main(args[1:]) or 0
            if ranks.world_size() > 1:
                import_module("lightning_modules.job").finish()
        return status
    except (Exception, Stopped) as error:
        return _fail(error)


def _fail(error: BaseException) -> int:
    explained = explain(error)
    if isinstance(error, BrokenPipeError):
        # The reader, such as `head`, has gone; the flush at exit must not complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        explained = "", 141
    if ranks.world_size() > 1:
        import_module("lightning_modules.job").abort(*explained or (traceback.format_exc(), 1))
    if explained is None:
        raise error
    if explained[0]:
        print(explained[0], file=sys.stderr)
    return explained[1]


def _log_to_stderr() -> None:
    for package in ("callbacks", "datamodules", "lightning_modules"):
        logger = logging.getLogger(package)
        logger.setLevel(logging.INFO)
        logger.handlers = [logging.StreamHandler(sys.stderr)]


if __name__ == "__main__":
    sys.exit(main())
