import logging

import pytest
import torch

from datamodules.batching.batch import collate
from datamodules.corpora import open_corpus
from lightning_modules import Parser
from lightning_modules.carrying import carry
from lightning_modules.model import ArgumentModel
from lightning_modules.run import main
from lightning_modules.settings import ModelSettings


@pytest.fixture
def build(tiny_encoder):
    def model(**settings):
        torch.manual_seed(0)
        settings = ModelSettings(**{"encoder": tiny_encoder, "cues": True, **settings})
        return ArgumentModel(settings, open_corpus("cdcp").scheme).eval()

    return model


def batch_of(model, documents):
    return collate([model.layout.whole(d) for d in documents], model.layout.tokenizer, model.scheme)


def link_scores(model, *documents):
    return model(batch_of(model, documents))["relation"].pairs


def test_a_pairs_rivals_are_those_of_its_head_and_its_tail(build, make_document):
    model = build(window=2)
    batch, cued = batch_of(model, [make_document("abcde")]), model.features.cued
    before = torch.randn(len(batch.head_slot), model.features.pair_size)
    pairs = torch.nn.functional.gelu(before + cued.from_cues(4 * (batch.cues - 0.2)))
    for row, found in enumerate(cued(before, 5, batch)):
        of_head, of_tail = (pairs[ends == ends[row]].amax(0) for ends in (batch.head_slot, batch.tail_slot))
        change = cued.own(pairs[row]) + cued.of_head(of_head) + cued.of_tail(of_tail)
        torch.testing.assert_close(found, pairs[row] + torch.nn.functional.gelu(change))


@pytest.mark.parametrize("heads_given", [False, True])
def test_a_documents_batch_does_not_change_its_scores(build, make_document, heads_given):
    model = build(heads_given=heads_given)
    documents = [make_document("abc", [(1, 0, "support")]), make_document("", []), make_document("a", [])]
    documents += [make_document("ab", []), make_document(["a b c"] * 50, [(40, 41, "support")])]
    apart = torch.cat([link_scores(model, document) for document in documents])
    torch.testing.assert_close(link_scores(model, *documents), apart)


def test_end_to_end_the_true_links_are_not_seen(build, make_document):
    model = build()
    one, other = (make_document("abcd", links) for links in ([(0, 1, "support")], None))
    assert torch.equal(link_scores(model, one), link_scores(model, other))


def test_given_heads_are_seen_but_not_their_tails(build, make_document):
    model = build(heads_given=True)
    one, other_tail, second_head = (
        link_scores(model, make_document("abcd", [(*ends, "support") for ends in links]))[:3]
        for links in ([(0, 1)], [(0, 2)], [(0, 1), (3, 2)])
    )
    assert torch.equal(one, other_tail)
    assert not torch.allclose(one, second_head)


def test_cues_are_new_after_a_source_without_them(build, caplog):
    source, target = build(cues=False), build()
    torch.nn.init.ones_(source.features.narrow.weight)
    with caplog.at_level(logging.INFO, "lightning_modules"):
        carry(source, target, with_heads=True)
    assert target.features.narrow.weight.eq(1).all()
    assert "new: cues" in caplog.messages


def test_a_model_with_cues_is_saved_and_joins_an_ensemble(fit, sample_run, tmp_path):
    fit(tmp_path / "run", "--model.cues", "true")
    for members in ([sample_run, tmp_path / "run"], [tmp_path / "run", sample_run]):
        assert len(Parser.load(members).parse(["Tests are slow. Cache them."])[0].links) == 1
        assert main(["test", *(f"--model_dir={member}" for member in members)]) == 0


def test_the_papers_layouts_have_no_cues(build, make_document):
    scores = [link_scores(build(layout="window", cues=cues), make_document("abc")) for cues in (False, True)]
    assert torch.equal(*scores)
