import sys
from importlib.util import find_spec

import pytest
import torch

from datamodules.corpora import named_scheme, open_corpus
from lightning_modules import Parser
from lightning_modules.int8 import Int8Network
from lightning_modules.model import ArgumentModel
from lightning_modules.settings import ModelSettings

pytestmark = pytest.mark.skipif(not find_spec("onnxruntime"), reason="needs ONNX Runtime")


@pytest.mark.parametrize("layout", ["one_pass", "marked_pair"])
def test_int8_stays_close_to_the_full_encoder_at_every_length(tiny_encoder, layout):
    model = ArgumentModel(ModelSettings(tiny_encoder, layout=layout), named_scheme("sample")).eval()
    documents = open_corpus("sample").documents("val")[:4]
    model.layout.fit(documents)
    _, batch = next(model.batches(documents))
    with torch.no_grad():
        full = model.encoder(batch)
        model.encoder.stand_in = Int8Network(model.encoder)
        small = model.encoder(batch)
    torch.testing.assert_close(small, full, atol=0.02, rtol=0)
    assert not torch.equal(small.means, full.means)


def test_with_int8_a_result_does_not_depend_on_its_batch(sample_run):
    parser, documents = Parser.load(sample_run, int8=True), open_corpus("sample").documents("test")
    together, alone = parser.parse(documents), [parser.parse([document])[0] for document in documents]
    full = Parser.load(sample_run).parse(documents)
    probs = [[unit.prob for d in parsed for unit in d.units] for parsed in (together, alone, full)]
    assert probs[0] == pytest.approx(probs[1], abs=1.1e-4)
    assert probs[0] != pytest.approx(probs[2], abs=1.1e-4)


def test_int8_names_what_it_needs(sample_run, refused, monkeypatch):
    command = ["predict", "--corpus=sample", "--model_dir", sample_run, "--int8"]
    assert "for the CPU" in refused(*command, "--device=cuda")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert "pip install onnx onnxruntime" in refused(*command)
