"""LightningCLI, with bundled config names and errors that name the fix."""

import json
import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import torch
import yaml
from jsonargparse import Namespace
from pytorch_lightning import Callback, Trainer
from pytorch_lightning.cli import LightningArgumentParser, LightningCLI
from pytorch_lightning.utilities.exceptions import MisconfigurationException

from callbacks.progress import ProgressBar
from configs import find_config
from datamodules.datamodule import CorpusDataModule
from datamodules.errors import InputError
from lightning_modules.config_parser import ConfigParser, resolve_configs
from lightning_modules.settings import ModelSettings

Config = dict[str, Any]

# Advice that does not apply: examples are tokenised ahead, resuming may reuse or move a folder, and
# frozen layers are in eval mode on purpose.
QUIET_WARNINGS = (
    ".*does not have many workers",
    ".*number of training batches .* is smaller than the logging interval",
    ".*Checkpoint directory .* exists and is not empty",
    ".*The dirpath has changed",
    ".*LeafSpec",
    r".*module\(s\) in eval mode",
)


@contextmanager
def trainer_errors(*also: type[Exception]) -> Iterator[None]:
    """Lightning's complaints about its settings, as bad input."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, (MisconfigurationException, *also)) and "val_check_interval" not in str(
            error
        ):
            raise
        raise InputError(f"the trainer settings do not work: {error}\nCorrect the --trainer keys.") from error


class RunCLI(LightningCLI):
    """Parses a run's configuration. It builds nothing until asked, since each fold needs its own Trainer.

    Unless `argv` names a corpus, `base` lies under it; by default that is the bundled sample.
    """

    def __init__(self, command: str, argv: Sequence[str], base: Config | None = None) -> None:
        logging.getLogger("pytorch_lightning").setLevel(logging.WARNING)
        logging.getLogger("lightning_fabric").setLevel(logging.WARNING)
        for message in QUIET_WARNINGS:
            warnings.filterwarnings("ignore", message)
        # A debugging aid that deterministic mode would switch on, at a cost to every step.
        torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
        self.command, self.base = command, base
        super().__init__(
            save_config_callback=None,
            parser_class=ConfigParser,
            parser_kwargs={"parser_mode": "omegaconf", "prog": f"argweave {command}"},
            args=list(argv),
            run=False,
            auto_configure_optimizers=False,
            load_from_checkpoint_support=False,
        )

    def add_core_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        parser.add_lightning_class_args(Trainer, "trainer")
        parser.add_class_arguments(ModelSettings, "model")
        parser.add_lightning_class_args(CorpusDataModule, "data")

    def add_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        parser.add_argument("--baseline", type=str | None, help="Train this baseline in place of the model.")
        parser.add_argument(
            "--patience",
            type=int | None,
            default=3,
            help="Stop after this many validations without a better val/score; null never stops early.",
        )
        parser.add_argument("--out", type=str | None, help="The folder to write. It must be new or empty.")
        parser.add_argument(
            "--ckpt_path", type=str | None, help="The checkpoint to resume from, or to score."
        )
        if self.command != "fit":
            parser.add_argument("--model_dir", type=str | None, help="A run folder, or its model/.")
            parser.add_argument(
                "--retune",
                type=Literal["strict", "paper"] | None,
                help="First set the link thresholds on the validation split, for this kind of score.",
            )

    def parse_arguments(self, parser: LightningArgumentParser, args: Any) -> None:
        args, names_corpus = resolve_configs(args)
        under = [f"--config={find_config('defaults')}"]
        if not names_corpus:
            under.append(f"--config={find_config('sample') if self.base is None else json.dumps(self.base)}")
        self.config = parser.parse_args(under + args)

    def _set_seed(self) -> None:
        seed = self.config.seed_everything
        if not isinstance(seed, bool) and seed not in range(2**32):
            raise InputError(f"seed_everything is {seed}.\nSet it to a number from 0 to {2**32 - 1}.")
        super()._set_seed()

    def instantiate_classes(self) -> None:
        pass

    def values(self) -> Config:
        """The complete config as plain values, without what only concerns this one launch."""
        values = yaml.safe_load(self.parser.dump(self.config, skip_unset=False, format="yaml"))
        for key in ("out", "ckpt_path", "model_dir", "retune"):
            values.pop(key, None)
        for split in ("train", "val", "test"):
            if values["data"][split]:
                values["data"][split] = str(Path(values["data"][split]).expanduser().absolute())
        return values

    def new_trainer(self, callbacks: Sequence[Callback] = (), **defaults: Any) -> Trainer:
        """`defaults` fill the Trainer arguments that the config leaves at null."""
        arguments = dict(self.parser.instantiate(Namespace(trainer=self.config.trainer)).trainer)
        arguments |= {key: value for key, value in defaults.items() if arguments.get(key) is None}
        own = arguments["callbacks"] or []
        arguments["callbacks"] = [*(own if isinstance(own, list) else [own]), *callbacks]
        if arguments["enable_progress_bar"] is not False:
            arguments["callbacks"].append(ProgressBar())
        with trainer_errors(ValueError, TypeError):
            trainer = Trainer(**arguments)
        if trainer.world_size > 1:
            raise InputError("argweave runs on one device.\nSet --trainer.devices 1.")
        if trainer.precision not in ("32-true", "bf16-mixed", "16-mixed"):
            raise InputError(
                f"precision {trainer.precision} is not supported.\nUse 32, bf16-mixed or 16-mixed."
            )
        if arguments["overfit_batches"]:
            raise InputError("trainer.overfit_batches is not supported.\nUse --trainer.limit_train_batches.")
        return trainer
