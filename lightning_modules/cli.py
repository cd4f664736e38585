"""LightningCLI, with bundled config names and errors that name the fix."""

import logging
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import torch
import yaml
from jsonargparse import Namespace
from pytorch_lightning import Callback, Trainer
from pytorch_lightning.cli import LightningArgumentParser, LightningCLI

from configs import find_config
from datamodules.datamodule import CorpusDataModule
from datamodules.errors import InputError
from lightning_modules import job, saved_model
from lightning_modules.carrying import inherited
from lightning_modules.config_parser import ConfigParser, inline, resolve_configs
from lightning_modules.run_folder import Config
from lightning_modules.run_identity import SEEDS
from lightning_modules.settings import ModelSettings
from lightning_modules.trainers import new_trainer

EVALUATING = ("validate", "test", "predict")
# Advice that does not apply: examples are tokenised ahead, resuming may reuse or move a folder, frozen
# layers are in eval mode on purpose, and every rank logs the same, pooled values.
QUIET_WARNINGS = (
    ".*does not have many workers",
    ".*number of training batches .* is smaller than the logging interval",
    ".*Checkpoint directory .* exists and is not empty",
    ".*The dirpath has changed",
    ".*LeafSpec",
    r".*module\(s\) in eval mode",
    ".*It is recommended to use .*sync_dist",
    ".*The `srun` command is available",
    ".*predict returned None",
)


@dataclass
class JointSettings:
    """Joint training.

    Args:
        corpora: Further corpora to train on with the same encoder. Each is a config, as a name, a file or a
            mapping. Its `data`, `model.heads` and `model.auxiliary_heads` count, and a mapping's `name`.
        temperature: 1 draws from the corpora by their size; the higher, the more evenly.
    """

    corpora: list[str | dict[str, Any]] = field(default_factory=list)
    temperature: float = 2.0


class RunCLI(LightningCLI):
    """Parses a run's configuration. It builds nothing until asked, since each stage needs its own Trainer.

    From the bottom, a config is: the defaults; `base`, unless a corpus is named (by default, the bundled
    sample); what is inherited from `source`, the `model` section of the model to start from; and `argv`.
    `plan` is the dataclass of a loop's own section, which is named after the command.
    """

    def __init__(
        self,
        command: str,
        argv: Sequence[str],
        base: Config | None = None,
        source: Config | None = None,
        plan: type | None = None,
    ) -> None:
        logging.getLogger("pytorch_lightning").setLevel(logging.WARNING)
        logging.getLogger("lightning_fabric").setLevel(logging.WARNING)
        for message in QUIET_WARNINGS:
            warnings.filterwarnings("ignore", message)
        # A debugging aid that deterministic mode would switch on, at a cost to every step.
        torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
        self.command, self.argv, self.base, self.source, self._plan = command, list(argv), base, source, plan
        super().__init__(
            save_config_callback=None,
            parser_class=ConfigParser,
            parser_kwargs={"parser_mode": "omegaconf", "prog": f"argweave {command}"},
            args=self.argv,
            run=False,
            auto_configure_optimizers=False,
            load_from_checkpoint_support=False,
        )

    def add_core_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        if self._plan:
            parser.add_class_arguments(self._plan, self.command)
        parser.add_lightning_class_args(Trainer, "trainer")
        parser.add_class_arguments(ModelSettings, "model")
        parser.add_lightning_class_args(CorpusDataModule, "data")
        parser.add_class_arguments(JointSettings, "joint")

    def add_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        def add(flag: str, kind: Any, help: str, default: Any = None) -> None:
            parser.add_argument(flag, type=kind, default=default, help=help)

        add("--baseline", str | None, "Train this baseline in place of the model.")
        add("--patience", int | None, "Stop after this many validations without a better val/score.", 3)
        add("--keep_checkpoints", bool, "Keep checkpoints/ once the run has finished.", True)
        add("--tags", dict[str, str | int | float | bool | None], "Names for this run in a report.", {})
        add("--out", str | None, "The folder to write.")
        add("--ckpt_path", str | None, "The checkpoint to resume from, or to score.")
        add("--carry", Literal["all", "encoder"], "Which weights to take from model_dir.", "all")
        if self.command not in EVALUATING:
            add("--model_dir", str | None, "Start from this saved model.")
            return
        add("--model_dir", str | None, "A run folder, or its model/. Repeat it for an ensemble.")
        add("--scheme", str | None, "Of a joint model, the scheme to score. By default, the corpus's.")
        add(
            "--retune",
            Literal["strict", "paper"] | None,
            "First set the link thresholds on the validation split, for this kind of score.",
        )

    def parse_arguments(self, parser: LightningArgumentParser, args: Any) -> None:
        args, names_corpus = resolve_configs(args)
        under = [f"--config={find_config('defaults')}"]
        if not names_corpus:
            under.append(f"--config={find_config('sample')}" if self.base is None else inline(self.base))
        if self.source is None and self.command not in EVALUATING:
            quiet = [argument for argument in args if not argument.startswith("--print_config")]
            self.config = parser.parse_args(under + quiet)
            if self.config.model_dir:
                self.source = saved_model.source_settings(self.config.model_dir)
            elif quiet == args:
                return
        if self.source:
            under.append(inline({"model": inherited(self.source)}))
        self.config = parser.parse_args(under + args)

    def _set_seed(self) -> None:
        seed = self.config.seed_everything
        if isinstance(seed, bool) or seed not in SEEDS:
            raise InputError(f"seed_everything is {seed}.\nSet it to a number from 0 to {SEEDS[-1]}.")

    def instantiate_classes(self) -> None:
        pass

    def plan(self) -> Any:
        return self.parser.instantiate(Namespace(**{self.command: self.config[self.command]}))[self.command]

    def values(self) -> Config:
        """The complete config of one run as plain values, without what only concerns this one launch."""
        values = yaml.safe_load(self.parser.dump(self.config, skip_unset=False, format="yaml"))
        for key in ("out", "ckpt_path", "retune", "scheme", self.command):
            values.pop(key, None)
        for key in ("train", "val", "test", "labelled"):
            values["data"][key] = values["data"][key] and _absolute(values["data"][key])
        if values["model_dir"] and Path(values["model_dir"]).expanduser().exists():
            values["model_dir"] = _absolute(values["model_dir"])
        values["joint"]["corpora"] = [_further_corpus(entry) for entry in values["joint"]["corpora"]]
        return values

    def new_trainer(self, callbacks: Sequence[Callback] = (), **defaults: Any) -> Trainer:
        """`defaults` fill the Trainer arguments that the config leaves at null."""
        arguments = dict(self.parser.instantiate(Namespace(trainer=self.config.trainer)).trainer)
        arguments |= {key: value for key, value in defaults.items() if arguments.get(key) is None}
        return new_trainer(arguments, callbacks)

    def launch(self) -> torch.device:
        """With several devices, every rank carries on from here. Returns this one's device."""
        trainer = self.new_trainer(logger=False, enable_checkpointing=False)
        job.join(trainer)
        return trainer.strategy.root_device


def _absolute(path: str) -> str:
    return str(Path(path).expanduser().absolute())


def _further_corpus(entry: str | dict[str, Any]) -> Config:
    mapping = {} if isinstance(entry, str) else dict(entry)
    name = mapping.pop("name", None)
    values = RunCLI("fit", [f"--config={entry}" if isinstance(entry, str) else inline(mapping)], {}).values()
    heads = {key: values["model"][key] for key in ("heads", "auxiliary_heads")}
    return {"name": name or values["data"]["corpus"], "data": values["data"], "model": heads}
