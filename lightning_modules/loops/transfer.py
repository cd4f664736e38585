"""Staged training: every run is checked first, then each is trained, resumed or found finished."""

import logging
from dataclasses import dataclass
from pathlib import Path

from datamodules.errors import InputError
from lightning_modules.carrying import check_encoder
from lightning_modules.cli import RunCLI
from lightning_modules.config_parser import around, corpus_of
from lightning_modules.frozen_layers import shared_cache
from lightning_modules.loops.assembly import open_parts, pretrains, rehearse
from lightning_modules.loops.training import train_once
from lightning_modules.loops.transfer_plan import Chain, TransferPlan
from lightning_modules.run_folder import Config, RunFolder
from lightning_modules.saved_model import source_settings

log = logging.getLogger(__name__)

NO_SOURCE = "none"


@dataclass(frozen=True)
class Stage:
    cli: RunCLI
    config: Config
    folder: Path
    # The keys in which a resumed run may differ: an earlier stage's folder moves with `--out`.
    free: tuple[str, ...]


class Transfer:
    """A run's folder is named after its seed and its chain so far, so chains with one beginning share it."""

    def __init__(self, cli: RunCLI, out: Path) -> None:
        self.cli, self.out = cli, out
        self.plan: TransferPlan = cli.plan()
        self.seeds = self.plan.seeds or [cli.config.seed_everything]
        self._parsed: dict[Chain, tuple[RunCLI | None, Config]] = {}
        self.stages: dict[Path, Stage] = {}  # in the order of training
        for seed in self.seeds:
            for chain in self.plan.expanded():
                for size in self.plan.sizes:
                    self._add(chain, seed, size)

    def check(self) -> None:
        """Refuse now what would otherwise fail hours later."""
        rehearsed = []
        for chain, (cli, config) in self._parsed.items():
            try:
                if cli:
                    open_parts(config | {"model_dir": config["model_dir"] or (len(chain) > 1 and "source")})
                    start = self._parsed[chain[:1]][1]["model_dir"]
                    if (encoder := (config["model"], config["baseline"], start)) not in rehearsed:
                        rehearse(config, start)
                        rehearsed.append(encoder)
            except InputError as error:
                raise InputError(f"stage {' → '.join(chain)}: {error}") from error
        for stage in self.stages.values():
            RunFolder(stage.folder).check_same(stage.config, stage.free)
            if not RunFolder(stage.folder).config.exists():
                self._check_no_heirs(stage.folder)

    def _check_no_heirs(self, source: Path) -> None:
        """They would pass for having started from the source that is trained now."""
        for heir in sorted(self.out.glob(f"seed-*/{source.name}+*/config.yaml")):
            start = Path(RunFolder(heir.parent).read_config().get("model_dir") or "")
            if start.parts[-2:] == source.parts[-2:]:
                raise InputError(
                    f"{heir.parent} started from an earlier {source}, which is gone.\n"
                    "Restore the one, or remove the other too."
                )

    def run(self) -> None:
        with shared_cache():
            for number, stage in enumerate(self.stages.values(), start=1):
                log.info("\n== stage %d of %d: %s", number, len(self.stages), stage.folder)
                train_once(stage.cli, stage.config, stage.folder, stage.free)

    def _add(self, chain: Chain, seed: int, size: int | None) -> str:
        """Plan this run after those that it needs. Returns where its model will be."""
        cli, config = self._parse(chain)
        if cli is None:
            return config["model_dir"]
        if size is not None and (size < 0 or pretrains(config)):
            raise InputError(f"{chain[-1]} cannot be trained on {size} labels.\nCorrect transfer.sizes.")
        config = config | {"seed_everything": seed}
        if len(chain) > 1:
            config["model_dir"] = self._add(
                chain[:-1], self.seeds[0] if self.plan.share_sources else seed, None
            )
        if size is not None:
            config["data"] = config["data"] | {"train_size": size}
        first_cli, first = self._parse(chain[:1])
        start = first["model_dir"] if first_cli else None  # a saved model is named by the chain already
        sources = [Path(start).name, *chain[:-1]] if start else chain[:-1]
        config["tags"] = config["tags"] | {"source": " → ".join(sources) or NO_SOURCE, "target": chain[-1]}
        folder = self.out / f"seed-{seed}" / ("+".join(chain) + ("" if size is None else f"@{size}"))
        trained_here = len(chain) > 1 and self._parse(chain[:-1])[0] is not None
        self.stages.setdefault(folder, Stage(cli, config, folder, ("model_dir",) if trained_here else ()))
        return str(folder.absolute())

    def _parse(self, chain: Chain) -> tuple[RunCLI | None, Config]:
        """The config of the chain's last stage. A saved model has no parser, and only these two keys."""
        if chain not in self._parsed:
            source = self._parse(chain[:-1])[1] if len(chain) > 1 else None
            try:
                self._parsed[chain] = self._parse_stage(chain, source)
            except InputError as error:
                raise InputError(f"stage {' → '.join(chain)}: {error}") from error
        return self._parsed[chain]

    def _parse_stage(self, chain: Chain, source: Config | None) -> tuple[RunCLI | None, Config]:
        stage = self.plan.stage(chain[-1])
        if self.plan.is_saved_model(chain[-1]):
            location = Path(str(stage["model_dir"])).expanduser()
            model_dir = str(location.absolute()) if location.exists() else str(stage["model_dir"])
            return None, {"model_dir": model_dir, "model": source_settings(model_dir)}
        argv = around(self.cli.argv, stage)
        cli = RunCLI("transfer", argv, source=source and source["model"], plan=TransferPlan)
        config = cli.values()
        own = corpus_of(around([], stage))
        if own not in (None, config["data"]["corpus"]):
            raise InputError(
                f"its corpus is {own}, but the command's other settings give every stage "
                f"{config['data']['corpus']}.\nName corpora in the stages only."
            )
        if config["data"]["folds"] is not None and config["data"]["fold"] is None:
            raise InputError("a stage is one run, not one per fold.\nSet data.fold, or drop data.folds.")
        if source and source.get("baseline"):
            raise InputError(f"{chain[-2]} is a baseline, which has no weights to start from.\nDrop it.")
        if cli.source:
            check_encoder(cli.source, config["model"], chain[-2] if source else config["model_dir"])
        return cli, config
