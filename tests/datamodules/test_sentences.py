import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datamodules.document import Document, Unit
from datamodules.sentences import sentence_spans, with_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "Smith et al. (2019) agree.| So do Lee et al.| We do not.",
        "Smith et al. Showed up late.",
        "See Fig. 2 and Eq. (3).| It rises.",
        "We ran BERT vs. RoBERTa, e.g. On reviews.| Both work.",
        "It fell at p < 0.05.| Pain did not.",
        "They took 12 +/- 3 mg.| Nobody left.",
        "It binds NF-kappa B.| Cells then die.",
        "J. R. Smith didn't come.| Why not?| Nobody knows!",
        "The method that we took from the earlier work of\n"
        "Smith is slow on every one of the inputs that we\ntried.| We cache it.",
        "A heading|\r\n\r\nno stop here|\n \nand on",
        "Weaknesses:|\n- too slow|\n- too big, and it goes\n  on here|\n1. First one.| More.|\n2) second",
        "Results|\nThe treatment worked in most of the patients that we saw.",
        "测试很慢。|缓存它们。",
        "A 😀 here.| And </s> there.",
    ],
)
def test_sentences_end_at_the_marks(marked):
    text = marked.replace("|", "")
    assert [text[start:end] for start, end in sentence_spans(text)] == [
        part.strip() for part in marked.split("|")
    ]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*'.?!()"\n\r -1。\u200b\xa0😀', " ", "The", "et al.", "B", "n't", "\n\n"])).map(
        "".join
    )
)
def test_spans_are_trimmed_and_hold_all_the_visible_text_once(text):
    parts = [text[start:end] for start, end in sentence_spans(text)]
    assert all(part and part == part.strip() for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())


def test_a_long_paragraph_splits_like_its_parts():
    part = "Tests (see Fig. 2) are slow. Cache them all. "
    expected = [(n * len(part) + a, n * len(part) + b) for n in range(400) for a, b in sentence_spans(part)]
    assert sentence_spans(part * 400) == expected


def test_given_units_are_kept():
    document = Document("d", "One. Two.", (Unit(0, 9),))
    assert with_sentences(document) is document
