import pytest

TEXT = "We ran a trial.\nPain fell. \nSleep did not.\nThe drug helps.\n"
LABELS = (
    "T1\tClaim 43 58\tThe drug helps.\n"
    "T2\tPremise 16 26\tPain fell.\n"
    "T3\tPremise 28 42\tSleep did not.\n"
    "R1\tSupport Arg1:T2 Arg2:T1\t\n"
    "R2\tPartial-Attack Arg1:T3 Arg2:T1\t\n"
)
SUPPORT = ("Pain fell.", "support", "The drug helps.")


def abstract(folder="train/neoplasm_train", end="\n"):
    return {
        f"data/{folder}/7.txt": TEXT.replace("\n", end),
        f"data/{folder}/7.ann": LABELS.replace("\n", end),
    }


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_only_gaps_longer_than_two_characters_become_units(stand_in, worded, end):
    corpus = stand_in("abstrct", abstract(end=end))
    (document,) = corpus.documents("train")
    assert [unit.type for unit in document.units] == ["non_argument", "premise", "premise", "claim"]
    assert document.unit_text(0) == "We ran a trial.\n"
    assert worded(document) == {SUPPORT}
    assert corpus.left_out == {"partial attacks": 1}


def test_options_keep_partial_attacks_and_leave_the_gaps(stand_in, worded):
    corpus = stand_in("abstrct", abstract(), partial_attacks=True, annotated_only=True)
    (document,) = corpus.documents("train")
    assert len(document.units) == 3
    assert worded(document) == {SUPPORT, ("Sleep did not.", "attack", "The drug helps.")}
    assert not corpus.left_out


def test_an_abstract_in_two_test_sets_has_two_ids(stand_in):
    corpus = stand_in("abstrct", abstract("test/glaucoma_test") | abstract("test/mixed_test"))
    subsets = {document.id: document.meta["subset"] for document in corpus.documents("test")}
    assert subsets == {"glaucoma_test-7": "glaucoma", "mixed_test-7": "mixed"}
