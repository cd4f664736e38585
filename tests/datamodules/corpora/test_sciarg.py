import csv
from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from datamodules.errors import InputError
from datamodules.formats.sources import walk

HEADER = "doc_id\tadu_pos\tannotator\tmain_unit\taty\tsecond_type\tparent_pos\tafu\ttext"
TEST_FILE = "data/cl/single/test-consensus.tsv"


def row(position, parent, text, doc_id="a1", relation="support"):
    main, relation = ("main", "none") if parent == 0 else ("secondary", relation)
    return f"{doc_id}\t{position}\tzz\t{main}\tproposal\tnone\t{parent}\t{relation}\t{text}"


def table(*rows, end="\n"):
    return end.join([HEADER, *rows, ""])


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_parents_go_by_position_even_when_two_sentences_share_one(stand_in, worded, start, end):
    rows = row(1, 2, "It was named Ph."), row(1, 2, "D. Smith."), row(2, 0, '"Quoted', relation="none")
    rows += (row(3, 2, "In detail.", relation="elaboration"),)
    (document,) = stand_in("sciarg_cl", {TEST_FILE: start + table(*rows, end=end)}).documents("test")
    assert document.main_unit == 2
    assert worded(document) == {
        ("It was named Ph.", "support", '"Quoted'),
        ("D. Smith.", "support", '"Quoted'),
        ("In detail.", "elaboration", '"Quoted'),
    }


@settings(
    derandomize=True,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\t\r\n")), min_size=1, max_size=5))
def test_any_sentence_comes_back_as_written(stand_in, sentences):
    rows = [row(at + 1, at, sentence) for at, sentence in enumerate(sentences)]
    (document,) = stand_in("sciarg_cl", {TEST_FILE: table(*rows)}).documents("test")
    assert [document.unit_text(at) for at in range(len(document.units))] == sentences


def test_every_tenth_training_abstract_is_held_out(stand_in):
    rows = [row(1, 0, "One sentence.", doc_id=number) for number in range(1, 26)]
    corpus = stand_in("sciarg_cl", {"cl/single/training.tsv": table(*rows)})
    assert [document.id for document in corpus.documents("val")] == ["10", "20"]
    assert {int(document.id) for document in corpus.documents("train")} == set(range(1, 26)) - {10, 20}


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (table(row(1, 0, "Whole."))[:-20], "line 2 is cut short"),
        (table(row(1, 7, "Orphan.")), "'7' is missing"),
    ],
)
def test_a_damaged_table_is_named(stand_in, content, fault):
    with pytest.raises(InputError, match=rf"test-consensus.tsv: {fault}.\n.*damaged"):
        stand_in("sciarg_cl", {TEST_FILE: content}).documents("test")


def authors_pairs(corpus, name):
    ending = f"{corpus.domain}/pairs_one/{name}.tsv"
    source = next(source for source in walk(corpus.folder) if source.name.endswith(ending))
    return list(
        csv.DictReader(source.read_bytes().decode().split("\n"), delimiter="\t", quoting=csv.QUOTE_NONE)
    )


def direction(document, pair):
    first, second = int(pair["adu1_pos"]) - 1, int(pair["adu2_pos"]) - 1
    links = {(link.tail, link.head) for link in document.links}
    return "forw" if (first, second) in links else "back" if (second, first) in links else "none"


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("sciarg_cl", {"none": 238, "back": 92, "forw": 43}),
        ("sciarg_bio", {"none": 1548, "back": 215, "forw": 131}),
    ],
)
def test_directions_equal_the_authors_on_every_pair_they_list(real, name, counts):
    corpus, _ = real(name)
    documents = {document.id: document for document in corpus.documents("test")}
    pairs = authors_pairs(corpus, "test-consensus")
    ours = [direction(documents[pair["doc_id"]], pair) for pair in pairs]
    assert ours == [pair["rel_direction"] for pair in pairs]
    assert Counter(ours) == counts


@pytest.mark.parametrize(("name", "annotators"), [("sciarg_cl", 3), ("sciarg_bio", 2)])
def test_each_annotators_directions_equal_the_authors(real, name, annotators):
    corpus, _ = real(name)
    documents = {(document.id, document.meta["annotator"]): document for document in corpus.annotations()}
    assert Counter(doc_id for doc_id, _ in documents) == {
        test.id: annotators for test in corpus.documents("test")
    }
    pairs = authors_pairs(corpus, "test-all-annotators")
    ours = [direction(documents[pair["doc_id"], pair["annotator"]], pair) for pair in pairs]
    assert ours == [pair["rel_direction"] for pair in pairs]


@pytest.mark.parametrize("name", ["sciarg_cl", "sciarg_bio"])
def test_every_abstract_is_a_tree(real, name):
    for document in real(name)[1]:
        parents = {link.tail: link.head for link in document.links}
        tops = range(len(document.units))
        for _ in document.units:
            tops = {parents.get(unit, unit) for unit in tops}
        assert len(tops) == 1
        assert len(parents) == len(document.links) == len(document.units) - 1
