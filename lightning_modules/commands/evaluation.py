"""What `validate` and `test` share."""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

from datamodules import ranks
from datamodules.datamodule import CorpusDataModule
from datamodules.errors import InputError
from lightning_modules import saved_model
from lightning_modules.baselines import Baseline
from lightning_modules.checkpoints import model_from_checkpoint
from lightning_modules.cli import RunCLI
from lightning_modules.joint import JointModel
from lightning_modules.loops.evaluation import evaluate
from lightning_modules.predictors import predictor
from lightning_modules.run_folder import Config, RunFolder
from lightning_modules.saved_model import SavedModel


def evaluate_saved(command: str, split: str, argv: list[str]) -> None:
    cli = RunCLI(command, argv, base={})
    launch, names = cli.config, _repeated("--model_dir", argv)
    names = names or ([launch.model_dir] if launch.model_dir else [])
    if bool(names) == bool(launch.ckpt_path):
        raise InputError(f"{command} needs one model.\nGive either --model_dir DIR or --ckpt_path FILE.")
    if fixed := next((argument for argument in argv if argument.startswith("--model.")), None):
        raise InputError(f"{fixed} has no effect: a saved model keeps its settings.\nDrop it.")
    cli.launch()
    folder = ranks.from_first(lambda: RunFolder.unused(launch.out, command)) if launch.out else None
    with ranks.first_goes_first():
        saved = [saved_model.load(name) for name in names] or [_from_checkpoint(launch.ckpt_path)]
        cli = RunCLI(command, argv, base={"data": _own_data(saved[0], launch.scheme)})
        config = cli.values()
        data = CorpusDataModule(**config["data"])
        scheme = launch.scheme or _scheme_for(saved[0], data)
        system = predictor([each.system for each in saved], names or [launch.ckpt_path], scheme)
        if system.scheme.name in (data.corpus.name, launch.scheme) and data.corpus.name == "custom":
            # The classes that training scored, and no need for the training files.
            data.corpus.scheme = system.scheme
        data.documents(split)

    trainer = cli.new_trainer(logger=False, enable_checkpointing=False)
    if launch.retune and isinstance(system, Baseline):
        raise InputError("a baseline's threshold cannot be tuned again.\nDrop --retune.")
    if launch.retune and split != "val":
        evaluate(system, data, "val", trainer, launch.retune)
    result = evaluate(system, data, split, trainer, launch.retune if split == "val" else None)
    if not result.scores:
        raise InputError(
            f"the model predicts nothing that {data.corpus.name} has labels for.\nChoose another --config."
        )
    if folder:
        model = names if len(names) > 1 else launch.model_dir or launch.ckpt_path
        record = {key: config[key] for key in ("trainer", "data", "tags")} | _seed(names)
        with folder.claimed({"model": model, "retune": launch.retune, **record}):
            ranks.from_first(lambda: folder.write_results(result.scores, result.predictions))
    print_scores(result.scores)


def _seed(names: list[str]) -> Config:
    """The seed that one model was trained with, for a report, if its run folder is at hand."""
    run = RunFolder(Path(names[0])) if len(names) == 1 else None
    return (
        {"seed_everything": run.read_config().get("seed_everything")} if run and run.config.exists() else {}
    )


def _repeated(flag: str, argv: list[str]) -> list[str]:
    """Every value of a flag, where the parser keeps the last."""
    words = [
        part for word in argv for part in (word.split("=", 1) if word.startswith(f"{flag}=") else [word])
    ]
    return [value for word, value in pairwise(words) if word == flag]


def _own_data(saved: SavedModel, scheme: str | None) -> Config:
    """The data that the model was trained on; of a joint model's corpora, the first with `scheme`."""
    if isinstance(saved.system, JointModel) and scheme:
        member = saved.system.member(scheme)
        names = [name for name, owner in saved.system.member_of.items() if owner is member]
        return saved.joint.get(scheme if scheme in names else names[0], saved.data)
    return saved.data


def _scheme_for(saved: SavedModel, data: CorpusDataModule) -> str | None:
    if not isinstance(saved.system, JointModel) or data.corpus.name == "custom":
        return None
    name = data.corpus.scheme.name
    return name if any(member.scheme.name == name for member in saved.system.member_of.values()) else None


def _from_checkpoint(path: str) -> SavedModel:
    model, run = model_from_checkpoint(path), RunFolder.of_checkpoint(path)
    if not run.config.exists():
        return SavedModel(model, {"corpus": model.description().get("scheme", {}).get("name", "sample")})
    config = run.read_config()
    return SavedModel(model, config["data"], {c["name"]: c["data"] for c in config["joint"]["corpora"]})


def print_scores(scores: Mapping[str, float]) -> None:
    width = max(map(len, scores), default=0)
    for key, value in scores.items():
        print(f"{key:<{width}}  {value:.4f}")
