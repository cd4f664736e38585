"""Stand-in files, shaped like the published archive, whose licence forbids passing it on."""

import pytest

from datamodules.errors import InputError

TEXT = "On cycling\n\nI think towns need bikes.\nBikes are cheap, as fuel is dear, though tyres wear."
LABELS = (
    "T1\tPremise 58 70\tfuel is dear\n"
    "T2\tMajorClaim 20 36\ttowns need bikes\n"
    "T3\tClaim 38 53\tBikes are cheap\n"
    "A1\tStance T3 For\n"
    "T4\tPremise 79 89\ttyres wear\n"
    "R1\tsupports Arg1:T1 Arg2:T3\t\n"
    "R2\tattacks Arg1:T4 Arg2:T3\t\n"
)
IDS = [f"essay{number:03}" for number in range(1, 45)]
TEST_IDS = ["essay002", "essay044"]
SPLIT = '"ID";"SET"\r' + "".join(f'"{name}";"{"TEST" if name in TEST_IDS else "TRAIN"}"\r' for name in IDS)
BRAT = {
    f"brat-project-final/{name}.{suffix}": content
    for name in IDS
    for suffix, content in (("txt", TEXT), ("ann", LABELS))
} | {"__MACOSX/brat-project-final/._essay001.ann": b"\0\5\26\7", "brat-project-final/annotation.conf": "[x]"}


@pytest.fixture(params=["packed", "outer unpacked", "both unpacked"])
def essays(request, stand_in, zipped):
    files = {"brat-project-final.zip": zipped(BRAT), "train-test-split.csv": SPLIT}
    if request.param == "both unpacked":
        files |= BRAT
    files = {f"ArgumentAnnotatedEssays-2.0/{name}": content for name, content in files.items()}
    packed = {"ArgumentAnnotatedEssays-2.0.zip": zipped(files)}
    return stand_in("essays", packed if request.param == "packed" else files)


def test_validation_is_the_last_forty_training_essays(essays):
    ids = {split: [document.id for document in essays.documents(split)] for split in ("train", "val", "test")}
    assert ids == {"train": ["essay001", "essay003"], "val": IDS[3:43], "test": TEST_IDS}


def test_units_and_gaps_tile_the_essay(essays, worded):
    document = essays.documents("test")[0]
    assert "".join(map(document.unit_text, range(len(document.units)))) == TEXT
    assert [unit.type for unit in document.units[1::2]] == ["major_claim", "claim", "premise", "premise"]
    assert [unit.type for unit in document.units[::2]] == ["non_argument"] * 5
    assert worded(document) == {
        ("fuel is dear", "support", "Bikes are cheap"),
        ("tyres wear", "attack", "Bikes are cheap"),
    }
    assert essays.left_out == {"stances": 2}


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        (BRAT, "has no train-test-split.csv"),
        ({"train-test-split.csv": SPLIT}, "has no essay002.txt"),
        (BRAT | {"train-test-split.csv": SPLIT[:-9]}, "train-test-split.csv: the row"),
        (
            BRAT | {"train-test-split.csv": SPLIT, "brat-project-final/essay002.txt": "Other."},
            "essay002.ann, line",
        ),
    ],
)
def test_a_bad_copy_gets_its_fault_and_the_publishers_page(stand_in, files, fault):
    with pytest.raises(InputError, match=rf"{fault}.*\n.*tudatalib"):
        stand_in("essays", files).documents("test")
