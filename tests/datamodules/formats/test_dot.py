import io
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from datamodules.document import Document, Link, Unit
from datamodules.formats import dot

pytestmark = pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")


def rendered(*documents):
    """The lines of text that Graphviz draws, per kind of object and name."""
    stream = io.StringIO()
    dot.write(documents, stream)
    result = subprocess.run(
        ["dot", "-Tsvg"], input=stream.getvalue().encode(), capture_output=True, check=True
    )
    drawn = {"cluster": {}, "node": {}, "edge": {}}
    for group in ElementTree.fromstring(result.stdout).findall("{*}g/{*}g"):
        drawn[group.get("class")][group.findtext("{*}title")] = [
            text.text for text in group.findall("{*}text")
        ]
    return drawn


def test_each_document_is_a_cluster_whose_links_run_from_tail_to_head():
    units = [Unit(0, 5, "premise"), Unit(6, 12, "claim", main=True)]
    drawn = rendered(
        Document("a", "Slow. Cache.", units, [Link(1, 0, "support", 0.931)]),
        Document("a", "Slow. Cache.", units, [Link(0, 1)], {"annotator": "kim"}),
        Document("raw", "No units."),
    )
    assert list(drawn["cluster"].values()) == [["a"], ["a (kim)"], ["raw"]]
    assert drawn["edge"] == {"d0_0->d0_1": ["support 0.93"], "d1_1->d1_0": []}
    assert drawn["node"]["d0_1"] == ["[1] claim (main)", "Cache."]
    assert drawn["node"]["d2"] == ["No units."]


@pytest.mark.parametrize(
    "text", ['"]; x -> y; "', "<b>bold</b>", "&amp; &#65; &", r"\N \G \l \n", "ends in \\", "{a|b} // é 😀"]
)
def test_text_that_looks_like_dot_or_html_stays_text(text):
    drawn = rendered(Document(text, text, [Unit(0, len(text), text)] * 2, [Link(0, 1, text)]))
    assert drawn == {
        "cluster": {"cluster_d0": [text]},
        "node": {f"d0_{index}": [f"[{index}] {text}", text] for index in (0, 1)},
        "edge": {"d0_1->d0_0": [text]},
    }


def test_control_characters_and_very_long_units_still_render():
    text = "a\x00b\x1b\r\nc\ud800" + "😀" * 20_000
    lines = rendered(Document("d", text, [Unit(0, len(text))]))["node"]["d0_0"]
    assert lines[1].startswith("a b c")
    assert lines[-1].endswith("…")


def test_no_documents_make_an_empty_graph():
    assert not any(rendered().values())
