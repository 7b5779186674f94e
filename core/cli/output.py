"""Printing: results to standard output, progress and notes to standard error."""

import io
import json
import os
import re
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self, TextIO

from ..api.files import export, progress
from ..api.results import Line, Rows

Lines = Callable[[], list[Line]]
_CONTROL = re.compile(r"[\0-\x1f\x7f-\x9f]")


class Reporter:
    """One line that updates itself on a terminal, and a line every few seconds in a log."""

    def __init__(self) -> None:
        self.live = sys.stderr.isatty()
        self.shown = time.monotonic() - (0 if self.live else 2)
        self.noted: set[str] = set()

    def __enter__(self) -> Self:
        # A terminal that lacks a letter must not end the command.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        return self

    def __exit__(self, *_: object) -> None:
        self._write("", end="")

    def __call__(self, event: progress.Event) -> None:
        if "note" in event and event["note"] not in self.noted:
            self.noted.add(event["note"])
            self._write(event["note"], end="\n")
        elif "step" in event and time.monotonic() - self.shown > (0.2 if self.live else 3):
            self.shown = time.monotonic()
            # On a terminal the cursor returns to the start, so that results overwrite the line.
            self._write(f"{event['step']}… {event['share']:.0%}", end="\r" if self.live else "\n")

    def _write(self, text: str, end: str) -> None:
        try:
            erase = "\x1b[K" if self.live else ""
            print(erase + _CONTROL.sub(" ", text), end=end, file=sys.stderr, flush=True)
        except OSError:  # Nobody reads the notes any more, but the work must go on.
            discard(sys.stderr)


def discard(stream: TextIO) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def show(
    given: Namespace, rows: Rows[Any], printed: Lines | None = None, written: Lines | None = None
) -> None:
    """Print rows as JSON or as a table, and write the table to `--out`. Each of the two may have lines of its own.

    The file comes first, because whoever reads the printed output may stop at any line.
    """
    if out := getattr(given, "out", None):
        export.write_records(out, (written or rows.lines)())
    if given.json:
        _print(map(json.dumps, rows))
    elif not out:
        print_table((printed or rows.lines)())


def print_table(lines: Sequence[Line]) -> None:
    used = dict.fromkeys(name for line in lines for name in line)
    names = [name for name in used if any(line.get(name) not in (None, "") for line in lines)]
    names.sort(key=lambda name: name == "note")
    cells = [names, *([_cell(line.get(name)) for name in names] for line in lines)] if names else []
    widths = [min(max(map(len, column)), 70) for column in zip(*cells, strict=True)]
    _print("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def _print(lines: Iterable[str]) -> None:
    if sys.stderr.isatty():  # The line of progress goes.
        print("\x1b[K", end="", file=sys.stderr, flush=True)
    for line in lines:
        print(line)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.4g}"
    return "" if value is None else _CONTROL.sub(" ", str(value))
