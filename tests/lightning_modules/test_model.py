import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from datamodules import InputError
from datamodules.analysis.validation import problems
from datamodules.batching.batch import collate
from datamodules.corpora import open_corpus
from datamodules.document import Judged
from lightning_modules.heads import HEADS
from lightning_modules.model import ArgumentModel
from lightning_modules.optimization import rate_factor
from lightning_modules.settings import ModelSettings

SAMPLE = open_corpus("sample")


@pytest.fixture
def build(tiny_encoder):
    def model(**settings):
        torch.manual_seed(0)
        return ArgumentModel(ModelSettings(**{"encoder": tiny_encoder, **settings}), SAMPLE.scheme)

    return model


def batch_of(model, documents):
    return collate([model.layout.whole(d) for d in documents], model.layout.tokenizer, model.scheme)


def test_a_new_model_is_in_training_mode_throughout(build):
    assert all(module.training for module in build().modules())


def test_a_unit_vector_is_the_mean_of_its_token_states(build, make_document):
    model = build().eval()
    batch = batch_of(model, [make_document(["a b", "c"]), make_document(["d e f g h"] * 20)])
    states = model.encoder.network(torch.tensor(batch.examples[0].sequences)).last_hidden_state[0]
    expected = torch.stack([states[1:4].mean(0), states[4:6].mean(0)])
    torch.testing.assert_close(model.encoder(batch).means[:2], expected)
    torch.testing.assert_close(model.encoder(batch).firsts[:2], states[[1, 4]])


def test_the_window_layout_scores_a_pair_by_the_papers_equation(build, make_document):
    model = build(layout="window", heads={"relation": 1}).eval()
    batch = batch_of(model, [make_document(["a b", "c"])])
    states = model.encoder.network(torch.tensor(batch.examples[0].sequences[:1])).last_hidden_state[0]
    hidden = torch.tanh(model.features.hidden(torch.cat([states[0], states[3]])))
    expected = model.heads["relation"].output(hidden).log_softmax(-1)
    torch.testing.assert_close(model(batch)["relation"].pairs[0], expected)


def test_each_units_parents_and_root_sum_to_one(build, make_document):
    model = build(window=2).eval()
    batch = batch_of(model, [make_document("abcdef"), make_document("a")])
    output = model(batch)["direction"]
    totals = output.units[:, 0].exp().index_add(0, batch.tail_slot, output.pairs[:, 0].exp())
    torch.testing.assert_close(totals, torch.ones(7))


def test_a_parent_outside_the_window_adds_nothing_to_the_loss(build, make_document):
    model = build(window=1).eval()
    batch = batch_of(model, [make_document("abc", [(0, 1, "support"), (0, 2, "support")])])
    output = model(batch)["direction"]
    total, terms = model.heads["direction"].loss(output, batch)
    torch.testing.assert_close(total, -(output.units[0, 0] + output.pairs[0, 0]))
    assert terms == 2


def test_a_pair_that_is_judged_unlinked_rules_out_one_parent(build, make_document):
    model = build().eval()
    document = make_document("abcd", [(0, 1, "support"), (0, 2, "support"), (2, 3, "support")])
    batch = batch_of(model, [document.only(Judged(pairs=frozenset({(0, 1), (2, 1), (0, 3), (1, 3)})))])
    output = model(batch)["direction"]
    chance = {
        pair[:2]: row.exp() for pair, row in zip(batch.examples[0].pairs, output.pairs[:, 0], strict=True)
    }
    total, terms = model.heads["direction"].loss(output, batch)
    torch.testing.assert_close(total, -(chance[0, 1].log() + (1 - chance[0, 3] - chance[1, 3]).log()))
    assert terms == 2


