import re
import shlex

import pytest

from configs import bundled
from datamodules.corpora import CORPORA, open_corpus
from lightning_modules.baselines import BASELINES
from lightning_modules.cli import RunCLI
from lightning_modules.heads import head_weights
from lightning_modules.settings import ModelSettings


@pytest.mark.parametrize("name", bundled())
def test_the_command_that_opens_each_config_makes_a_valid_run(name):
    command = re.search(r"lightning_modules\.run fit([^`\n]*)", bundled()[name].read_text().splitlines()[0])[
        1
    ]
    config = RunCLI("fit", [word for word in shlex.split(command) if word != "--print_config"]).values()
    settings = ModelSettings(**config["model"])
    assert config["baseline"] in (None, *BASELINES)
    if name != "custom":
        assert head_weights(settings, open_corpus(config["data"]["corpus"]).scheme) == settings.heads


def test_every_corpus_and_baseline_has_a_config():
    assert {*CORPORA, *BASELINES} <= set(bundled())


def test_later_configs_and_flags_win():
    flags = ["--config", "cdcp", "--config", "hua_wang", "--config=cpu", "--model.window", "5"]
    model = RunCLI("fit", flags).values()["model"]
    assert (model["heads"], model["layout"], model["window"]) == ({"relation": 1}, "window", 5)
    assert model["encoder"].endswith("MiniLM-L6-v2")
