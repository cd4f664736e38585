"""One run per fold, and their mean."""

from statistics import fmean

from datamodules.datamodule import CorpusDataModule
from lightning_modules.cli import Config, RunCLI
from lightning_modules.loops.training import Run, train
from lightning_modules.run_folder import RunFolder


def cross_validate(cli: RunCLI, config: Config, out: str | None) -> Run:
    CorpusDataModule(**config["data"])  # refuses a bad number of folds
    folder = RunFolder.unused(out, config["data"]["corpus"])
    results = []
    for fold in range(config["data"]["folds"]):
        fold_config = {**config, "data": {**config["data"], "fold": fold}}
        results.append(train(cli, fold_config, str(folder.path / f"fold-{fold}")).metrics)
    keys = dict.fromkeys(key for metrics in results for key in metrics if not key.startswith("left_out/"))
    means = {key: fmean(metrics[key] for metrics in results if key in metrics) for key in keys}
    folder.claim(config)
    folder.write_results(means, [])
    return Run(folder, means, [])