@pytest.mark.parametrize("layout", ["one_pass", "window", "marked_pair"])
def test_labels_that_are_not_revealed_do_not_enter_the_loss(build, make_document, layout):
    heads = {name: 1 for name in HEADS if (name, layout) != ("relation", "marked_pair")}
    model = build(layout=layout, heads=heads).eval()
    one = make_document(
        "abcd", [(0, 1, "support"), (0, 2, "support"), (0, 3, "support")], ["proposal"] * 4, 0
    )
    types = ["means", "proposal", "result", "result"]
    other = make_document("abcd", [(2, 0, "by-means"), (0, 1, "support"), (2, 3, "elaboration")], types, 2)
    losses = []
    for document in (one, other):
        batch = batch_of(model, [document.only(Judged(frozenset({1}), frozenset({(1, 3)})))])
        losses.append(model.losses(model(batch), batch))
    torch.testing.assert_close(*losses)
    assert all(total > 0 for total, _ in losses[0].values())


def test_the_packed_recurrent_layer_equals_one_call_per_document(build, make_document):
    model = build().eval()
    documents = [make_document(texts) for texts in ("ab", "cdefg", "", "h", "ijk")]
    together = model(batch_of(model, documents))["unit_type"].units
    apart = [model(batch_of(model, [document]))["unit_type"].units for document in documents]
    torch.testing.assert_close(together, torch.cat(apart))


@pytest.mark.parametrize("layout", ["one_pass", "window", "pair"])
@pytest.mark.parametrize("texts", ["abc", "a"])
def test_unknown_labels_give_no_loss_and_zero_gradients(build, make_document, layout, texts):
    model = build(layout=layout, heads=dict.fromkeys(HEADS, 1))
    batch = batch_of(model, [make_document(texts)])
    outputs = model(batch)
    loss = sum(head.loss(outputs[name], batch).total for name, head in model.task_heads())
    loss.backward()
    assert loss == 0
    assert not any(parameter.grad.any() for parameter in model.parameters() if parameter.requires_grad)


@pytest.mark.parametrize("layout", ["one_pass", "window", "pair", "marked_pair"])
def test_even_an_untrained_model_gives_a_tree_with_one_main_unit(build, make_document, layout):
    odd = [make_document(["", "\u200b", "a " * 300, "b"]), make_document("a"), make_document(["a b c"] * 60)]
    model = build(layout=layout, window=3, constrained=False).eval()
    for document in model.predict(SAMPLE.documents("test") + odd):
        assert problems(document, SAMPLE.scheme) == []
        assert len(document.links) == len(document.units) - 1
        assert sum(unit.main for unit in document.units) == 1
        assert all(link.type and 0 <= link.prob <= 1 for link in document.links)


def test_amperes_rule_binds_the_types_that_the_input_brings(tiny_encoder, make_document):
    model = ArgumentModel(ModelSettings(encoder=tiny_encoder), open_corpus("ampere").scheme).eval()
    model.heads["relation"].thresholds.fill_(-99)
    for types, link in ((["fact", "request"], (1, 0)), (["request", "fact"], (0, 1))):
        (document,) = model.predict([make_document("ab", types=types)])
        assert [(k.head, k.tail) for k in document.links] == [link]


def test_robertas_limit_is_two_below_its_positions(build, tiny_encoder, tmp_path, make_document):
    sizes = AutoConfig.from_pretrained(tiny_encoder).to_dict()
    sizes = {key: sizes[key] for key in ("vocab_size", "hidden_size", "num_attention_heads")}
    config = AutoConfig.for_model("roberta", **sizes, num_hidden_layers=1, max_position_embeddings=34)
    AutoModel.from_config(config).save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(tiny_encoder).save_pretrained(tmp_path)
    model = build(encoder=str(tmp_path)).eval()
    assert model.layout.tokenizer.max_length == 32
    assert len(model.predict([make_document(["a " * 99] * 2)])[0].links) == 1
    with pytest.raises(InputError, match="32 or less"):
        build(encoder=str(tmp_path), max_length=34)


def test_the_rate_rises_then_falls_or_stays():
    assert [rate_factor(step, 2, 6) for step in range(7)] == [0.5, 1, 1, 0.75, 0.5, 0.25, 0]
    assert [rate_factor(step, 2, None) for step in (0, 1, 99)] == [0.5, 1, 1]
    assert rate_factor(0, 0, 10) == 1
