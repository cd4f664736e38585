"""Running a grid's points in worker processes, one per GPU."""

from __future__ import annotations

import logging
import multiprocessing
import os
import sys
import threading
import traceback
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # A worker imports this module first, and must set its environment before torch loads.
    from lightning_modules.loops.sweep_plan import Point

log = logging.getLogger(__name__)

GRACE_SECONDS = 10


class Task(NamedTuple):
    argv: list[str]
    log: Path


class Worker:
    """A process that runs one command after another, so that imports and frozen layers are paid for once."""

    def __init__(self, environment: dict[str, str]) -> None:
        self.environment = environment
        context = multiprocessing.get_context("spawn")  # CUDA does not survive a fork
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, environment))
        self.process.start()
        theirs.close()

    def status(self) -> int:
        """Of the command that it was last sent."""
        try:
            return self.connection.recv()
        except (EOFError, ConnectionResetError):
            self.process.join()
            return self.process.exitcode or 1

    def stop(self, idle: bool = True) -> None:
        self.connection.close()
        self.process.join(GRACE_SECONDS if idle else 0)  # an idle one ends by itself, and tidies up
        self.process.terminate()
        self.process.join()


def environments(workers: int | None, gpus: Sequence[str]) -> list[dict[str, str]]:
    """Per worker, what gives it its own GPU and its share of the CPU."""
    count = workers or max(len(gpus), 1)
    threads = os.environ.get("OMP_NUM_THREADS") or str(max((os.cpu_count() or 1) // count, 1))
    shared = {"OMP_NUM_THREADS": threads} if count > 1 else {}
    return [shared | ({"CUDA_VISIBLE_DEVICES": gpus[n % len(gpus)]} if gpus else {}) for n in range(count)]


def run_points(
    command: str, points: Sequence[Point], out: Path, places: Sequence[dict[str, str]]
) -> list[Point]:
    """Returns the points that failed. Each one's output is in a .log file beside its folder."""
    waiting, failed = deque(points), []
    idle = [Worker(environment) for environment in places[: len(points)]]
    busy: dict[Connection, tuple[Worker, Point]] = {}
    try:
        while waiting or busy:
            while waiting and idle:
                worker, point = idle.pop(), waiting.popleft()
                busy[worker.connection] = (worker, point)
                argv = [command, *point.argv, "--out", str(out / point.folder)]
                worker.connection.send(Task(argv, log_file(out, point)))
            for connection in wait(list(busy)):
                worker, point = busy.pop(connection)  # type: ignore[call-overload]
                if status := worker.status():
                    failed.append(point)
                    worker.stop()  # whatever state it is in, the next run must not inherit it
                idle += ([Worker(worker.environment)] if waiting else []) if status else [worker]
                outcome = f"failed; see {log_file(out, point)}" if status else "finished"
                log.info(
                    "%d of %d: %s %s",
                    len(points) - len(waiting) - len(busy),
                    len(points),
                    point.folder,
                    outcome,
                )
    finally:
        for worker, _ in busy.values():
            worker.stop(idle=False)
        for worker in idle:
            worker.stop()
    return failed


def log_file(out: Path, point: Point) -> Path:
    return out / point.folder.with_name(f"{point.folder.name}.log")


def _serve(connection: Connection, environment: dict[str, str]) -> None:
    # Before torch reads them. A worker is a job of its own, whatever launched the sweep.
    os.environ.update(environment)
    os.environ.pop("SLURM_STEP_ID", None)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    from lightning_modules.frozen_layers import shared_cache
    from lightning_modules.run import main

    with shared_cache():
        while True:
            try:
                task: Task = connection.recv()
            except EOFError:
                return
            task.log.parent.mkdir(parents=True, exist_ok=True)
            with task.log.open("ab") as file:
                for stream in (sys.stdout, sys.stderr):
                    stream.flush()
                    os.dup2(file.fileno(), stream.fileno())
            try:
                status = main(task.argv)
            except Exception:
                traceback.print_exc()
                status = 1
            sys.stdout.flush()
            with suppress(BrokenPipeError):
                connection.send(status)


def _end_with_parent() -> None:
    """Or a killed sweep would leave its runs locked against the command that resumes it."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
