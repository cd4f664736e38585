import json

import pytest

from datamodules.document import Link, Unit
from datamodules.errors import InputError
from datamodules.formats import write_documents


def export(*annotations, predictions=(7,)):
    task = {"id": 3, "data": {"text": "😀 A\nb. C."}, "annotations": annotations, "predictions": predictions}
    return {"export.json": json.dumps([task], indent=2)}


def results(direction="right", shift=0):
    spans = {"y": (7, 9, "C."), "x": (2, 6, "A\\nb.")}
    regions = [
        {
            "id": key,
            "type": "labels",
            "value": {"start": a + shift, "end": b + shift, "text": text, "labels": ["Claim"]},
        }
        for key, (a, b, text) in spans.items()
    ]
    return [*regions, {"type": "relation", "from_id": "x", "to_id": "y", "direction": direction}]


@pytest.mark.parametrize("shift", [0, 1], ids=["code points", "UTF-16 units"])
def test_each_annotator_gives_a_document_with_links_as_the_arrows_point(read, shift):
    annotations = [
        {"completed_by": who, "result": results(way, shift)}
        for who, way in enumerate(["right", "left", "bi"])
    ]
    found = read(export(*annotations, {"completed_by": 9, "was_cancelled": True, "result": []}))
    assert {document.units for document in found} == {(Unit(2, 6, "claim"), Unit(7, 9, "claim"))}
    assert {document.meta["annotator"]: document.links for document in found} == {
        "0": (Link(1, 0),),
        "1": (Link(0, 1),),
        "2": (Link(1, 0), Link(0, 1)),
    }


def test_a_prediction_stands_in_for_a_missing_annotation(read):
    assert read(export(predictions=[{"result": results()}]))[0].links == (Link(1, 0),)


def test_a_span_that_misses_its_quote_is_refused(read):
    with pytest.raises(InputError, match=r"export.json, line 2: region y spans 5 to 7"):
        read(export({"result": results(shift=-2)}))


def test_an_annotation_wins_over_the_prediction_and_the_bookkeeping(tmp_path, read, predicted):
    write_documents([predicted], "label_studio", tmp_path / "tasks.json")
    (task,) = json.loads((tmp_path / "tasks.json").read_text())
    regions = [result for result in task["predictions"][0]["result"] if result["type"] == "labels"]
    task["annotations"] = [{"completed_by": {"id": 1, "email": "kim@example.org"}, "result": regions}]
    (found,) = read({"tasks.json": json.dumps([task])})
    assert (found.links, found.main_unit, found.relations()) == ((), None, ["none", "none"])
    assert found.meta == {"year": 2020, "annotator": "kim@example.org"}
