"""Plays an annotator in Label Studio, by clicks in Chromium."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from label_studio_server import USER, Server
from playwright.sync_api import Locator, Page, sync_playwright

from datamodules import Unit

# Without these, Chromium calls home as it starts.
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # the sign-in page has trackers
]
TEXT_BOX = """region => {
    const range = document.createRange();
    range.selectNodeContents(region);
    return range.getBoundingClientRect().toJSON();
}"""


class Annotator:
    def __init__(self, page: Page, url: str) -> None:
        self.page, self.url = page, url

    def open(self, project: int, task: int) -> None:
        self.page.goto(f"{self.url}/projects/{project}/data?task={task}")
        self.page.locator(".htx-highlight").first.wait_for()
        self.page.locator("#Relations-draggable").click()

    def label(self, unit: Unit) -> None:
        self._select(unit)
        self._label(unit).click()
        if unit.main:
            self.page.locator("input[name=main]").check()
        self._unselect()

    def tick(self, unit: Unit, mark: str) -> None:
        self._select(unit)
        self.page.locator(f"input[name={mark}]").check()
        self._unselect()

    def link(self, tail: Unit, head: Unit, kind: str) -> None:
        self._select(tail)
        self.page.get_by_label("Create Relation").click()
        self._select(head)
        self.page.locator(".lsf-relations__item").last.hover()
        self.page.get_by_label("Show Relation Labels").last.click()
        self.page.locator(".lsf-relation-meta button").last.click()
        self.page.get_by_test_id(f"select-option-{kind}").click()
        self.page.keyboard.press("Escape")
        self._unselect()

    def redraw(self, unit: Unit) -> None:
        """Deletes the region of a unit that fits on one line, and drags a new one over its text."""
        box = self._region(unit).evaluate(TEXT_BOX)
        self._select(unit)
        self.page.get_by_label("Delete selected region").click()
        self._label(unit).click()
        middle = box["y"] + box["height"] / 2
        self.page.mouse.move(box["x"] + 1, middle)
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + box["width"], middle, steps=5)
        self.page.mouse.up()
        self._region(unit).wait_for()  # found by its offsets
        self._unselect()

    def submit(self, confirmation: str, screenshot: Path | None = None) -> None:
        self.page.get_by_text(confirmation).click()
        if screenshot:
            self.page.screenshot(path=screenshot)
        self._save("bottombar-submit-button")

    def skip_next(self, project: int) -> None:
        """Only the stream of tasks has a Skip button."""
        self.page.goto(f"{self.url}/projects/{project}/data")
        self.page.get_by_text("Label All Tasks").click()
        self.page.locator(".htx-highlight").first.wait_for()
        self._save("bottombar-skip-button")

    def _save(self, button: str) -> None:
        with self.page.expect_response(lambda r: "/annotations" in r.url and r.request.method == "POST"):
            self.page.get_by_test_id(button).click()

    def _region(self, unit: Unit) -> Locator:
        return self.page.locator(f'.htx-highlight[data-start="{unit.start}"]').first

    def _label(self, unit: Unit) -> Locator:
        return self.page.locator(".lsf-label__text").get_by_text(unit.type or "", exact=True)

    def _select(self, unit: Unit) -> None:
        self._region(unit).click()

    def _unselect(self) -> None:
        self.page.evaluate("document.activeElement.blur()")
        self.page.keyboard.press("u")
        self.page.get_by_label("Create Relation").wait_for(state="hidden")


@contextmanager
def signed_in(server: Server, chromium: str) -> Iterator[Annotator]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        page = browser.new_page(viewport={"width": 1500, "height": 1000})
        page.set_default_timeout(90_000)
        page.goto(f"{server.url}/user/login/")
        page.fill("#email", USER)
        page.fill("#password", server.password)
        page.get_by_role("button", name="Log in").click()
        page.wait_for_url(lambda url: "login" not in url)
        yield Annotator(page, server.url)
        browser.close()
