import json
import subprocess
import sys

import pytest

from lightning_modules.run import main

RELATION = {"relation/paper_macro_f1", "relation/strict_macro_f1", "relation/link_f1"}
TREE = {"direction/macro_f1", "relation_type/weighted_f1"}
SCIARG_TYPES = ["motivation_problem", "proposal", "result"]
GRAPH = [(0, 1, "support"), (2, 1, "attack")]
ARGUMENT = [(1, 0, "support"), (1, 2, "support")]


def line(name="a", links=None, types=None, main=None, text="One. Two. Six.", starts=(0, 5, 10), **meta):
    units = [{"start": start, "end": start + 4} for start in starts]
    for unit, label in zip(units, types or (), strict=False):
        unit["type"] = label
    if main is not None:
        units[main]["main"] = True
    values = {"id": name, "text": text, "units": units, "meta": meta}
    if links is not None:
        values["links"] = [dict(zip(("head", "tail", "type"), link, strict=False)) for link in links]
    return json.dumps(values) + "\n"


@pytest.fixture
def arguments(tmp_path):
    def write(gold, predicted):
        (tmp_path / "gold.jsonl").write_text("".join(gold))
        (tmp_path / "pred.jsonl").write_text("".join(predicted))
        return ["score", "--gold", str(tmp_path / "gold.jsonl"), "--pred", str(tmp_path / "pred.jsonl")]

    return write


@pytest.fixture
def score(arguments, capsys):
    def run(gold, predicted):
        assert main([*arguments(gold, predicted), "--json", "--resamples", "20"]) == 0
        return {key: value for key, value in json.loads(capsys.readouterr().out).items() if "/" in key}

    return run


def test_a_false_link_onto_a_false_head_costs_nothing_under_the_papers_score(score):
    found = score([line(links=[(0, 1, "support")])], [line(links=[(0, 1, "support"), (2, 1, "support")])])
    assert found["relation/paper_macro_f1"] == 1
    assert found["relation/link_f1"] == pytest.approx(2 / 3)
    assert found["relation/strict_macro_f1"] == pytest.approx((2 / 3 + 8 / 9) / 2)


@pytest.mark.parametrize(
    ("gold", "predicted", "keys"),
    [
        (line(links=GRAPH), line(links=[]), RELATION),
        (line(links=ARGUMENT, types="abc", main=1), line(links=ARGUMENT), RELATION | TREE),
        (line(links=ARGUMENT), line(links=[(1, 0)]), {"relation/link_f1", "direction/macro_f1"}),
        (line(links=[(1, 0)]), line(links=ARGUMENT), {"relation/link_f1", "direction/macro_f1"}),
        (line(links=ARGUMENT, types="abc"), line(types="abb"), {"unit_type/weighted_f1"}),
        (line(links=ARGUMENT, main=1), line(main=0), {"main_unit/macro_f1"}),
        (
            line(links=ARGUMENT, types=SCIARG_TYPES, main=1),
            line(links=ARGUMENT, types=SCIARG_TYPES, main=1),
            RELATION
            | TREE
            | {"unit_type/weighted_f1", "main_unit/macro_f1"}
            | {"direction/released_macro_f1", "unit_type/coarse_weighted_f1"},
        ),
    ],
    ids=["graph", "links only", "untyped guess", "untyped gold", "types only", "main only", "sciarg"],
)
def test_the_labels_of_both_files_decide_the_scores(score, gold, predicted, keys):
    assert set(score([gold], [predicted])) == keys


def test_classes_come_from_the_gold_file(arguments, capsys):
    main([*arguments([line(links=ARGUMENT)], [line(links=[(1, 0, "support"), (1, 2, "attack")])]), "--json"])
    out, err = capsys.readouterr()
    assert json.loads(out)["relation/strict_macro_f1"] == pytest.approx((1 + 2 / 3) / 2)
    assert "count as wrong: attack" in err


def test_documents_are_matched_by_id_and_annotator(score):
    gold = [line("a", GRAPH, annotator="x"), line("a", ARGUMENT, annotator="y"), line("b", [])]
    assert set(score(gold, gold[::-1]).values()) == {1}


def test_one_prediction_is_scored_against_every_annotator(score):
    gold = [line(links=GRAPH, annotator="x"), line(links=ARGUMENT, annotator="y")]
    assert score(gold, [line(links=GRAPH)])["relation/link_f1"] == 0.5


def test_other_line_ends_are_the_same_units(score):
    windows = line(links=GRAPH, text="One.\r\nTwo.\r\nSix.", starts=(0, 6, 12))
    assert set(score([line(links=GRAPH, text="One.\nTwo.\nSix.")], [windows]).values()) == {1}


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ([line("a", [])], "no prediction for document 'b'"),
        ([line(name, []) for name in "abcdefg"], "lacks documents 'c', 'd', 'e' and 2 more"),
        ([line("a", []), line("b", [], starts=(0, 5))], "'b' has 2 units, but 3"),
        ([line("a", []), line("b", [], starts=(0, 6, 10))], "'b', unit 1: its text (6 to 10) differs"),
        ([line("a"), line("b")], "no kind of label in common"),
    ],
)
def test_files_that_do_not_match_get_one_message(arguments, capsys, predicted, message):
    assert main(arguments([line("a", GRAPH), line("b", GRAPH)], predicted)) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert message in err
    assert "gold.jsonl" in err
    assert "pred.jsonl" in err


def test_the_tables_show_scores_intervals_classes_and_distances(arguments, capsys):
    gold = [line("a", GRAPH, subset="one"), line("b", GRAPH, subset="two")]
    assert main(arguments(gold, [line("a", GRAPH), line("b", [])])) == 0
    rows = [" ".join(row.split()) for row in capsys.readouterr().out.splitlines()]
    assert "relation/link_f1 0.6667 0.0000 to 1.0000 1.0000 0.0000" in rows
    assert "attack 1.0000 0.5000 0.6667 2 1" in rows
    assert "1 before 1.0000 0.5000 0.6667 2 1" in rows


def test_scoring_imports_neither_torch_nor_scikit_learn(arguments):
    program = (
        "import sys; from lightning_modules.run import main; "
        "sys.exit(main(sys.argv[1:]) or 'torch' in sys.modules or 'sklearn' in sys.modules)"
    )
    command = [sys.executable, "-c", program, *arguments([line(links=GRAPH)], [line(links=GRAPH)])]
    assert subprocess.run(command, capture_output=True).returncode == 0
