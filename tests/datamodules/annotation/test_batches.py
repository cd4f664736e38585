from datamodules.annotation.batches import add_batch
from datamodules.annotation.items import Item
from datamodules.annotation.project import open_project


def test_no_unit_is_picked_twice_whatever_the_budget_counts(team):
    first, second = team.asked(team.export("--units", 3)), team.asked(team.export("--documents", 9))
    assert len(first) == 3
    assert second == {"a1", "a2", "a3", "b1", "b2"} - first
    assert "--batch N" in team.refused("export", "--units", 1, "--out", team.folder / "more.csv")


def test_release_puts_back_only_the_unanswered_and_late_answers_still_count(team):
    sheet = team.export()
    team.answer(sheet, a1="claim,0")
    assert team.run("release", "--batch", 1) == "Put 4 units of batch 1 back.\n"
    team.answer(sheet, b1="claim,0")
    again = team.export("--units", 9)
    assert team.asked(again) == {"a2", "a3", "b2"}
    assert team.rows(again)[0]["earlier"] == "claim, no link"


def test_a_batch_can_be_written_again_but_never_over_a_file(suggested):
    first = suggested.export("--batch", 1)
    assert suggested.export("--batch", 1).read_bytes() == first.read_bytes()
    assert "claim" not in suggested.export("--batch", 1, "--blind").read_text("utf-8")
    assert "may hold someone's work" in suggested.refused("export", "--units", 1, "--out", first)


def test_context_reaches_a_window_to_each_side(start, make_document):
    texts = [f"Unit {number}." for number in range(12)]
    team = start("--window", 2, texts={"a": texts})
    prediction = make_document(texts, [(1, 0, "rebuts"), (0, 10, "support")], ["claim"] + ["other"] * 11)
    with open_project(team.project, write=True) as project:
        add_batch(project, [Item(0, 0), Item(0, 3), Item(0, 10)], {0: prediction})
    rows = team.rows(team.export("--batch", 1))
    assert [(row["passage"][-1], int(row["unit"])) for row in rows] == [
        *(("1", unit) for unit in range(1, 7)),
        *(("2", unit) for unit in range(9, 13)),
    ]
    # Labels outside the scheme, and a head outside the window, are not suggested.
    offered = [(r["suggested_type"], r["suggested_head"], r["suggested_relation"]) for r in rows if r["ask"]]
    assert offered == [("claim", "2", ""), ("", "0", ""), ("", "", "")]
