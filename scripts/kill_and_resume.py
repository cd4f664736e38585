"""Kill fit, transfer and active at random moments, and check that each ends as an unbroken run does.

    python scripts/kill_and_resume.py [--kills 20] [--seed 0] [further flags for every run]

A run is killed and resumed again and again until it finishes, and then a new one starts. POSIX only.
"""

import json
import multiprocessing
import os
import random
import shutil
import signal
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from time import perf_counter

import torch
from safetensors.torch import load_file

from lightning_modules.checkpoints import read_checkpoint
from lightning_modules.commands import active, fit, transfer  # noqa: F401  # once, before all the forks
from lightning_modules.run import main as argweave

ENCODER = "--model.encoder=google/bert_uncased_L-2_H-128_A-2"
COMMANDS = {
    "fit": ["fit", ENCODER, "--trainer.max_epochs=4", "--ckpt_path=last"],
    "transfer": ["transfer", "--config=transfer_sample", "--trainer.max_epochs=2", "--transfer.sizes=[60]"],
    "active": ["active", "--config=active_sample", "--trainer.max_epochs=2"],
}
# What must never change once it is there: a finished stage or round, and a round's picks.
FINISHED = ("seed-*/*/metrics.json", "rounds/*/metrics.json", "rounds/*.picks.json")


def attempt(argv: list[str], out: Path, seconds: float | None = None, how: int = signal.SIGKILL) -> bool:
    """Whether the command finished before its time was up."""
    log = out.with_suffix(".log")

    def child() -> None:
        with log.open("ab") as file:
            os.dup2(file.fileno(), 1)
            os.dup2(file.fileno(), 2)
        sys.exit(argweave([*argv, f"--out={out}"]))

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join(seconds)
    killed = process.is_alive()
    if killed and process.pid:
        os.kill(process.pid, how)
        process.join()
    if process.exitcode and not (killed and process.exitcode in (-how, 128 + how)):
        sys.exit(f"status {process.exitcode}:\n{log.read_text()[-3000:]}")
    return process.exitcode == 0


def finished(out: Path) -> dict[Path, tuple[int, bytes]]:
    files = (file for pattern in FINISHED for file in out.glob(pattern))
    return {file: (file.stat().st_mtime_ns, file.read_bytes()) for file in files}


def outcome(out: Path) -> dict[Path, object]:
    files = [
        file for file in out.rglob("*") if not any(part[0] == "." for part in file.relative_to(out).parts)
    ]
    results: dict[Path, object] = {}
    for file in files:
        if file.name == "metrics.json":
            results[file.relative_to(out)] = json.loads(file.read_bytes()) | {"train/seconds": 0}
        elif file.name == "predictions.jsonl" or file.name.endswith(".picks.json"):
            results[file.relative_to(out)] = file.read_bytes()
        elif file.suffix == ".safetensors":
            results[file.relative_to(out)] = {
                k: hash(v.numpy().tobytes()) for k, v in load_file(file).items()
            }
    return results


def check(name: str, argv: list[str], kills: int, chance: random.Random, folder: Path) -> None:
    started = perf_counter()
    attempt(argv, folder / name)
    seconds, expected = perf_counter() - started, outcome(folder / name)
    done = runs = 0
    while done < kills:
        runs += 1
        out = folder / f"{name}-{runs}"
        while True:
            before = finished(out)
            moment = chance.uniform(0, seconds / 2) if done < kills else None
            ended = attempt(
                argv, out, moment, chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM])
            )
            if not before.items() <= finished(out).items():
                sys.exit(f"{out}: something that was finished has changed")
            for checkpoint in out.rglob("checkpoints/*.ckpt"):
                read_checkpoint(checkpoint)
            if ended:
                break
            done += 1
        if (found := outcome(out)) != expected:
            differing = sorted(
                str(key) for key in found.keys() | expected.keys() if found.get(key) != expected.get(key)
            )
            sys.exit(f"{out} differs from the unbroken run in {', '.join(differing)}")
    print(
        f"{name}: {done} kills over {runs} runs; each ended with the unbroken run's weights, picks and scores"
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20, help="per command")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=COMMANDS)
    args, flags = parser.parse_known_args()
    torch.set_num_threads(1)  # a pool of threads would not survive a fork
    folder = Path(tempfile.mkdtemp())  # kept after a failure, with the logs
    for name in [args.only] if args.only else COMMANDS:
        argv = [*COMMANDS[name], "--trainer.accelerator=cpu", *flags]
        check(name, argv, args.kills, random.Random(args.seed), folder)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
