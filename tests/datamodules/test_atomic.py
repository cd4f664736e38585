import os

import pytest

from datamodules.atomic import replacing
from datamodules.errors import InputError


def test_a_failure_keeps_the_old_file_and_leaves_nothing_behind(tmp_path):
    (tmp_path / "out").write_text("good")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "out") as staged:
        staged.write_text("half")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "good")]


@pytest.mark.parametrize("inside", [False, True])
def test_a_folder_replaces_a_folder_even_the_working_one(tmp_path, monkeypatch, inside):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/old").touch()
    monkeypatch.chdir(tmp_path / "out" if inside else tmp_path)
    with replacing(tmp_path / "out") as staged:
        staged.mkdir()
        (staged / "new").touch()
    assert os.listdir("." if inside else "out") == ["new"]  # noqa: PTH208


def test_a_file_never_replaces_a_folder(tmp_path):
    (tmp_path / "out").mkdir()
    with pytest.raises(InputError, match="is a folder"), replacing(tmp_path / "out") as staged:
        staged.touch()


def test_a_link_and_the_permissions_of_its_target_stay(tmp_path):
    (tmp_path / "real").touch(mode=0o600)
    (tmp_path / "link").symlink_to("real")
    with replacing(tmp_path / "link") as staged:
        staged.write_text("new")
    assert (tmp_path / "real").read_text() == "new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600
