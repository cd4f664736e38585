import json

import pytest
import torch

from datamodules.batching.batch import collate
from datamodules.corpora import open_corpus
from lightning_modules import Parser
from lightning_modules.heads import HEADS
from lightning_modules.model import ArgumentModel
from lightning_modules.settings import ModelSettings
from lightning_modules.trainers import best_precision

SAMPLE = open_corpus("sample")
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.mark.parametrize("device", ["meta", pytest.param("cuda", marks=needs_gpu)])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"layout": "window"},
        {"layout": "pair"},
        {"cues": True, "heads_given": True, "heads": {"relation": 1}},
    ],
    ids=str,
)
def test_a_step_never_waits_for_the_device(tiny_encoder, device, settings):
    """A tensor on the meta device has no values, so any attempt to look at one fails."""
    settings = ModelSettings(encoder=tiny_encoder, **{"heads": dict.fromkeys(HEADS, 1)} | settings)
    model = ArgumentModel(settings, SAMPLE.scheme).to(device)
    assert model.encoder.network.config._attn_implementation == "sdpa"
    examples = [model.layout.whole(document) for document in SAMPLE.documents("val")[:2]]
    batch = collate(examples, model.layout.tokenizer, SAMPLE.scheme).to(torch.device(device))
    if device == "cuda":
        torch.cuda.set_sync_debug_mode("error")
    try:
        sum(total / terms for total, terms in model.losses(model(batch), batch).values()).backward()
    finally:
        if device == "cuda":
            torch.cuda.set_sync_debug_mode("default")
    assert model.encoder.network.encoder.layer[0].output.dense.weight.grad is not None


@pytest.mark.parametrize(
    ("accelerator", "gpu", "bf16", "expected"),
    [("auto", True, True, "bf16-mixed"), ("gpu", True, False, "16-mixed"), ("cpu", True, True, "32-true")],
)
def test_the_precision_follows_from_the_hardware(monkeypatch, accelerator, gpu, bf16, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpu)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: bf16)
    assert best_precision(accelerator) == expected


@needs_gpu
@pytest.mark.parametrize(
    "flag",
    [
        "--trainer.precision=16-mixed",
        "--model.frozen_share=1",
        "--model.compile=true",
        "--model.gradient_checkpointing=true",
    ],
)
def test_a_gpu_learns_a_model_that_a_cpu_can_use(fit, tmp_path, flag):
    metrics = fit(tmp_path, "--trainer.accelerator=gpu", "--trainer.max_epochs=5", flag)
    assert metrics["test/direction/macro_f1"] > 0.5
    documents = SAMPLE.documents("test")
    on_cpu, on_gpu = (Parser.load(tmp_path, device).parse(documents) for device in ("cpu", "cuda"))
    assert [d.main_unit for d in on_cpu] == [d.main_unit for d in on_gpu]


@pytest.mark.skipif(torch.cuda.device_count() < 2, reason="needs two GPUs")
def test_active_learning_finishes_on_all_gpus(start, finish, tiny_flags, tmp_path):
    command = ["active", "--config=active_sample", "--config=ddp", *tiny_flags, "--trainer.accelerator=gpu"]
    ((status, _, errors),) = finish(start("-m", "lightning_modules.run", *command, "--out", tmp_path))
    assert status == 0, errors
    assert json.loads((tmp_path / "metrics.json").read_text())["active/labels"] == 120
