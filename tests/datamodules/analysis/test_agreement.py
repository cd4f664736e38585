import random
from dataclasses import replace
from itertools import combinations
from statistics import fmean

import pytest
from sklearn.metrics import accuracy_score, cohen_kappa_score

from datamodules.analysis.agreement import agreement
from datamodules.document import Document, Unit
from datamodules.errors import InputError

COARSE = {"a": "vowel", "b": "consonant", "c": "consonant"}


def test_every_task_equals_scikit_learns_scores(labelled):
    rng = random.Random(0)
    documents, labels = [], {}
    for name in ("kim", "lee", "max"):
        rows = []
        for number in range(15):
            types, main = rng.choices("abc", k=4), rng.randrange(2)
            links = [(tail, rng.randrange(tail), rng.choice(["support", "attack"])) for tail in (1, 2, 3)]
            documents.append(labelled(types, links, [main], id=str(number), annotator=name))
            for unit, head, relation in [(0, -1, "none"), *links]:
                row = (types[unit], COARSE[types[unit]], head, relation, unit == main)
                rows.append((*row, str(row)))
        labels[name] = list(zip(*rows, strict=True))

    tasks = agreement(documents, COARSE).tasks

    assert list(tasks) == ["unit_type", "coarse_type", "parent", "relation", "main_unit", "all"]
    for column, task in enumerate(tasks.values()):
        pairs = [(first[column], second[column]) for first, second in combinations(labels.values(), 2)]
        kappas = [cohen_kappa_score(*pair) for pair in pairs]
        assert [pair.cohen_kappa for pair in task.pairs] == pytest.approx(kappas)
        assert task.cohen_kappa == pytest.approx(fmean(kappas))
        assert task.accuracy == pytest.approx(fmean(accuracy_score(*pair) for pair in pairs))


def test_confusion_runs_from_the_first_annotator_to_the_second(labelled):
    tasks = agreement([labelled("abb", annotator="lee"), labelled("aab", annotator="kim")]).tasks
    (pair,) = tasks["unit_type"].pairs
    assert (pair.annotators, pair.confusion) == (("kim", "lee"), {"a": {"a": 1, "b": 1}, "b": {"b": 1}})


def test_each_pair_is_compared_on_what_both_labelled(labelled):
    result = agreement(
        [
            labelled("ab", id="1", annotator="kim"),
            labelled("ab", id="1", annotator="lee"),
            labelled("abb", id="2", annotator="lee"),
            labelled(["b", None, None], [], id="2", annotator="max"),
            labelled("aaaa", id="3", annotator="max"),
        ]
    )
    assert (result.documents, result.single_documents, list(result.tasks)) == (2, 1, ["unit_type", "all"])
    pairs = [(pair.annotators, pair.units, pair.accuracy) for pair in result.tasks["unit_type"].pairs]
    assert pairs == [(("kim", "lee"), 2, 1), (("lee", "max"), 1, 0)]


def test_several_outgoing_links_agree_as_a_set(labelled):
    both = [(0, 1, "support"), (0, 2, "attack")]
    documents = [
        labelled(3, links, annotator=name)
        for name, links in [("a", both), ("b", both[::-1]), ("c", both[:1])]
    ]
    tasks = agreement(documents).tasks
    for task in ("parent", "relation"):
        assert [pair.accuracy for pair in tasks[task].pairs] == pytest.approx([1, 2 / 3, 2 / 3])


def test_other_line_ends_do_not_make_other_units():
    unix = Document("d", "a\nb\nc", [Unit(0, 3, "x"), Unit(4, 5, "y")], meta={"annotator": "kim"})
    windows = Document("d", "a\r\nb\r\nc", [Unit(0, 4, "x"), Unit(6, 7, "y")], meta={"annotator": "lee"})
    assert agreement([unix, windows]).tasks["unit_type"].cohen_kappa == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"units": [Unit(0, 1, "a")]}, "unit 1 is 'x' for kim but missing for lee"),
        ({"text": "y x "}, "unit 0 is 'x' for kim but 'y' for lee"),
        ({"units": [Unit(0, 1), Unit(2, 3)]}, "no unit has the same kind of label"),
        ({"id": "other"}, "no document was labelled by two"),
        ({"meta": {"annotator": "kim"}}, "kim labelled document 'd' twice"),
        ({"meta": {}}, "names no annotator"),
    ],
)
def test_versions_that_cannot_be_compared_are_refused(labelled, change, message):
    with pytest.raises(InputError, match=message):
        agreement([labelled("ab", annotator="kim"), replace(labelled("ab", annotator="lee"), **change)])
