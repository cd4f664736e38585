import json

import pytest

from datamodules.errors import InputError

TEXT = "Ban the calls. They wake me. They scare me. See the log."
LABELS = {
    "prop_offsets": [[0, 14], [15, 28], [29, 43], [44, 56]],
    "prop_labels": ["policy", "testimony", "value", "reference"],
    "reasons": [[[1, 2], 0], [[2, 2], 0]],
    "evidences": [[[3, 3], 1]],
}


def comment(stem, **changes):
    return {f"cdcp/{stem}.txt": TEXT, f"cdcp/{stem}.ann.json": json.dumps(LABELS | changes)}


def test_each_unit_of_a_range_supports_the_target(stand_in, worded):
    (document,) = stand_in("cdcp", comment("test/00001")).documents("test")
    assert worded(document) == {
        ("They wake me.", "support", "Ban the calls."),
        ("They scare me.", "support", "Ban the calls."),
        ("See the log.", "support", "They wake me."),
    }


def test_a_comment_without_links_is_still_labelled(stand_in):
    (document,) = stand_in("cdcp", comment("test/00001", reasons=[], evidences=None)).documents("test")
    assert document.links == ()


def test_the_carried_ids_are_held_out(stand_in):
    corpus = stand_in("cdcp", comment("train/00195") | comment("train/00197"))
    assert [document.id for document in corpus.documents("train")] == ["00195"]
    assert [document.id for document in corpus.documents("val")] == ["00197"]


def test_reading_a_split_twice_counts_its_repeats_once(stand_in):
    corpus = stand_in("cdcp", comment("test/00001"))
    corpus.documents("test").clear()
    assert len(corpus.documents("test")) == 1
    assert corpus.left_out == {"repeated links": 1}


def test_an_archive_beside_its_unpacked_copy_and_junk_is_read_once(stand_in, zipped):
    files = comment("test/00001")
    junk = {"__MACOSX/cdcp/test/._00001.txt": b"\0\5", "cdcp/test/00001.txt.pipe": "other"}
    corpus = stand_in("cdcp", {"cdcp_acl17.zip": zipped(files | junk)} | files | junk)
    assert [document.text for document in corpus.documents("test")] == [TEXT]


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"cdcp/test/00001.txt": TEXT}, r"has no test/00001.ann.json.\n.*incomplete"),
        (comment("test/00001") | {"cdcp/test/00001.ann.json": '{"prop'}, r"00001.ann.json: .*\n.*damaged"),
        (comment("test/00001") | {"cdcp/test/00001.txt": b"\xff"}, r"00001.txt: .*\n.*damaged"),
        (comment("test/00001", reasons=[[[1, 9], 0]]), r"00001.ann.json: a link points .*\n.*damaged"),
        (comment("test/00001", prop_labels=None), r"00001.ann.json: .*\n.*damaged"),
        ({"cdcp_acl17.zip": b"PK\3\4 cut short"}, r"cdcp_acl17.zip: .*\n.*damaged"),
    ],
)
def test_a_bad_copy_gets_its_fault_and_the_way_to_a_good_one(stand_in, files, fault):
    with pytest.raises(InputError, match=rf"{fault}. Empty .* run the command again"):
        stand_in("cdcp", files).documents("test")


def test_a_copy_with_documents_missing_is_refused(stand_in):
    corpus = stand_in("cdcp", comment("test/00001"))
    corpus.sizes = type(corpus).sizes
    with pytest.raises(InputError, match="holds 1 of the 150 test documents"):
        corpus.documents("test")
    assert not corpus.left_out
