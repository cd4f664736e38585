"""A Label Studio of its own on localhost, with nothing that calls home."""

import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import requests

VERSION = "1.23.2"
USER = "model@example.com"
START_SECONDS = 600  # the first start builds its database
QUIET = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}


@dataclass(frozen=True)
class Server:
    url: str
    password: str
    token: str

    def call(self, path: str, body: Any = None) -> Any:
        """GET, or with a body POST."""
        headers = {"Authorization": f"Token {self.token}"}
        method = "GET" if body is None else "POST"
        response = requests.request(method, f"{self.url}/api/{path}", json=body, headers=headers, timeout=120)
        if not response.ok:
            raise RuntimeError(f"{path}: {response.status_code} {response.text[:2000]}")
        return response.json()


def install(environment: Path) -> Path:
    """Its requirements clash with ours, so it gets a virtual environment."""
    program = environment / "bin" / "label-studio"
    if not program.exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        pip = environment / "bin" / "pip"
        subprocess.run([pip, "install", "-q", "--no-compile", f"label-studio=={VERSION}"], check=True)
    return program


@contextmanager
def running(program: Path, data: Path) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    server = Server(f"http://127.0.0.1:{port}", secrets.token_hex(12), secrets.token_hex(20))
    account = {"USERNAME": USER, "PASSWORD": server.password, "USER_TOKEN": server.token}
    settings = QUIET | account | {"BASE_DATA_DIR": str(data.absolute())}
    environment = os.environ | {f"LABEL_STUDIO_{key}": value for key, value in settings.items()} | QUIET
    environment |= {"XDG_CONFIG_HOME": str(data.absolute())}
    command = [str(program), "start", "--no-browser", "--enable-legacy-api-token"]
    command += ["--internal-host", "127.0.0.1", "--port", str(port)]
    data.mkdir(parents=True, exist_ok=True)
    with (
        (data / "server.log").open("wb") as log,
        subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        ) as process,
    ):
        try:
            _wait(server, process, data / "server.log")
            yield server
        finally:
            process.kill()


def _wait(server: Server, process: subprocess.Popen, log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(requests.ConnectionError, requests.Timeout):
            if requests.get(f"{server.url}/health", timeout=30).ok:
                return
        time.sleep(1)
    raise RuntimeError(f"Label Studio did not start; see {log}")
