import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

FIXTURE = Path(__file__).parents[2] / "fixtures" / "v1" / "annotation_project"
# Killed with the answers written to the file, but not committed.
KILLED = """
import os, signal, sys
from datamodules.annotation.project import Project
from lightning_modules.run import main
add = Project.add_answer
def add_and_die(project, given, source):
    project._sql("PRAGMA cache_size = 1")
    add(project, given, "long " * 100_000)
    os.kill(os.getpid(), signal.SIGKILL)
Project.add_answer = add_and_die
main(sys.argv[1:])
"""


def launch(team, step, *flags, program=("-m", "lightning_modules.run")):
    return subprocess.Popen([sys.executable, *program, "annotate", step, team.project, *map(str, flags)])


def test_commands_at_once_lose_no_answer_and_share_no_unit(team):
    sheet = team.export("--units", 1)
    file = team.filled(sheet, **dict.fromkeys(team.asked(sheet), "claim,0"))
    outs = [team.folder / f"{number}.csv" for number in range(2)]
    processes = [launch(team, "import", file, "--annotator", who) for who in ("kim", "lee")]
    processes += [launch(team, "export", "--units", 2, "--out", out) for out in outs]
    assert [process.wait() for process in processes] == [0] * 4
    assert team.status()["annotators"] == {"kim": 1, "lee": 1}
    assert sorted(unit for out in (sheet, *outs) for unit in team.asked(out)) == [
        "a1",
        "a2",
        "a3",
        "b1",
        "b2",
    ]


def test_a_killed_import_leaves_the_earlier_answers_and_can_be_repeated(team):
    sheet = team.export()
    team.answer(sheet, a1="claim,0")
    file = team.filled(sheet, a1="premise,2,support", b1="claim,0")
    assert (
        launch(team, "import", file, "--annotator", "kim", program=("-c", KILLED)).wait() == -signal.SIGKILL
    )
    assert (team.project / "project.sqlite-journal").exists()
    assert team.labels() == {"a1": "claim,0"}
    assert team.run("import", file, "--annotator", "kim") == "Answers: 1 corrected, 1 new.\n"


@pytest.mark.parametrize("statement", ["DELETE FROM answers", "UPDATE answers SET annotator = 'lee'"])
def test_the_file_itself_refuses_to_change_an_answer(team, statement):
    team.answer(team.export(), a1="claim,0")
    with (
        closing(sqlite3.connect(team.project / "project.sqlite")) as db,
        pytest.raises(sqlite3.IntegrityError),
    ):
        db.execute(statement)


def test_a_later_version_asks_for_an_upgrade(team):
    with closing(sqlite3.connect(team.project / "project.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    assert "Upgrade argweave" in team.refused("status")


@pytest.mark.parametrize("content", [b"", b"not a database" * 99])
def test_a_damaged_file_is_named(team, content):
    (team.project / "project.sqlite").write_bytes(content)
    assert "Restore it from a copy" in team.refused("status")


def test_a_project_of_version_1_opens_and_goes_on_in_another_place(team):
    team.project = shutil.copytree(FIXTURE, team.folder / "moved")
    assert team.labels() == {"lights1": "proposal,0,,yes", "lights2": "means,3,by-means"}
    assert [team.status()[key] for key in ("disputed", "out", "open")] == [1, 2, 6]
    team.answer(team.export("--disputed"), "model c", lights3="observation,5,support")
    assert team.status()["disputed"] == 0
    assert len(team.asked(team.export("--units", 2))) == 2
