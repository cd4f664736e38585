import shutil

import pytest

from datamodules.formats import write_documents

# Without these, Chromium calls home as it starts.
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="package")
def tab():
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if not executable:
        pytest.skip("needs chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=FLAGS)
        yield browser.new_page(viewport={"width": 1300, "height": 800})
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    """Opens documents in the viewer. A script error or a request for anything else fails the test."""
    path, complaints = tmp_path / "viewer.html", []
    listeners = {
        "pageerror": lambda error: complaints.append(error.message),
        "console": lambda message: complaints.append(message.text),
        "request": lambda request: request.url == path.as_uri() or complaints.append(request.url),
    }

    def opened(*documents, gold=None, fragment=""):
        write_documents(documents, "html", path, gold=gold)
        tab.goto(path.as_uri() + fragment)
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield opened
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert complaints == []
