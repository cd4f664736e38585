"""What a finished run leaves in its folder."""

import shutil

from datamodules.formats import write_documents
from lightning_modules import saved_model
from lightning_modules.loops.assembly import Part
from lightning_modules.loops.evaluation import Evaluation
from lightning_modules.model_card import model_card
from lightning_modules.run_folder import Config, RunFolder
from lightning_modules.saved_model import System


def data_counts(parts: dict[str, Part]) -> dict[str, float]:
    metrics: dict[str, float] = {}
    for name, part in parts.items():
        prefix = f"left_out/{name}" if len(parts) > 1 else "left_out"
        for place, reasons in {"reader": part.data.corpus.left_out, **part.data.left_out}.items():
            for reason, count in reasons.items():
                metrics[f"{prefix}/{place}/{reason.removesuffix(' left out').replace(' ', '_')}"] = count
    first = next(iter(parts.values())).data
    return metrics | ({} if first.train_size is None else {f"train/{first.size_unit}": first.train_size})


def save_run(
    folder: RunFolder,
    system: System,
    config: Config,
    parts: dict[str, Part],
    metrics: dict[str, float],
    test: Evaluation,
) -> None:
    corpora = [(part.data.corpus, len(part.data.documents("train"))) for part in parts.values()]
    saved_model.save(folder.model, system, config, model_card(config, system, corpora, metrics))
    for name, predictions in test.further.items():
        write_documents(predictions, "jsonl", folder.path / f"predictions-{name}.jsonl")
    folder.write_results(metrics, test.predictions)
    if not config["keep_checkpoints"]:
        shutil.rmtree(folder.checkpoints, ignore_errors=True)
