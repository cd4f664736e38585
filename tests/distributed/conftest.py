import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
TIMEOUT = 400


@pytest.fixture(scope="session")
def start():
    def process(*argv, env=None):
        paths = os.pathsep.join([str(HERE), str(HERE.parent.parent)])
        environment = os.environ | {"PYTHONPATH": paths, "OMP_NUM_THREADS": "1"} | (env or {})
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([sys.executable, *map(str, argv)], env=environment, **pipes)

    return process


@pytest.fixture(scope="session")
def finish():
    """Per process: its status, output and errors. The pipes close only when its children have ended too."""

    def wait(*processes):
        try:
            streams = [process.communicate(timeout=TIMEOUT) for process in processes]
        finally:
            for process in processes:
                process.kill()
        return [(process.returncode, *pair) for process, pair in zip(processes, streams, strict=True)]

    return wait


@pytest.fixture(scope="session")
def job(start, finish):
    """Runs commands in one job of so many processes under Lightning's launcher."""

    def run(processes, *commands):
        flags = ["--trainer.accelerator=cpu", f"--trainer.devices={processes}", "--trainer.strategy=ddp"]
        listed = json.dumps([[*map(str, command), *flags] for command in commands])
        ((status, _, errors),) = finish(start(HERE / "probes.py", listed))
        assert status == 0, errors

    return run


@pytest.fixture
def port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
