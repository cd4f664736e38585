import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datamodules.layouts import LAYOUTS

pytestmark = pytest.mark.parametrize("name", LAYOUTS)

# Empty, blank, invisible, ordinary and over-long units.
TEXTS = st.sampled_from(["", " ", "\u200b"]) | st.integers(1, 40).map(lambda words: "a " * words)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(texts=st.lists(TEXTS, max_size=12), window=st.none() | st.integers(1, 4), limit=st.integers(16, 60))
def test_every_unit_is_read_once_within_the_limits(layout, make_document, name, texts, window, limit):
    example = layout(name, limit, window=window).whole(make_document(texts))
    assert [unit for unit, _ in example.units] == list(range(len(texts)))
    assert all(len(ids) <= limit for ids in example.sequences)
    covered = [(row, token) for row, start, end in example.slots for token in range(start, end)]
    assert len(covered) == len(set(covered))
    assert all(0 <= start < end <= len(example.sequences[row]) for row, start, end in example.slots)
    pairs = [(head, tail) for head, tail, _, _ in example.pairs]
    assert len(pairs) == len(set(pairs))
    assert all(0 < abs(head - tail) <= (window or 12) for head, tail in pairs)
    assert {(unit, unit + 1) for unit in range(len(texts) - 1)} <= set(pairs)


def test_text_that_spells_a_special_token_stays_text(layout, make_document, spelled, name):
    example = layout(name, with_pairs=False).whole(make_document(["a [SEP] b [CLS]"]))
    (sequence,) = spelled(example)
    assert (sequence.count("[SEP]"), sequence.count("[CLS]")) == (1, 1)


def test_with_heads_given_only_true_heads_are_paired(layout, make_document, name):
    document = make_document("abcd", links=[(0, 2, "support")])
    example = layout(name, heads_given=True).whole(document)
    assert [(head, tail) for head, tail, _, _ in example.pairs] == [(0, 1), (0, 2), (0, 3)]
