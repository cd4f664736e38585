import sqlite3
from contextlib import closing

import pytest


def test_a_half_done_batch_leaves_the_rest_unknown_and_can_be_finished(team):
    sheet = team.export()
    assert (
        team.answer(sheet, a1="premise,2,support", a3="premise", b1=",0") == "Answers: 1 new, 2 unfinished.\n"
    )
    assert "unit 3 ('Caches go stale.') has no head" in team.notes
    assert team.labels() == {"a1": "premise,2,support"}
    assert team.answer(sheet, a1="premise,2,support", a2="claim,0,,yes") == "Answers: 1 known, 1 new.\n"
    assert team.labels() == {"a1": "premise,2,support", "a2": "claim,0,,yes"}
    assert team.status()["batches"] == [{"batch": 1, "asked": 5, "answered": 2, "released": False}]


def test_a_correction_counts_and_an_old_copy_does_not_undo_it(team):
    sheet = team.export()
    old = team.filled(sheet, a1="premise,2,support")
    team.run("import", old, "--annotator", "kim")
    assert team.answer(sheet, "KIM", a1="premise,2,attack") == "Answers: 1 corrected.\n"
    assert team.run("import", old, "--annotator", "kim") == "Answers: 1 outdated.\n"
    assert team.labels() == {"a1": "premise,2,attack"}
    team.run("import", old, "--annotator", "kim", "--revert")
    assert team.labels() == {"a1": "premise,2,support"}
    with closing(sqlite3.connect(team.project / "project.sqlite")) as database:
        assert database.execute("SELECT count(*) FROM answers").fetchone() == (3,)


@pytest.mark.parametrize(
    ("answers", "words"),
    [
        ({"a1": "premis,2,support"}, "Did you mean premise?"),
        ({"a1": "premise,2,supports"}, "Did you mean support?"),
        ({"a1": "premise,1,support"}, "cannot link to unit 1"),
        ({"a1": "premise,2|2,support"}, "unit 2 twice"),
        ({"a1": "premise,9,support"}, "from 1 to 3"),
        ({"a1": "premise,0,support"}, "For no link"),
        ({"a1": "premise,2,none"}, "For no link"),
        ({"a1": "premise,2,support|attack"}, "2 relations for 1 heads"),
        ({"a1": "premise,2,support,perhaps"}, "Write yes"),
        ({"a1": "premise,2|3,support"}, "only one outgoing link"),
        ({"a1": "claim,2,support", "a2": "claim,1,support"}, "cycle"),
        ({"a1": "claim,0", "a2": "claim,0"}, "only one unit with no link"),
        ({"a1": "claim,0,,yes", "a2": "claim,1,support,yes"}, "exactly one main unit"),
        ({"a1": "claim,0", "a2": "claim,1,support", "a3": "claim,1,support"}, "exactly one main unit"),
    ],
)
def test_a_rejected_file_changes_nothing_and_the_error_names_the_place(team, answers, words):
    file = team.filled(team.export(), b1="premise,2,support", **answers)
    message = team.refused("import", file, "--annotator", "kim")
    assert message.startswith((f"error: {file}, line 2: ", f"error: {file}, line 3: "))
    assert words in message


def test_answers_are_checked_together_with_earlier_ones(team):
    sheet = team.export()
    team.answer(sheet, a1="premise,2,support")
    later = team.filled(sheet, a2="premise,1,support")
    message = team.refused("import", later, "--annotator", "kim")
    assert "premise, support of unit 2 (imported earlier)" in message
    team.run("import", later, team.filled(sheet, a1="claim,0,,yes"), "--annotator", "kim")
    assert team.labels() == {"a1": "claim,0,,yes", "a2": "premise,1,support"}


def test_a_link_rule_of_the_scheme_is_enforced(start):
    team = start("--scheme", "essays", texts={"a": ["One line.", "\nAnother."]})
    file = team.filled(team.export(), a1="premise,2,support")
    assert "a link may not leave its paragraph" in team.refused("import", file, "--annotator", "kim")


def test_two_peoples_sheets_are_not_taken_for_one_persons(team):
    sheet = team.export()
    one, other = team.filled(sheet, a1="claim,0"), team.filled(sheet, a1="premise,0")
    assert "Add --annotator NAME" in team.refused("import", one)
    assert f"another answer in {one}, line 2" in team.refused("import", one, other, "--annotator", "kim")


def test_an_answer_for_a_context_unit_is_refused(team):
    sheet = team.export("--units", 1)
    context = next(row for row in team.rows(sheet) if not row["ask"])
    file = team.filled(sheet, **{context["doc_id"] + context["unit"]: "claim,0"})
    assert "only context" in team.refused("import", file, "--annotator", "kim")


@pytest.mark.parametrize(
    ("name", "words"),
    [("x000000-b1-p1", "another project"), ("{}-b7-p1", "no batch 7"), ("", "no batch has")],
)
def test_a_passage_that_the_project_did_not_export_is_refused(team, name, words):
    sheet = team.export()
    cells = {"type": "claim", "head": "0", "passage": name.format(team.rows(sheet)[0]["passage"][:7])}
    assert words in team.refused("import", team.filled(sheet, a1=cells), "--annotator", "kim")
