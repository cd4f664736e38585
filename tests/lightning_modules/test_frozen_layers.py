import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from datamodules.batching.batch import collate
from datamodules.layouts import LAYOUTS
from datamodules.scheme import Scheme
from lightning_modules import frozen_layers
from lightning_modules.encoder import Encoder
from lightning_modules.settings import ModelSettings


@pytest.fixture
def build(tiny_encoder, tmp_path, make_document):
    def encoder_and_batch(kind, share, **settings):
        torch.manual_seed(0)
        tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
        sizes = {"hidden_size": 8, "num_attention_heads": 2, "num_hidden_layers": 3, "intermediate_size": 8}
        AutoModel.from_config(AutoConfig.for_model(kind, vocab_size=len(tokenizer), **sizes)).save_pretrained(
            tmp_path
        )
        tokenizer.save_pretrained(tmp_path)
        encoder = Encoder(ModelSettings(encoder=str(tmp_path), frozen_share=share, **settings), markers=0)
        layout = LAYOUTS["one_pass"](encoder.tokenizer)
        examples = [layout.whole(make_document(texts)) for texts in (["a b", "c"], ["d e f g", "h", "i"])]
        return encoder, collate(examples, encoder.tokenizer, Scheme("s"))

    return encoder_and_batch


@pytest.mark.parametrize("kind", frozen_layers.STACKS)
@pytest.mark.parametrize("share", [0.1, 0.67, 1])
def test_the_cache_changes_no_output(build, kind, share):
    encoder, batch = build(kind, share)
    expected = encoder.eval()(batch)
    encoder.cache_frozen("32")
    for _ in range(2):
        torch.testing.assert_close(encoder(batch), expected)


@pytest.mark.parametrize(("room", "calls"), [(2**20, 2), (0, 6)])
def test_frozen_layers_read_a_sequence_once_without_dropout_or_gradient(build, monkeypatch, room, calls):
    monkeypatch.setattr(frozen_layers, "CACHE_BYTES", room)
    encoder, batch = build("bert", 0.67)
    layers, modes = encoder.network.encoder.layer, []
    layers[1].register_forward_hook(lambda module, *_: modes.append(module.training))
    encoder.cache_frozen("32")
    for _ in range(3):
        encoder.train()(batch).means.square().sum().backward()
    assert modes == [False] * calls
    assert [layer.output.dense.weight.grad is not None for layer in layers] == [False, False, True]
    assert layers[2].training


def test_runs_share_a_cache_only_while_their_frozen_weights_are_the_same(build):
    reads = []
    with frozen_layers.shared_cache():
        for change in (0, 0, 1):
            encoder, batch = build("bert", 1)
            encoder.network.encoder.layer[0].output.dense.bias[0] += change
            expected = encoder.eval()(batch)
            encoder.network.encoder.layer[0].register_forward_hook(lambda *_, n=change: reads.append(n))
            encoder.cache_frozen("32")
            torch.testing.assert_close(encoder(batch), expected)
    assert reads == [0, 0, 1, 1]


@pytest.mark.parametrize("cached", [None, "32"])
def test_a_thawed_layer_learns_and_those_below_it_do_not(build, cached):
    encoder, batch = build("bert", 1, unfreeze_every=1)
    expected = encoder.eval()(batch)
    encoder.cache_frozen(cached)
    encoder(batch)
    encoder.thaw(1)
    slots = encoder(batch)
    torch.testing.assert_close(slots, expected)
    slots.means[:, 0].sum().backward()
    assert [layer.output.dense.weight.grad is not None for layer in encoder.network.encoder.layer] == [
        0,
        0,
        1,
    ]
