"""Active learning with people: the settings of a project's runs, and training on its labels."""

import hashlib
import json
import logging
import shutil
from collections.abc import Sequence
from pathlib import Path

from configs import bundled
from datamodules import ranks
from datamodules.annotation.current_model import MODEL, picking
from datamodules.annotation.project import Training, open_project
from datamodules.annotation.starting import START_MODEL
from datamodules.annotation.votes import Outcome, count_votes
from datamodules.atomic import replacing
from datamodules.errors import InputError
from datamodules.formats import jsonl
from datamodules.scheme import Scheme
from lightning_modules import saved_model
from lightning_modules.carrying import check_encoder
from lightning_modules.cli import RunCLI
from lightning_modules.config_parser import inline, joined_configs, read_config
from lightning_modules.loops.assembly import pretrains
from lightning_modules.loops.learner import learn
from lightning_modules.predictors import predictor
from lightning_modules.pretraining import PretrainingModel
from lightning_modules.run_folder import RunFolder
from lightning_modules.settings import ModelSettings

log = logging.getLogger(__name__)

MIN_BATCHES = 20  # an epoch over a first batch of answers would be a step or two


def start_model(location: str) -> tuple[Path, Scheme | None]:
    """Its own folder, and its scheme, unless it has only been pre-trained."""
    saved_model.source_settings(location)  # refuses a baseline
    system = saved_model.load(location).system
    scheme = None if isinstance(system, PretrainingModel) else predictor([system], [location], None).scheme
    return saved_model.find(location)[0], scheme


def run_settings(arguments: Sequence[str], window: int, model: Path | None) -> RunCLI:
    """`fit`'s settings, with `arguments` over a project's defaults. `model` is the one to start from."""
    data = {"corpus": "custom", "min_batches": MIN_BATCHES}
    defaults = {"data": data, "model": {"window": window}, "keep_checkpoints": False}
    start = [f"--model_dir={model.absolute()}"] if model else []
    cli = RunCLI("fit", [inline(defaults), *arguments, *start])
    config = cli.values()
    data = config["data"]
    other_data = data["corpus"] != "custom" or data["train"] or data["labelled"] or data["folds"]
    other_run = config["baseline"] or config["joint"]["corpora"] or pretrains(config)
    if other_data or other_run or config["model"]["heads_given"] or (config["model_dir"] and not model):
        raise InputError(
            "a project trains one supervised model on its own labels.\nDrop any corpus config, data.train, "
            "data.labelled, data.folds, baseline, joint.corpora, model_dir, heads_given and "
            "pre-training heads."
        )
    ModelSettings(**config["model"])
    if cli.source:
        check_encoder(cli.source, config["model"], "the start model")
    return cli


def lasting(arguments: Sequence[str], cli: RunCLI) -> list[str]:
    """The arguments in a form that holds in any working folder, and after their config files are gone."""
    kept = []
    for argument in joined_configs(arguments):
        name = argument.removeprefix("--config=")
        is_file = name != argument and name not in bundled()
        kept.append(inline(read_config(name)) if is_file else argument)
    config = cli.values()
    paths = {f"data.{split}": config["data"][split] for split in ("val", "test")}
    if not cli.source and Path(config["model"]["encoder"]).is_dir():
        paths["model.encoder"] = str(Path(config["model"]["encoder"]).absolute())
    return kept + [f"--{key}={path}" for key, path in paths.items() if path]


def retrain(folder: Path, arguments: Sequence[str]) -> Training:
    """Trains afresh on every label, and makes the result the project's model. `arguments` are kept."""
    with open_project(folder) as project:
        scheme, documents, settings = project.scheme, project.documents, project.settings
    model = folder / START_MODEL if (folder / START_MODEL).exists() else None
    cli = run_settings([*settings["arguments"], *arguments], settings["window"], model)
    kept = settings["arguments"] + (lasting(arguments, cli) if arguments else [])
    cli.launch()
    with RunFolder(folder / "trainings").held():
        # Once for all ranks, since answers may come in at any time.
        outcome, earlier = ranks.from_first(lambda: _progress(folder))
        answered = outcome.corpus(documents)
        config = cli.values()
        # The whole scheme, since the first answers may hold one class only, or no link.
        options = {"scheme": json.loads(json.dumps(scheme.to_dict()))}
        config["data"]["options"] = (config["data"]["options"] or {}) | options
        if len({document.text for document in answered}) < (1 if config["data"]["val"] else 2):
            raise InputError(
                f"the labelled documents of {folder} ({len(answered)}) are too few to train and validate.\n"
                "Export another batch, and import its answers."
            )
        fingerprint = _digest([config | {"model_dir": None}, list(map(jsonl.to_dict, answered))])
        if earlier and earlier[-1].fingerprint == fingerprint and (folder / MODEL).exists():
            log.info("The labels and the settings are those of the last training.")
            return earlier[-1]

        # An interrupted run is found again by its name, unless the labels, settings or place have changed.
        number = len(earlier) + 1
        out = folder / "trainings" / f"{number}-{_digest([fingerprint, str(folder.absolute())])[:8]}"
        ranks.from_first(lambda: _clear_abandoned(out, number))
        run = learn(cli, config, answered, out)
        training = Training(fingerprint, len(outcome.settled), run.metrics)
        ranks.from_first(lambda: _adopt(folder, run.folder, training, {"arguments": kept}))
        return training


def _progress(folder: Path) -> tuple[Outcome, list[Training]]:
    with open_project(folder) as project:
        return count_votes(project), project.trainings()


def _digest(values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def _clear_abandoned(out: Path, number: int) -> None:
    for path in out.parent.glob(f"{number}-*"):
        if path.stem != out.name:
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def _adopt(folder: Path, run: RunFolder, training: Training, settings: dict[str, list[str]]) -> None:
    with picking(folder), replacing(folder / MODEL, durable=True) as new:
        shutil.copytree(run.model, new)
    with open_project(folder, write=True) as project:
        project.add_training(training)
        project.set(settings)
    shutil.rmtree(run.model)  # ten rounds of a large encoder would fill a disk
