"""One run per fold, and their mean."""

from pathlib import Path
from statistics import fmean

from datamodules import ranks
from datamodules.datamodule import CorpusDataModule
from lightning_modules.cli import RunCLI
from lightning_modules.failures import resumable
from lightning_modules.loops.training import Run, train_once
from lightning_modules.run_folder import Config, RunFolder


def cross_validate(cli: RunCLI, config: Config, out: str | None, resume: bool) -> Run:
    CorpusDataModule(**config["data"])  # refuses a bad number of folds
    if resume and out:
        folder = RunFolder(Path(out))
        ranks.from_first(lambda: folder.check_same(config))
    else:
        folder = ranks.from_first(lambda: RunFolder.unused(out, config["data"]["corpus"]))
    hint = f"To resume, run the same command with --ckpt_path last --out {folder.path}"
    with resumable(hint), folder.claimed(config, resume):
        results = []
        for fold in range(config["data"]["folds"]):
            fold_config = {**config, "data": {**config["data"], "fold": fold}}
            results.append(train_once(cli, fold_config, folder.path / f"fold-{fold}").metrics)
        keys = dict.fromkeys(key for metrics in results for key in metrics if not key.startswith("left_out/"))
        means = {key: fmean(metrics[key] for metrics in results if key in metrics) for key in keys}
        ranks.from_first(lambda: folder.write_results(means, []))
    return Run(folder, means, [])
