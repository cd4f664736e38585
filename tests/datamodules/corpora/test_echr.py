import json

import pytest

TEXT = "He was held. THE LAW\r\nNo judge saw him. So it was unlawful. Costs follow. Damages are due."
HELD, NO_JUDGE, UNLAWFUL, DAMAGES = (
    "He was held.",
    "No judge saw him.",
    "So it was unlawful.",
    "Damages are due.",
)
LINKS = {(NO_JUDGE, "support", UNLAWFUL), (UNLAWFUL, "support", DAMAGES)}


@pytest.fixture
def read(stand_in):
    def case(text=TEXT, **options):
        clauses = {"e": DAMAGES, "a": HELD, "b": NO_JUDGE, "c": UNLAWFUL, "d": UNLAWFUL}
        values = {
            "name": "00.txt",
            "text": text,
            "clauses": [
                {"_id": name, "start": text.index(words), "end": text.index(words) + len(words)}
                for name, words in clauses.items()
            ],
            "arguments": [
                {"premises": ["a", "b"], "conclusion": "c"},
                {"premises": ["d"], "conclusion": "e"},
            ],
        }
        corpus = stand_in("echr", {"ECHR_Corpus.json": json.dumps([values])}, **options)
        return corpus.documents("train")[0], corpus.left_out

    return case


def typed(document):
    return [(document.unit_text(index), unit.type) for index, unit in enumerate(document.units)]


def test_the_law_section_is_kept_with_its_gaps_as_sentences(read, worded):
    document, left_out = read()
    assert typed(document) == [
        ("THE LAW", "non_argument"),
        (NO_JUDGE, "premise"),
        (UNLAWFUL, "conclusion"),
        (UNLAWFUL, "premise"),
        ("Costs follow.", "non_argument"),
        (DAMAGES, "conclusion"),
    ]
    assert worded(document) == LINKS
    assert left_out == {"clauses before the law section": 1, "links before the law section": 1}


def test_the_longer_heading_wins_over_an_earlier_short_one(read):
    document, _ = read("ON THE LAW OF BAIL. " + TEXT.replace("THE LAW", "AS TO THE LAW"))
    assert document.text.startswith("AS TO THE LAW")


def test_merging_repeats_gives_one_unit_both_roles(read, worded):
    document, left_out = read(annotated_only=True, merge_repeats=True)
    assert typed(document) == [(NO_JUDGE, "premise"), (UNLAWFUL, "conclusion"), (DAMAGES, "conclusion")]
    assert worded(document) == LINKS
    assert left_out["repeated clauses"] == 1
