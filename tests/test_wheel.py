import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGES = ("callbacks", "configs", "datamodules", "lightning_modules")


def test_installed_from_a_wheel_it_has_every_file_and_works_outside_the_checkout(tmp_path, tiny_flags):
    source, site = tmp_path / "source", tmp_path / "site"
    for package in PACKAGES:
        shutil.copytree(ROOT / package, source / package, ignore=shutil.ignore_patterns("__pycache__"))
    files = {file.relative_to(source) for file in source.rglob("*") if file.is_file()}
    for name in ("setup.cfg", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-compile", "--no-build-isolation"]
    subprocess.run([*pip, "--target", site, source], check=True)
    assert [file for file in files if not (site / file).exists()] == []

    environment = os.environ | {"PYTHONPATH": str(site)}
    for arguments in (
        ["fit", *tiny_flags, "--trainer.limit_train_batches=1", "--trainer.logger=false", "--out=run"],
        ["predict", "--corpus=sample", "--split=test", "--model_dir=run", "--to=html", "--out=a.html"],
    ):
        command = [sys.executable, site / "bin/argweave", *arguments]
        subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    assert "sample-069" in (tmp_path / "a.html").read_text()
