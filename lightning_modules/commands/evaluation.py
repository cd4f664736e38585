"""What `validate` and `test` share."""

from collections.abc import Mapping

from datamodules.datamodule import CorpusDataModule
from datamodules.errors import InputError
from lightning_modules import saved_model
from lightning_modules.checkpoints import model_from_checkpoint
from lightning_modules.cli import RunCLI
from lightning_modules.loops.evaluation import evaluate
from lightning_modules.model import ArgumentModel
from lightning_modules.run_folder import RunFolder
from lightning_modules.saved_model import SavedModel


def evaluate_saved(command: str, split: str, argv: list[str]) -> None:
    launch = RunCLI(command, argv, base={}).config
    if bool(launch.model_dir) == bool(launch.ckpt_path):
        raise InputError(f"{command} needs one model.\nGive either --model_dir DIR or --ckpt_path FILE.")
    if fixed := next((argument for argument in argv if argument.startswith("--model.")), None):
        raise InputError(f"{fixed} has no effect: a saved model keeps its settings.\nDrop it.")
    folder = RunFolder.unused(launch.out, command) if launch.out else None
    saved = saved_model.load(launch.model_dir) if launch.model_dir else _from_checkpoint(launch.ckpt_path)
    cli = RunCLI(command, argv, base={"data": saved.data})
    config = cli.values()
    data = CorpusDataModule(**config["data"])
    if data.corpus.name == saved.system.scheme.name:
        # The classes that training scored, and no need for the training files.
        data.corpus.scheme = saved.system.scheme
    if isinstance(saved.system, ArgumentModel):
        data.use(saved.system.layout, saved.system.scheme)
    trainer = cli.new_trainer(logger=False, enable_checkpointing=False)
    if launch.retune:
        if not isinstance(saved.system, ArgumentModel):
            raise InputError("a baseline's threshold cannot be tuned again.\nDrop --retune.")
        saved.system.retune = launch.retune
        if split != "val":
            evaluate(saved.system, data, "val", trainer)
    result = evaluate(saved.system, data, split, trainer)
    if not result.scores:
        raise InputError(
            f"the model predicts nothing that {data.corpus.name} has labels for.\nChoose another --config."
        )
    if folder:
        folder.claim(
            {
                "model": launch.model_dir or launch.ckpt_path,
                "retune": launch.retune,
                "trainer": config["trainer"],
                "data": config["data"],
            }
        )
        folder.write_results(result.scores, result.predictions)
    print_scores(result.scores)


def _from_checkpoint(path: str) -> SavedModel:
    model, run = model_from_checkpoint(path), RunFolder.of_checkpoint(path)
    return SavedModel(
        model, run.read_config()["data"] if run.config.exists() else {"corpus": model.scheme.name}
    )


def print_scores(scores: Mapping[str, float]) -> None:
    width = max(map(len, scores), default=0)
    for key, value in scores.items():
        print(f"{key:<{width}}  {value:.4f}")
