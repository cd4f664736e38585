import json

import pytest
import torch
from transformers import AutoConfig, AutoModelForMaskedLM, AutoTokenizer

from datamodules.batching.sharing import Share
from datamodules.corpora import open_corpus
from datamodules.corpora.sample import Sample
from datamodules.datamodule import CorpusDataModule
from datamodules.pretraining.datamodule import PretrainingDataModule
from lightning_modules.pretraining import PretrainingModel
from lightning_modules.run import main
from lightning_modules.settings import ModelSettings


def test_both_held_out_losses_fall_and_no_test_document_is_read(
    tiny_flags, tmp_path, monkeypatch, capsys, refused
):
    asked, documents = set(), Sample.documents
    monkeypatch.setattr(Sample, "documents", lambda self, split: asked.add(split) or documents(self, split))
    command = [
        "pretrain",
        *tiny_flags,
        "--trainer.max_epochs=2",
        "--model.frozen_share=0",
        f"--out={tmp_path}",
    ]
    assert main(command) == 0
    assert "ships without a language-model head" in capsys.readouterr().err
    assert asked == {"train", "val"}
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    for head in ("masked_lm", "perturbation"):
        assert metrics[f"val/{head}/loss"] < metrics[f"start/{head}/loss"] - 0.05
    assert main(command) == 0
    assert json.loads((tmp_path / "metrics.json").read_text()) == metrics
    assert "fit --model_dir" in refused("predict", "--corpus=sample", "--model_dir", tmp_path)


def test_a_folder_of_raw_text_will_do(tiny_flags, tmp_path, refused):
    (tmp_path / "texts").mkdir()
    command = [
        "pretrain",
        "--config=custom",
        "--config=perturbation",
        *tiny_flags,
        f"--data.train={tmp_path}/texts",
    ]
    for number, document in enumerate(open_corpus("sample").documents("val")):
        (tmp_path / f"texts/{number}.txt").write_text(document.text)
        if number == 1:
            assert "only one" in refused(*command, "--out", tmp_path / "run")
    assert main([*command, f"--out={tmp_path}/run"]) == 0
    assert not any("masked_lm" in key for key in json.loads((tmp_path / "run/metrics.json").read_text()))


@pytest.mark.parametrize("kind", ["bert", "roberta", "distilbert", "electra"])
def test_the_published_head_gives_the_logits_of_transformers_own_model(tiny_encoder, tmp_path, kind):
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
    sizes = {"hidden_size": 8, "num_attention_heads": 2, "num_hidden_layers": 1, "intermediate_size": 8}
    config = AutoConfig.for_model(kind, vocab_size=len(tokenizer), pad_token_id=0, **sizes)
    theirs = AutoModelForMaskedLM.from_config(config).eval()
    torch.nn.init.normal_(theirs.get_output_embeddings().bias)
    theirs.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    ours = PretrainingModel(ModelSettings(encoder=str(tmp_path), heads={"masked_lm": 1})).eval()
    ours.load_published_head()
    data = PretrainingDataModule(CorpusDataModule(), ours.encoder.tokenizer, ours.corruption, seed=1)
    batch = data.collate("val", Share([0, 1]))
    expected = theirs(*batch.blocks[0][:2]).logits.flatten(0, 1)[batch.masked_at]
    torch.testing.assert_close(ours(batch)["masked_lm"][0], expected, atol=1e-4, rtol=1e-4)
