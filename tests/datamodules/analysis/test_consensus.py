from dataclasses import replace
from itertools import permutations

from datamodules.analysis.consensus import consensus
from datamodules.corpora import open_corpus


def test_the_majority_decides_every_label(labelled):
    versions = [
        labelled("bab", [(0, 1, "support"), (2, 1, "support")], [1], annotator="kim", topic="t", day=1),
        labelled("aab", [(1, 0, "support"), (2, 0, "attack")], [0], annotator="lee", topic="t", day=2),
        labelled("abb", [(1, 0, "support"), (2, 1, "attack")], [0], annotator="max", topic="t"),
    ]
    assert consensus(versions) == [labelled("aab", [(1, 0, "support"), (2, 1, "attack")], [0], topic="t")]


def test_a_tie_goes_to_the_annotator_who_agrees_most_with_the_others(labelled):
    versions = [labelled(types, annotator=types) for types in ("xbbab", "yabab", "zabaa")]
    for order in permutations(versions):
        assert consensus(order) == [labelled("yabab")]


def test_of_two_annotators_the_first_wins_unless_it_gave_no_label(labelled):
    versions = [labelled(["a", None], annotator="lee"), labelled("bb", [(1, 0)], annotator="kim")]
    assert consensus(versions) == [labelled("ab", [(1, 0)])]


def test_three_different_main_units_leave_one(labelled):
    (merged,) = consensus([labelled(3, main=[main], annotator=main) for main in range(3)])
    assert sum(unit.main for unit in merged.units) == 1


def test_several_outgoing_links_are_voted_on_one_by_one(labelled):
    drawn = [
        [(0, 1, "support"), (0, 2, "attack")],
        [(0, 1, "support"), (0, 3, "support")],
        [(0, 2, "attack")],
    ]
    versions = [labelled(4, links, annotator=name) for name, links in enumerate(drawn)]
    assert consensus(versions) == [labelled(4, drawn[0])]


def test_a_document_with_one_annotator_keeps_its_labels(labelled):
    shared = [labelled("ab", annotator=name) for name in ("kim", "lee")]
    alone = labelled("ba", [(0, 1, "attack")], [1], id="alone", annotator="max")
    assert consensus([*shared, alone])[1] == replace(alone, meta={})


def test_the_released_sciarg_consensus_differs_in_one_relation(corpora):
    corpora("sciarg")
    corpus = open_corpus("sciarg_cl")
    released = {document.id: document for document in corpus.documents("test")}
    merged = consensus(corpus.annotations())
    assert {d.id: d.units for d in merged} == {d.id: d.units for d in released.values()}
    pairs = [pair for d in merged for pair in zip(d.links, released[d.id].links, strict=True)]
    assert all((ours.head, ours.tail) == (theirs.head, theirs.tail) for ours, theirs in pairs)
    assert sum(ours.type != theirs.type for ours, theirs in pairs) == 1
