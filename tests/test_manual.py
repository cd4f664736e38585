import re
import shlex
from pathlib import Path

import pytest

from configs import bundled
from lightning_modules.run import COMMANDS, main
from scripts import results_page

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands(text):
    code = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).replace("\\\n", " ")
    lines = re.findall(r"^argweave (.*)", code, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_command_and_config_exists(page):
    text = page.read_text()
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        file = page.parent / target if target else page
        assert file.exists()
        assert not anchor or anchor in anchors(file)
    assert {command[0] for command in commands(text)} <= set(COMMANDS)
    assert set(re.findall(r"--config ([a-z]\w*)\b(?![./])", text)) <= set(bundled())


def test_the_tables_of_results_are_those_of_the_committed_records():
    page = results_page.PAGE.read_text(encoding="utf-8")
    emptied = results_page.BLOCK.sub(r"\1\4", page)
    assert emptied != page
    assert results_page.filled(emptied) == page


def test_the_readmes_quick_commands_run(tiny_flags, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    quick = commands((ROOT / "README.md").read_text().partition("## Try it")[2].partition("\n## ")[0])
    assert len(quick) >= 5
    for command in quick:
        trains = command[0] in ("fit", "pretrain", "transfer", "active")
        short = [*tiny_flags, "--trainer.limit_train_batches=1", "--trainer.logger=false"] if trains else []
        assert main([*command, *short]) == 0, command
