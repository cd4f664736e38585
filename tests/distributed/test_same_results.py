import json
from pathlib import Path

import torch

from datamodules.corpora import open_corpus
from datamodules.formats import write_documents
from lightning_modules.run import main

SAMPLE = open_corpus("sample")


def run_here(*commands):
    for command in commands:
        assert main(list(map(str, command))) == 0


def test_test_and_predict_give_the_same_on_one_two_and_three_processes(job, sample_run, tmp_path):
    write_documents(SAMPLE.documents("train"), "jsonl", tmp_path / "many.jsonl")
    write_documents(SAMPLE.documents("test")[:2], "jsonl", tmp_path / "few.jsonl")
    # More than one group of documents, the last of them short.
    (tmp_path / "raw.jsonl").write_text(
        "".join(f'{{"text": "We test {n}. It works."}}\n' for n in range(300))
    )

    def commands(out):
        model = f"--model_dir={sample_run}"
        for size in ("many", "few"):
            yield [
                "test",
                model,
                "--config=custom",
                f"--data.test={tmp_path}/{size}.jsonl",
                f"--out={out}/{size}",
            ]
        yield ["predict", tmp_path / "raw.jsonl", model, f"--out={out}/raw.jsonl"]

    def results(out):
        return {file.relative_to(out): file.read_text() for file in out.rglob("*.json*")}

    run_here(*commands(tmp_path / "1"))
    assert len(results(tmp_path / "1")) == 5
    for processes in (2, 3):
        job(processes, *commands(tmp_path / str(processes)))
        assert results(tmp_path / str(processes)) == results(tmp_path / "1")


def test_two_processes_and_one_give_the_same_gradients(job, tiny_flags, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(str(Path(__file__).parent))
    other = {"name": "other", "data": {"corpus": "custom", "train": str(tmp_path / "other.jsonl")}}
    write_documents(SAMPLE.documents("val"), "jsonl", other["data"]["train"])
    runs = {
        "accumulated": ["fit", "--trainer.accumulate_grad_batches=2", "--model.gradient_checkpointing=true"],
        "one example for two ranks": ["fit", "--data.batch_size=1", "--model.heads={main_unit: 1}"],
        "idle heads": ["fit", "--config=accuosto", *tiny_flags, "--data.batch_size=3"],
        "joint and thawing": [
            *("fit", f"--joint.corpora={json.dumps([other])}", "--joint.temperature=99"),
            *("--model.frozen_share=1", "--model.unfreeze_every=1", "--trainer.max_epochs=2"),
        ],
        "pre-training": ["pretrain", "--model.frozen_share=0"],
    }

    def commands(out):
        # At a rate of 0 the weights stay the same, and so every step can be compared.
        still = ["--model.learning_rate=0", "--model.head_learning_rate=0", "--trainer.logger=false"]
        short = [
            "--trainer.limit_train_batches=4",
            "--trainer.limit_val_batches=1",
            "--trainer.limit_test_batches=0",
        ]
        for name, (command, *flags) in runs.items():
            probe = {"class_path": "probes.Gradients", "init_args": {"file": f"{out}/{name}.pt"}}
            recording = [f"--trainer.callbacks={json.dumps(probe)}", f"--out={out}/{name}"]
            yield [command, *tiny_flags, *flags, *still, *short, *recording]

    run_here(*commands(tmp_path / "1"))
    job(2, *commands(tmp_path / "2"))
    for name in runs:
        one, two = (torch.load(tmp_path / processes / f"{name}.pt") for processes in "12")
        assert len(one) >= 2
        assert all(max(gradient.abs().max() for gradient in step.values()) > 0.01 for step in one)
        torch.testing.assert_close(two, one, atol=2e-5, rtol=1e-3)


def test_the_loops_finish_under_two_torchrun_nodes(start, finish, port, tiny_flags, sample_run, tmp_path):
    quick = [*tiny_flags, "--trainer.limit_train_batches=2", "--trainer.logger=false"]
    # Warm, so that the first picks depend on the sharded scoring alone.
    active = [
        "--active.rounds=2",
        "--active.strategy=bald",
        "--active.options.passes=2",
        f"--model_dir={sample_run}",
    ]
    loops = {
        "pretrain": [],
        "transfer": ["--transfer.sizes=[20]"],
        "active": [*active, "--model.encoder_layers=4"],
    }

    def command(name, out):
        return [name, f"--config={name}_sample", *quick, *loops[name], f"--out={out}/{name}"]

    listed = json.dumps([command(name, tmp_path / "2") for name in loops])
    torchrun = [
        "-m",
        "torch.distributed.run",
        "--nnodes=2",
        "--master_addr=127.0.0.1",
        f"--master_port={port}",
    ]
    script = Path(__file__).with_name("probes.py")
    first, second = finish(*(start(*torchrun, f"--node_rank={node}", script, listed) for node in (0, 1)))
    assert (first[0], second[0]) == (0, 0), first[2] + second[2]
    assert "| bald | 1 |" in first[1]
    assert "Epoch 0" in first[2]
    assert not second[1]
    assert "Epoch 0" not in second[2]
    assert (tmp_path / "2/transfer/seed-1/text+roles+links@20/metrics.json").exists()

    run_here([*command("active", tmp_path / "1"), "--active.rounds=1"])
    one, two = (json.loads((tmp_path / n / "active/rounds/1.picks.json").read_text()) for n in "12")
    assert one == two
