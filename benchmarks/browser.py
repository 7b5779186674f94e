"""A real server and a real browser, for the benchmarks and the tests."""

import shutil
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple
from urllib.request import urlopen

from playwright.sync_api import Browser, Page, sync_playwright

from kindof.core.files.folders import PROJECT

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


class Server(NamedTuple):
    url: str
    pid: int
    seconds: float  # Until it answered.


@contextmanager
def server(*options: str, start: Sequence[object] = ("bash", PROJECT / "run", "--port")) -> Iterator[Server]:
    """`start` is the command, up to its port's number."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url, began = f"http://localhost:{port}", time.perf_counter()
    command = ["env", "STREAMLIT_SERVER_HEADLESS=true", *map(str, start), str(port), *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None and time.perf_counter() - began < 900:
                with suppress(OSError), urlopen(f"{url}/_stcore/health"):
                    break
                time.sleep(0.05)
            yield Server(url, process.pid, time.perf_counter() - began)
        finally:
            process.kill()


@contextmanager
def chromium() -> Iterator[Browser]:
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


def new_tab(browser: Browser, url: str, dark: bool = False) -> Page:
    page = browser.new_page(viewport={"width": 1280, "height": 720}, color_scheme="dark" if dark else "light")
    page.set_default_timeout(60_000)
    page.goto(url)
    return page


def settle(page: Page) -> None:
    """Wait until the page's script has ended."""
    page.wait_for_selector('[data-testid="stApp"][data-test-script-state="notRunning"] h1', state="attached")


def enter(page: Page, label: str, text: str) -> None:
    box = page.get_by_role("textbox", name=label, exact=True)
    box.fill(text)
    box.press("Enter")
