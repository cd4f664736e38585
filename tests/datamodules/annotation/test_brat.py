import shutil

import pytest


@pytest.fixture
def ann(suggested):
    (file,) = suggested.export("--batch", 1, to="brat").glob("*.ann")
    return file


def edit(file, added, old="", new=""):
    file.write_text(file.read_text("utf-8").replace(old, new) + added, "utf-8")


def test_the_collection_shows_the_suggestions_and_offers_the_whole_scheme(ann):
    assert ann.read_text("utf-8").splitlines() == [
        "T1\tpremise 0 17\tTests are slow 🐢.",
        "T2\tclaim 18 30\t=Cache them.",
        "A2\tMain T2",
        "T3\tpremise 31 47\tCaches go stale.",
        "R1\tsupport Arg1:T1 Arg2:T2",
        "R2\tattack Arg1:T3 Arg2:T2",
    ]
    offered = {line.split("\t")[0] for line in (ann.parent / "annotation.conf").read_text().splitlines()}
    assert offered >= {"claim", "premise", "_asked", "_context", "support", "attack", "Checked", "Main"}


def test_only_a_checked_unit_is_a_label(suggested, ann):
    assert "nothing was imported" in suggested.run("import", ann.parent)
    edit(ann, "A3\tChecked T2\nA4\tChecked T3\n", "attack Arg1:T3 Arg2:T2", "support Arg1:T3 Arg2:T1")
    archive = shutil.make_archive(suggested.folder / "back", "zip", ann.parent)
    suggested.run("import", archive, "--annotator", "kim")
    assert suggested.labels() == {"a2": "claim,0,,yes", "a3": "premise,1,support"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_other_line_ends_order_case_and_utf16_offsets_give_the_same_labels(suggested, ann, encoding):
    lines = ["A1\tCHECKED T9", "R1\tAttack Arg1:T9 Arg2:T2", "T9\tPREMISE 32 48\tCaches go stale."]
    ann.write_bytes("\r\n".join([*lines, "T2\tclaim 19 31\t=Cache them."]).encode(encoding))
    suggested.run("import", *ann.parent.glob("*"), "--annotator", "kim")
    assert suggested.labels() == {"a3": "premise,2,attack"}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("T4\tclaim 0 5\tTests", "'Tests' is not one of the passage's units"),
        ("T4\tclaim 31 46\tCaches go stale", "unit 3 ('Caches go stale.') has two regions"),
        ("A9\tChecked T9", "line 7: A9 points at T9"),
    ],
)
def test_a_bad_annotation_is_refused(suggested, ann, line, words):
    edit(ann, f"{line}\n")
    message = suggested.refused("import", ann, "--annotator", "kim")
    assert str(ann) in message and words in message
