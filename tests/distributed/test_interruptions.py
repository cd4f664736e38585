import resource
import signal
import time
from contextlib import suppress

import pytest
import torch
from safetensors.torch import load_file

from callbacks.throughput import Throughput
from lightning_modules.checkpoints import read_checkpoint
from lightning_modules.module import EncoderModule
from lightning_modules.run import main
from lightning_modules.run_folder import RunFolder

RUN = ("-m", "lightning_modules.run")


def test_an_error_on_one_rank_ends_the_job_with_its_message(start, finish, tiny_flags, tmp_path):
    flags = ["--trainer.devices=2", "--trainer.strategy=ddp", "--trainer.callbacks=probes.Fault"]
    ((status, _, errors),) = finish(start(*RUN, "fit", *tiny_flags, *flags, "--out", tmp_path / "run"))
    assert status == 2
    assert errors.count("error: ") == errors.count("the second rank is unwell") == 1
    assert "Traceback" not in errors


def test_a_slurm_job_that_is_preempted_resumes_on_fewer_processes(start, finish, port, tiny_flags, tmp_path):
    command = ["fit", *tiny_flags, "--trainer.limit_train_batches=3", "--ckpt_path=last", f"--out={tmp_path}"]
    slurm = {"NTASKS": 2, "NTASKS_PER_NODE": 2, "NNODES": 1, "NODEID": 0, "STEP_ID": 0, "JOB_NAME": "a"}
    tasks = [
        start(
            *(
                *RUN,
                *command,
                "--trainer.max_epochs=9999",
                "--patience=null",
                "--trainer.enable_progress_bar=false",
            ),
            env={f"SLURM_{key}": str(value) for key, value in (slurm | {"PROCID": n, "LOCALID": n}).items()}
            | {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port)},
        )
        for n in (0, 1)
    ]
    while not (tmp_path / "checkpoints/last.ckpt").exists() and tasks[0].poll() is None:
        time.sleep(0.1)
    tasks[1].send_signal(signal.SIGTERM)
    first, second = finish(*tasks)
    assert (first[0], second[0]) == (143, 143), first[2] + second[2]
    assert "stopped by SIGTERM.\nTo resume, run the same command with --ckpt_path last" in second[2]
    assert "Traceback" not in first[2]
    epochs = read_checkpoint(tmp_path / "checkpoints/last.ckpt")["epoch"] + 2
    assert main([*command, f"--trainer.max_epochs={epochs}", "--patience=null"]) == 0
    assert read_checkpoint(tmp_path / "checkpoints/last.ckpt")["global_step"] == 3 * epochs


def test_a_write_that_fails_leaves_the_last_checkpoint_whole(fit, tiny_flags, refused, tmp_path):
    fit(tmp_path, "--trainer.limit_train_batches=2")
    before = {file: file.read_bytes() for file in (tmp_path / "checkpoints").iterdir()}
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (min(map(len, before.values())) // 2, limits[1]))
    try:
        message = refused("fit", *tiny_flags, "--trainer.max_epochs=2", "--ckpt_path=last", "--out", tmp_path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "free space.\nTo resume" in message
    assert {file: file.read_bytes() for file in (tmp_path / "checkpoints").iterdir()} == before


def test_a_run_killed_before_its_first_checkpoint_starts_afresh(sample_run, tmp_path):
    (tmp_path / ".partial-x").mkdir()
    (tmp_path / "config.yaml").write_bytes((sample_run / "config.yaml").read_bytes())
    assert main(["fit", f"--config={tmp_path}/config.yaml", "--ckpt_path=last", f"--out={tmp_path}"]) == 0
    torch.testing.assert_close(
        *(load_file(run / "model/model.safetensors") for run in (tmp_path, sample_run))
    )
    assert not (tmp_path / ".partial-x").exists()


def test_two_commands_cannot_work_in_one_folder(tiny_flags, refused, tmp_path):
    with RunFolder(tmp_path).held():
        assert "another command" in refused("fit", *tiny_flags, "--ckpt_path=last", "--out", tmp_path)


@pytest.mark.parametrize("allocate", ["gpu", "cpu"])
def test_running_out_of_memory_names_the_setting(tiny_flags, refused, tmp_path, monkeypatch, allocate):
    def step(*args):
        if allocate == "gpu":
            raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")
        torch.empty(2**60, dtype=torch.uint8)

    monkeypatch.setattr(EncoderModule, "training_step", step)
    assert "a lower data.batch_tokens" in refused("fit", *tiny_flags, "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_sigterm_that_a_library_swallows_never_ends_with_status_0(tiny_flags, tmp_path, monkeypatch):
    def swallow(*args):
        with suppress(BaseException):
            signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(Throughput, "on_train_start", swallow)
    assert main(["fit", *tiny_flags, f"--out={tmp_path}/run"]) == 143
