"""The explorer in a real browser: the first run from an empty cache, and how quick the pages are afterwards."""

import random
import threading
import time
from contextlib import suppress
from functools import partial

import numpy as np
import psutil
from playwright.sync_api import Page

from kindof.core.taxonomy import wordnet_nouns

from .browser import chromium, new_tab, server, settle
from .common import fresh_home, kindof, report, timed


def megabytes(pid: int) -> float:
    """Of a process and its children, with shared pages counted once."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return (
            sum(member.memory_full_info().pss for member in [process, *process.children(recursive=True)])
            / 2**20
        )
    return 0


def first_run() -> None:
    with fresh_home():
        report("Empty cache: `kindof predict`: s, MB", *kindof("predict", "oat milk")[:2])
    with fresh_home(), chromium() as browser, server() as running:
        report("The server answers: s", running.seconds)
        start, peaks, done = time.perf_counter(), [], threading.Event()

        def watch() -> None:
            while not done.wait(2):
                peaks.append(megabytes(running.pid))

        threading.Thread(target=watch, daemon=True).start()
        page = new_tab(browser, running.url)
        marks = {
            "WordNet browsing": ".k-chain",
            "First prediction": "text=this term in training",
            "best": "text=own edges are hidden",
        }
        for what, selector in marks.items():
            page.wait_for_selector(selector, timeout=600_000)
            report(f"Empty cache: {what}: s", time.perf_counter() - start)
        while psutil.Process(running.pid).children():
            time.sleep(1)
        done.set()
        report("Empty cache: every default ready: s, peak MB", time.perf_counter() - start, round(max(peaks)))


def search(page: Page, word: str) -> tuple[float, float]:
    """The seconds from Enter until all but the answers of `best` are there, and until those are too."""
    page.get_by_role("textbox", name="Word or phrase", exact=True).fill(word)
    start = time.perf_counter()
    page.keyboard.press("Enter")
    # This box is the last thing before them.
    page.wait_for_function(
        "word => document.querySelector('.st-key-a input')?.placeholder === word", arg=word
    )
    first = time.perf_counter() - start
    page.wait_for_function("document.querySelector('[data-test-script-state=notRunning]')")
    return first, time.perf_counter() - start


def latencies(page: Page, words: list[str]) -> list[float]:
    """The median and the worst of each of the two times."""
    times = np.transpose([search(page, word) for word in words])
    return [float(summary(seconds)) for seconds in times for summary in (np.median, np.max)]


def visit(page: Page, title: str) -> None:
    page.get_by_role("link", name=title).first.click()
    page.get_by_role("heading", name=title, exact=True).wait_for()
    settle(page)


def words(count: int) -> list[str]:
    return random.sample(list(wordnet_nouns().senses), count)


def pan(page: Page, steps: int = 30) -> float:
    """Drag across the first plot. Gives the frames a second."""
    plot = page.locator(".js-plotly-plot").first
    plot.hover()
    box = plot.bounding_box()
    assert box
    page.mouse.down()
    start = time.perf_counter()
    for step in range(steps):
        page.mouse.move(box["x"] + box["width"] / 2 + 4 * step, box["y"] + box["height"] / 2)
        page.evaluate("new Promise(requestAnimationFrame)")
    rate = steps / (time.perf_counter() - start)
    page.mouse.up()
    return rate


def pages() -> None:
    kindof("prepare")
    with chromium() as browser, server() as running:
        page = new_tab(browser, running.url)
        search(page, "heron")
        report("Explore without best, and complete: median s, worst s", *latencies(page, words(50)))
        titles = ["Offsets", "Train", "Compare", "Grow", "Your data", "Spaces", "Explore"]
        report(
            "Page change, worst s: first visit, second",
            *(max(timed(partial(visit, page, title))[0] for title in titles) for _ in range(2)),
        )
        visit(page, "Offsets")
        page.get_by_role("combobox", name="Pairs").click()
        start = time.perf_counter()
        page.get_by_role("option", name="Every pair").click()
        page.wait_for_selector(".gl-canvas")
        settle(page)
        report("Offsets of 20,000 arrows: s", time.perf_counter() - start)
        report("Panning them: frames a second", pan(page))
        visit(page, "Train")
        page.get_by_text("Settings").click()
        page.get_by_role("spinbutton", name="Epochs").fill("1000")
        page.get_by_role("button", name="Train").first.click()
        page.get_by_text("dev loss").first.wait_for()
        visit(page, "Explore")
        report("Explore while a model trains: the same", *latencies(page, words(30)))
        visit(page, "Train")
        page.get_by_role("button", name="Cancel").click()


def growth() -> None:
    with chromium() as browser, server() as running:
        tabs = [new_tab(browser, running.url) for _ in range(10)]
        for tab in tabs:
            latencies(tab, words(2))
        before = megabytes(running.pid)
        latencies(tabs[0], words(1000))
        report(
            "Server with ten tabs, before and after 1,000 queries: MB",
            round(before),
            round(megabytes(running.pid)),
        )


PARTS = {part.__name__: part for part in (first_run, pages, growth)}
