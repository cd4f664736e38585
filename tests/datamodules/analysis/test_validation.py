from itertools import permutations, product

import pytest

from datamodules.analysis.validation import problems
from datamodules.corpora import CORPORA
from datamodules.document import Document, Link, Unit
from datamodules.scheme import Scheme

TREE, FOREST, GRAPH = (Scheme(name, structure=name) for name in ("tree", "forest", "graph"))
FULL = Scheme("full", ("claim", "premise"), ("support",), "tree", main_unit=True)


def faults(document, scheme):
    return [(problem.rule, problem.units) for problem in problems(document, scheme)]


def test_of_all_graphs_on_four_units_cayleys_numbers_are_valid(labelled):
    pairs = list(permutations(range(4), 2))
    graphs = [
        labelled(4, [pair for pair, kept in zip(pairs, choice, strict=True) if kept])
        for choice in product((False, True), repeat=len(pairs))
    ]
    valid = [sum(not problems(graph, scheme) for graph in graphs) for scheme in (TREE, FOREST, GRAPH)]
    assert valid == [4**3, 5**3, 2**12]


def test_each_structural_fault_names_its_units(labelled):
    document = labelled(8, [(0, 1), (1, 0), (2, 0), (3, 4), (4, 5), (5, 3), (5, 6)])
    shared = [("outgoing_links", (5, 3, 6)), ("cycle", (0, 1)), ("cycle", (3, 4, 5))]
    assert faults(document, FOREST) == shared
    assert faults(document, TREE) == [*shared, ("roots", (6, 7))]


def test_a_problem_reads_as_a_sentence(labelled):
    (problem,) = problems(labelled(3, [(0, 1), (1, 2), (2, 0)], id="r1", annotator="kim"), TREE)
    assert str(problem) == "In document 'r1' by kim, the links between units 0, 1 and 2 form a cycle."


def test_a_long_cycle_is_found_and_told_briefly(labelled):
    (problem,) = problems(labelled(20_000, [(at, (at + 1) % 20_000) for at in range(20_000)]), TREE)
    assert len(problem.units) == 20_000
    assert "9 and 19990 more" in str(problem)


@pytest.mark.parametrize(
    ("main", "expected"), [([], [("main_unit", ())]), ([1], []), ([0, 1], [("main_unit", (0, 1))])]
)
def test_exactly_one_unit_is_main(labelled, main, expected):
    assert faults(labelled(2, [(1, 0)], main), FULL) == expected


def test_unknown_labels_are_reported_once_each(labelled):
    document = labelled(["claim", "hunch", "hunch"], [(1, 0, "support"), (2, 0, "cheers")], main=[0])
    assert faults(document, FULL) == [("unit_type", (1, 2)), ("link_type", (2,))]
    assert faults(document, TREE) == []


def test_what_is_unlabelled_is_no_fault(labelled):
    assert faults(labelled(["claim", None, None]), FULL) == []
    assert faults(labelled(0, []), FULL) == []


def test_a_subjective_unit_may_not_support_a_factual_one_in_ampere(labelled):
    document = labelled(["fact", "evaluation", "fact"], [(1, 0, "support"), (2, 1, "support")])
    assert faults(document, CORPORA["ampere"].scheme) == [("link_rule", (1, 0))]


def test_a_link_may_not_leave_its_paragraph_in_essays():
    document = Document("d", "a b\nc", [Unit(0, 1), Unit(2, 3), Unit(4, 5)], [Link(0, 1), Link(0, 2)])
    assert faults(document, CORPORA["essays"].scheme) == [("link_rule", (2, 0))]
