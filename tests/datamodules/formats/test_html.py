"""What the file holds. tests/datamodules/formats/viewer/ opens it in a browser."""

import io
import json
import re

from datamodules.document import Document, Unit
from datamodules.formats import html


def page(documents, gold=None):
    stream = io.StringIO()
    html.write(iter(documents), stream, gold)
    return stream.getvalue()


def records(source):
    return json.loads(re.search(r'<script id="documents"[^>]*>(.*?)</script', source, re.DOTALL)[1])


def test_the_page_refers_to_nothing_outside_itself():
    assert not re.search(r"https?:|\b(src|href)=|url\(|@import", page([Document("d", "Text.")]))


def test_no_text_can_end_its_script_element_or_fill_the_template():
    text = "</script><!-- <script> $script $documents \u2028 \ud800 😀"
    source = page([Document(text, text)])
    assert [(record["id"], record["text"]) for record in records(source)] == [(text, text)]
    assert source.isascii()


def test_gold_is_matched_by_id_and_then_by_annotator():
    def version(id, type, **meta):
        return Document(id, "x", [Unit(0, 1, type)], meta=meta)

    gold = [
        version("b", "by kim", annotator="kim"),
        version("b", "by lee", annotator="lee"),
        version("a", "only"),
    ]
    found = records(
        page([version("a", "x"), version("b", "x", annotator="lee"), version("c", "x")], iter(gold))
    )
    assert [record["gold"]["units"][0]["type"] for record in found[:2]] == ["only", "by lee"]
    assert "gold" not in found[2]


def test_a_probability_that_json_cannot_hold_is_left_out():
    (record,) = records(page([Document("d", "x", [Unit(0, 1, prob=float("nan"))])]))
    assert record["units"] == [{"start": 0, "end": 1}]
