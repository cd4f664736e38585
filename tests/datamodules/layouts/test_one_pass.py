from hypothesis import given, settings
from hypothesis import strategies as st

from datamodules import Document, Unit
from datamodules.layouts.one_pass import best_chunks


def test_a_short_document_is_one_sequence(layout, make_document, spelled):
    example = layout("one_pass").whole(make_document(["a b", "c"]))
    assert spelled(example) == ["[CLS] a b [SEP] c [SEP]"]
    assert example.slots == [(0, 1, 4), (0, 4, 6)]


def test_text_between_units_is_read_but_not_pooled(layout, spelled):
    example = layout("one_pass").whole(Document("d", "a, b c", [Unit(0, 1), Unit(5, 6)]))
    assert spelled(example) == ["[CLS] a [SEP] , b c [SEP]"]
    assert example.slots == [(0, 1, 3), (0, 5, 7)]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text("abcdef", max_size=14).map(" ".join), max_size=30), st.integers(1, 5))
def test_chunks_keep_each_units_tokens_and_the_whole_band(layout, make_document, tokenizer, texts, window):
    example = layout("one_pass", 32, window=window).whole(make_document(texts))
    for unit, slot in example.units:
        row, start, end = example.slots[slot]
        assert tokenizer.convert_ids_to_tokens(example.sequences[row][start:end]) == [
            *texts[unit].split(),
            "[SEP]",
        ]
    units = range(len(texts))
    band = {(head, tail) for head in units for tail in units if 0 < abs(head - tail) <= window}
    assert {(head, tail) for head, tail, _, _ in example.pairs} == band


def test_a_unit_in_two_chunks_takes_the_one_with_more_context():
    assert best_chunks(list(range(0, 90, 10)), [range(6), range(2, 8)]) == [0, 0, 0, 0, 1, 1, 1, 1]


def test_tokens_and_pairs_grow_linearly_with_the_document(layout, make_document):
    short, long = (layout("one_pass", window=5).whole(make_document(["a b c"] * n)) for n in (200, 2000))
    assert 4 * 2000 < long.tokens < 1.2 * 4 * 2000
    assert long.tokens < 10.2 * short.tokens
    assert len(long.pairs) < 10.2 * len(short.pairs)


def test_a_long_training_document_is_cut_into_equal_passages(layout, make_document):
    examples = layout("one_pass", passage_tokens=50).training_examples(make_document(["a b c"] * 30))
    assert [[unit for unit, _ in example.units] for example in examples] == [
        list(range(start, start + 10)) for start in (0, 10, 20)
    ]
