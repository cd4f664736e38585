import re
import shlex
from dataclasses import asdict
from pathlib import Path

import pytest

from configs import bundled
from datamodules.corpora import CORPORA, open_corpus
from lightning_modules.baselines import BASELINES
from lightning_modules.cli import RunCLI
from lightning_modules.commands import sweep
from lightning_modules.heads import head_weights
from lightning_modules.loops.active import Simulation
from lightning_modules.loops.active_plan import ActivePlan
from lightning_modules.loops.assembly import as_pretraining, pretrains
from lightning_modules.loops.transfer import Transfer
from lightning_modules.loops.transfer_plan import TransferPlan
from lightning_modules.settings import ModelSettings


def check_run(config):
    settings = ModelSettings(**config["model"])
    assert config["baseline"] in (None, *BASELINES)
    if pretrains(config):
        assert as_pretraining(config)["model"]["heads"] == settings.heads
    elif config["data"]["corpus"] != "custom":
        assert head_weights(settings, open_corpus(config["data"]["corpus"]).scheme)


def check_command(command, argv):
    if command == "sweep":
        plan, points, _ = sweep.parse(argv)
        # The first point and the last; the others differ from them by one axis's value.
        for point in (points[0], points[-1]):
            check_command(plan.command, point.argv)
    elif command == "transfer":
        cli = RunCLI(command, argv, plan=TransferPlan)
        plan = cli.plan()
        chains = plan.expanded()
        assert all(plan.stage(name) for chain in chains for name in chain)
        cli.config.transfer.chains = [list(chains[-1])]
        for stage in Transfer(cli, Path("unused")).stages.values():
            check_run(stage.config)
    elif command == "active":
        check_run(Simulation(RunCLI(command, argv, plan=ActivePlan), Path("unused")).config)
    else:
        config = RunCLI(command, argv).values()
        check_run(as_pretraining(config) if command == "pretrain" else config)


@pytest.mark.parametrize("name", bundled())
def test_the_command_that_opens_each_config_is_valid(name, monkeypatch):
    # One config starts from a model that another trains.
    monkeypatch.setattr("lightning_modules.saved_model.source_settings", lambda _: asdict(ModelSettings()))
    line = re.search(r"lightning_modules\.run ([^`\n]*)", bundled()[name].read_text().splitlines()[0])[1]
    command, *argv = (word for word in shlex.split(line) if word != "--print_config")
    check_command(command, argv)


def test_every_corpus_and_baseline_has_a_config_and_no_two_share_a_name():
    assert {*CORPORA, *BASELINES} <= set(bundled())
    assert len(bundled()) == len(list(bundled()["defaults"].parent.rglob("*.yaml")))


def test_later_configs_and_flags_win():
    flags = ["--config", "cdcp", "--config", "hua_wang", "--config=cpu", "--model.window", "5"]
    model = RunCLI("fit", flags).values()["model"]
    assert (model["heads"], model["layout"], model["window"]) == ({"relation": 1}, "window", 5)
    assert model["encoder"].endswith("MiniLM-L6-v2")
