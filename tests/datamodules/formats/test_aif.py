import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from datamodules.document import Document, Link, Unit
from datamodules.formats import write_documents

# `make test` installs it there. Its protobuf clashes with tensorboard's, so it gets a process of its own.
ARGUEBUF = Path(sys.prefix, "arguebuf")
LOAD = """
import json, sys, arguebuf
graph = arguebuf.load.file(sys.argv[1])
(scheme,) = graph.scheme_nodes.values()
ends = [[node.text for node in side(scheme)] for side in (graph.incoming_nodes, graph.outgoing_nodes)]
print(json.dumps([type(scheme.scheme).__name__, *ends]))
"""


@pytest.mark.skipif(not ARGUEBUF.is_dir(), reason="needs arguebuf, which `make test` installs")
def test_arguebuf_loads_the_graph(tmp_path, predicted):
    write_documents([predicted], "aif", tmp_path)
    environment = {**os.environ, "PYTHONPATH": str(ARGUEBUF)}
    loaded = subprocess.check_output([sys.executable, "-c", LOAD, tmp_path / "a1.json"], env=environment)
    assert json.loads(loaded) == ["Support", ["Tests are slow."], ["Cache them."]]


def test_another_tools_graph_gives_a_link_for_each_premise(read):
    kinds = [("I", "A."), ("I", "B."), ("I", "C."), ("RA", "Expert Opinion"), ("CA", ""), ("L", "Kim: A.")]
    nodes = [{"nodeID": key, "type": kind, "text": text} for key, (kind, text) in enumerate(kinds)]
    edges = [{"fromID": a, "toID": b} for a, b in [(0, 3), (1, 3), (3, 2), (2, 4), (4, 0)]]
    links = (Link(2, 0, "support"), Link(2, 1, "support"), Link(0, 2, "attack"))
    expected = Document("map", "A. B. C.", (Unit(0, 2), Unit(3, 5), Unit(6, 8)), links)
    assert read({"map.json": json.dumps({"nodes": nodes, "edges": edges})}) == [expected]


def test_an_edited_node_wins(tmp_path, read, predicted):
    write_documents([predicted], "aif", tmp_path / "a.json")
    (found,) = read({"a.json": (tmp_path / "a.json").read_text().replace("Tests are slow.", "Slow.", 1)})
    assert (found.text, found.units[0].type) == ("Slow. Cache them.", "problem")
