import json

import pytest
import torch
import yaml
from safetensors.torch import load_file

from datamodules.corpora import named_scheme
from datamodules.scheme import Scheme
from lightning_modules.carrying import carry
from lightning_modules.model import ArgumentModel
from lightning_modules.run import main
from lightning_modules.settings import ModelSettings


def weights(run):
    return load_file(run / "model/model.safetensors")


def test_rows_and_thresholds_carry_over_by_label_name(tiny_encoder, caplog):
    settings = ModelSettings(encoder=tiny_encoder)
    source = ArgumentModel(settings, Scheme("a", ("claim", "premise"), ("attack", "support")))
    target = ArgumentModel(settings, Scheme("b", ("fact", "value"), ("support", "rephrase")))
    source.heads["relation"].thresholds[:] = torch.tensor([1.0, 2.0])
    fresh = target.heads["relation"].output.weight[2].clone()
    with caplog.at_level("INFO", "lightning_modules"):
        carry(source, target, with_heads=True)
    theirs, mine = (model.heads["relation"] for model in (source, target))
    torch.testing.assert_close(mine.output.weight, torch.stack([*theirs.output.weight[[0, 2]], fresh]))
    assert mine.thresholds.tolist() == [2, 0]
    assert caplog.messages == [
        "loaded: encoder; features; relation (none, support)",
        "new: unit_type; relation (rephrase)",
    ]


@pytest.mark.parametrize(
    ("settings", "with_heads"), [({}, False), ({"layout": "window"}, True), ({"width": 8}, True)]
)
def test_heads_are_new_if_asked_or_if_their_input_differs(tiny_encoder, caplog, settings, with_heads):
    source = ArgumentModel(ModelSettings(encoder=tiny_encoder), named_scheme("cdcp"))
    target = ArgumentModel(ModelSettings(encoder=tiny_encoder, **settings), named_scheme("cdcp"))
    with caplog.at_level("INFO", "lightning_modules"):
        carry(source, target, with_heads)
    assert caplog.messages == ["loaded: encoder", "new: features; unit_type; relation"]


def test_fit_from_a_saved_model_needs_no_word_about_its_encoder(sample_run, tmp_path, refused):
    command = ["fit", "--model_dir", str(sample_run), "--trainer.max_epochs=1", "--trainer.accelerator=cpu"]
    assert "fit no other" in refused(*command, "--model.encoder=other/one", "--out", tmp_path / "no")
    assert main([*command, "--trainer.limit_train_batches=1", "--out", str(tmp_path)]) == 0
    assert yaml.safe_load((tmp_path / "config.yaml").read_text())["model_dir"] == str(sample_run)
    # One step from nothing leaves this near 0.1.
    assert json.loads((tmp_path / "metrics.json").read_text())["test/unit_type/weighted_f1"] > 0.3


@pytest.mark.parametrize("configs", [[], ["accuosto"]])
def test_a_frozen_encoder_stays_as_it_was_and_reads_nothing_twice(fit, sample_run, tmp_path, configs):
    seen = []

    def record(module, inputs, output):
        if type(module).__name__ == "BertLayer" and not torch.is_inference_mode_enabled():
            seen.append(inputs[0].numpy().tobytes())

    flags = [
        "--model.frozen_share=1",
        "--model.encoder_layers=4",
        "--data.train_size=12",
        "--trainer.max_epochs=2",
    ]
    flags += ["--trainer.limit_val_batches=0", "--trainer.limit_test_batches=1", "--model_dir", sample_run]
    with torch.nn.modules.module.register_module_forward_hook(record):
        fit(tmp_path, *flags, configs=configs)
    assert 0 < len(seen) == len(set(seen))
    before, after = weights(sample_run), weights(tmp_path)
    assert all(torch.equal(before[key], after[key]) for key in before if key.startswith("encoder."))


@pytest.mark.parametrize(("epochs", "learns"), [(1, False), (2, True)])
def test_gradual_unfreezing_waits_for_its_epoch(fit, tiny_encoder, tmp_path, epochs, learns):
    flags = ["--model.frozen_share=1", "--model.unfreeze_every=1", "--trainer.limit_train_batches=3"]
    fit(tmp_path, *flags, f"--trainer.max_epochs={epochs}")
    last = torch.load(tmp_path / "checkpoints/last.ckpt", weights_only=True)["state_dict"]
    changed = {
        key.split(".")[0]
        for key, value in load_file(f"{tiny_encoder}/model.safetensors").items()
        if not torch.equal(value, last.get(f"encoder.network.{key}", value))
    }
    assert changed == ({"encoder"} if learns else set())
