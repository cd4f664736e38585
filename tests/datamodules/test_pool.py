from itertools import pairwise, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datamodules import Document, InputError, Link, Unit
from datamodules.corpora import open_corpus
from datamodules.document import Judged
from datamodules.formats import read_documents, write_documents
from datamodules.pool import Pool, labelled_pool, revealed, subset

SAMPLE = open_corpus("sample").documents("train")


def blank(size):
    return Document("d", "a" * size, [Unit(i, i + 1) for i in range(size)])


def known_pairs(documents):
    return {
        (d.id, *pair) for d in documents for pair in permutations(range(len(d.units)), 2) if d.knows(*pair)
    }


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(0, 7), max_size=4), st.none() | st.integers(1, 4))
def test_the_pairs_are_those_that_brute_force_lists(sizes, window):
    pool = Pool(map(blank, sizes), "pairs", window)
    found = [
        (d, *pair) for item in range(len(pool)) for d, q in pool.questions([item]).items() for pair in q.pairs
    ]
    assert found == [
        (document, head, tail)
        for document, size in enumerate(sizes)
        for head, tail in permutations(range(size), 2)
        if abs(head - tail) <= (window or 99)
    ]


def test_with_heads_given_only_pairs_onto_true_heads_are_asked(make_document):
    pool = labelled_pool([make_document("abc", [(1, 0, "support")])], "pairs", None, heads_given=True)
    assert pool.questions(range(len(pool)))[0].pairs == {(1, 0), (1, 2)}


@pytest.mark.parametrize(
    ("kind", "items", "words"), [("pairs", [1, 2], 6), ("units", [0], 6), ("documents", [0], 10)]
)
def test_each_word_is_read_once(make_document, kind, items, words):
    pool = Pool([make_document(["a", "a b", "a b c", "a b c d"])], kind, window=2)
    pool.take(items)
    assert pool.words_read == words


@pytest.mark.parametrize("kind", ["pairs", "units", "documents"])
def test_revealing_everything_gives_every_link_and_nothing_gives_no_document(kind):
    pool = Pool(SAMPLE, kind, None)
    assert [d.links for d in revealed(SAMPLE, pool, range(len(pool)))] == [d.links for d in SAMPLE]
    assert revealed(SAMPLE, pool, []) == []


@pytest.mark.parametrize("kind", ["pairs", "units", "documents"])
def test_subsets_are_nested_and_of_the_size_asked(kind):
    pool = Pool(SAMPLE, kind, None)
    subsets = [subset(SAMPLE, pool, size, seed=3) for size in (0, 7, 8, 30)]
    assert all(known_pairs(small) < known_pairs(large) for small, large in pairwise(subsets))
    units = sum(d.knows_unit(i) for d in subsets[-1] for i in range(len(d.units)))
    assert {"pairs": len(known_pairs(subsets[-1])), "units": units, "documents": len(subsets[-1])}[kind] == 30
    assert known_pairs(subset(SAMPLE, pool, 30, seed=4)) != known_pairs(subsets[-1])


def test_what_was_never_labelled_cannot_be_revealed(make_document):
    partly = make_document("abc", [(0, 1, "support"), (0, 2, "attack")]).only(
        Judged(pairs=frozenset({(0, 1)}))
    )
    again = partly.only(Judged(units=frozenset({1, 2})))
    assert (again.judged, again.links) == (Judged(pairs=frozenset({(0, 1)})), (Link(0, 1, "support"),))


@pytest.mark.parametrize("to", ["jsonl", "brat", "label_studio"])
def test_a_partly_labelled_document_survives_a_round_trip(tmp_path, to):
    partly = SAMPLE[0].only(Judged(frozenset({1}), frozenset({(0, 2)})))
    out = tmp_path / ("out" if to == "brat" else "out.json")
    write_documents([partly], to, out)
    (again,) = read_documents([out])
    assert (again.judged, again.links, again.units) == (partly.judged, partly.links, partly.units)


@pytest.mark.parametrize("to", ["csv", "aif"])
def test_a_format_that_would_call_unknown_pairs_unlinked_refuses(tmp_path, to):
    with pytest.raises(InputError, match="only in part"):
        write_documents([SAMPLE[0].only(Judged(frozenset({1})))], to, tmp_path / "out.x")


@pytest.mark.parametrize("judged", ['{"units": [9]}', '{"pairs": [[0]]}', '{"units": ["0"]}', "[0]"])
def test_a_bad_judged_key_names_its_line(tmp_path, judged):
    (tmp_path / "a.jsonl").write_text(f'{{"text": ["a", "b"], "links": [], "judged": {judged}}}')
    with pytest.raises(InputError, match=r"a\.jsonl, line 1.*judged"):
        list(read_documents([tmp_path / "a.jsonl"]))
