"""Stand-in files, in the form of the published ones."""

import json

import pytest

from datamodules.corpora import CORPORA
from datamodules.document import Document, Unit
from datamodules.errors import InputError

LINK = {"head": 0, "tail": 1, "type": "support"}
REVIEWS = [
    {"doc_id": "r1", "text": ["The bound is loose.", "It grows with n."], "relations": [LINK, LINK]},
    {"doc_id": "r2", "text": ["Nice\u2028work."], "relations": []},
]
LINES = [json.dumps(review, ensure_ascii=False) for review in REVIEWS]


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_reviews_are_read_with_each_link_once(stand_in, zipped, worded, start, end):
    archive = zipped({"ampere_val.jsonl": start + end.join([*LINES, "", ""])})
    corpus = stand_in("ampere", {"6362430.zip": archive})
    first, second = corpus.documents("val")
    assert (first.id, worded(first)) == ("r1", {("It grows with n.", "support", "The bound is loose.")})
    assert second.links == ()
    assert corpus.left_out == {"repeated links": 1}


@pytest.mark.parametrize("line", [LINES[1][:-5], "[]", '{"doc_id": "r3", "text": ["Unlabelled."]}'])
def test_a_damaged_line_is_named(stand_in, line):
    with pytest.raises(InputError, match=r"ampere_test.jsonl, line 2: .*\n.*zenodo"):
        stand_in("ampere", {"ampere_test.jsonl": f"{LINES[0]}\n{line}"}).documents("test")


def test_a_fact_may_support_an_evaluation_but_not_the_reverse():
    document = Document("r", "ab", (Unit(0, 1, "fact"), Unit(1, 2, "evaluation")))
    broken = CORPORA["ampere"].scheme.link_rule(document)
    assert broken(0, 1)
    assert not broken(1, 0)
