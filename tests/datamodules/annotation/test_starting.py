import json

import pytest

from lightning_modules.run import main


def test_plain_text_is_split_and_a_corpus_lends_its_scheme(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("Tests are slow. Cache them.")
    assert (
        main(["annotate", "start", str(tmp_path / "p"), str(tmp_path / "a.txt"), "--scheme", "ampere"]) == 0
    )
    capsys.readouterr()
    assert main(["annotate", "status", str(tmp_path / "p"), "--json"]) == 0
    status = json.loads(capsys.readouterr().out)
    assert (status["open"], status["scheme"]["link_types"]) == (2, ["support", "attack"])


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ([], "no link types"),
        (["--link_types", "none"], "Rename it"),
        (["--link_types", "a|b"], "Rename it"),
        (["--scheme", "esays"], "Did you mean essays?"),
        (["--scheme", "essays", "--strategy", "bold"], "Did you mean bald?"),
    ],
)
def test_a_refused_start_leaves_nothing(tmp_path, refused, flags, words):
    (tmp_path / "a.txt").write_text("Tests are slow.")
    assert words in refused("annotate", "start", tmp_path / "p", tmp_path / "a.txt", *flags)
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


def test_nothing_takes_a_projects_place(team):
    team.answer(team.export(), a1="claim,0")
    assert "in use" in team.refused("start", team.folder / "texts.jsonl", "--scheme", "cdcp")
    assert "could overwrite" in team.refused("corpus", "--out", team.project / "project.sqlite")


def test_blank_units_are_not_asked_about(start):
    team = start(texts={"a": ["One.", " ", "Two."], "b": [""]})
    assert [row["text"] for row in team.rows(team.export())] == ["One.", "Two."]
