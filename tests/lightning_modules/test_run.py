import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    "argv",
    [["--help"], ["stats", "--corpus", "sample"], ["convert", "--corpus", "sample"], ["score", "--help"]],
)
def test_commands_without_a_model_do_not_import_torch(argv):
    command = [sys.executable, "-X", "importtime", "-m", "lightning_modules.run", *argv]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "datamodules.errors" in imported
    assert "torch" not in imported


def test_an_unknown_command_gets_a_suggestion(refused):
    assert "Did you mean predict?" in refused("predcit")
