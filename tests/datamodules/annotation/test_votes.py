import pytest


@pytest.mark.parametrize("other", ["claim,2,support", "premise,3,support", "premise,2,attack", "premise,0"])
def test_a_tie_is_no_label_until_a_further_vote(team, other):
    sheet = team.export()
    team.answer(sheet, "kim", a1="premise,2,support", b1="claim,0")
    team.answer(sheet, "lee", a1=other, b1="claim,0")
    assert team.labels() == {"b1": "claim,0"}
    assert "a, unit 1 ('Tests are slow 🐢.'): disputed, since the votes are tied" in team.run("status")
    third = team.export("--disputed")
    assert team.asked(third) == {"a1"}
    team.answer(third, "max", a1=other)
    assert team.labels() == {"a1": other, "b1": "claim,0"}
    (row,) = team.status()["disagreements"]
    assert (row["disputed"], row["answers"]["kim"]) == (None, "premise, support of unit 2")


def test_type_and_link_are_separate_votes(team):
    sheet = team.export()
    for who, answer in {
        "kim": "claim,2,support",
        "lee": "premise,2,support",
        "max": "premise,3,attack",
    }.items():
        team.answer(sheet, who, a1=answer)
    assert team.labels() == {"a1": "premise,2,support"}


def test_answers_that_break_the_scheme_only_together_are_kept_but_give_no_label(team):
    sheet = team.export()
    team.answer(sheet, "kim", a1="premise,2,support", a3="premise,1,attack")
    team.answer(sheet, "lee", a2="premise,1,support")
    assert team.labels() == {"a3": "premise,1,attack"}
    assert [row["disputed"] for row in team.status()["disagreements"]] == ["links may not form a cycle"] * 2


def test_a_later_batch_holds_a_persons_latest_word_whatever_the_order_of_import(team):
    sheet = team.export()
    team.answer(sheet, "kim", a1="claim,0")
    team.answer(sheet, "lee", a1="premise,0")
    team.answer(team.export("--disputed"), "kim", a1="premise,0")
    team.answer(sheet, "kim", a1="claim,0")
    assert team.labels() == {"a1": "premise,0"}


def test_kappa_is_that_of_a_worked_example(team):
    sheet = team.export()
    team.answer(sheet, "kim", a1="claim,0", b1="premise,0")
    team.answer(sheet, "lee", a1="claim,0", b1="claim,0")
    # Observed 1/2; by chance (3/4)² + (1/4)² = 5/8.
    assert team.status()["kappa"] == {"type": pytest.approx(-1 / 3), "head": None}
