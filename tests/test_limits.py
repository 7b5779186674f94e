"""Input past each limit, and small files that would swell, given to a process with little memory and time."""

import gzip
import io
import json
import resource
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from kindof.core.files import limits
from kindof.core.files.folders import PROJECT

GIGABYTES, SECONDS = 2, 60
MANY = 100_000_000
COMMANDS = {
    "pairs": ["classify"],
    "terms": ["neighbours", "--terms"],
    "taxonomy": ["predict", "dog", "--train"],
    "vectors": ["neighbours", "dog", "--space"],
}


def archive(name, claimed):
    """A zip whose one member says that it unpacks to this size."""
    with zipfile.ZipFile(data := io.BytesIO(), "w") as packed:
        packed.writestr(name, "dog 1 2")
        packed.getinfo(name).file_size = claimed
    return data.getvalue()


def workbook(rows, column, value):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.cell(row, column, value).style = "Good"
    book.save(data := io.BytesIO())
    return data.getvalue()


def entities():
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    return f'<?xml version="1.0"?><!DOCTYPE r [<!ENTITY e0 "x">{nested}]><r>&e10;</r>'


CASES = {
    "size": ("pairs", "csv", lambda: bytes(limits.FILE_BYTES + 1), "bytes in a file"),
    "rows": ("pairs", "csv", lambda: "a,b\n" * (limits.ROWS + 2), "1,000,000 rows"),
    "empty lines": ("terms", "txt", lambda: "\n" * MANY, "rows"),
    "old Mac lines": ("taxonomy", "txt", lambda: "a\r" * (MANY // 2), "rows"),
    "JSON rows": ("terms", "json", lambda: json.dumps(["a"] * (MANY // 5)), "1,000,000 rows"),
    "JSON depth": ("pairs", "json", lambda: "[" * (MANY // 100), "nested too deeply"),
    "JSON cells": (
        "terms",
        "jsonl",
        lambda: "".join(f'{{"{n % 1000}": "a"}}\n' for n in range(limits.ROWS)),
        "cells",
    ),
    "columns": ("pairs", "csv", lambda: "ab," * (MANY // 2), "characters in a line"),
    "columns on a short line": ("pairs", "csv", lambda: "a," * 1002, "1,000 columns"),
    "words on a line": ("pairs", "txt", lambda: "ab " * (MANY // 2), "characters in a line"),
    "term": ("terms", "txt", lambda: "a" * 301, "300 characters"),
    "definition": ("terms", "tsv", lambda: "a\t" + "b" * 5001, "5,000 characters"),
    "levels": ("taxonomy", "txt", lambda: " > ".join("a" * 101), "100 levels"),
    "spaces in a path": ("taxonomy", "txt", lambda: f"a > b{' ' * 500_000}c", "300 characters"),
    "XML entities": ("taxonomy", "rdf", entities, "XML entities"),
    "workbook": ("pairs", "xlsx", lambda: archive("xl/a.xml", limits.WORKBOOK_BYTES + 1), "once unpacked"),
    "far cell": ("pairs", "xlsx", lambda: workbook([1], 16_384, "a"), "1,000 columns"),
    "far empty cells": ("pairs", "xlsx", lambda: workbook(range(1, 20_000), 16_384, None), "cells"),
    "promised words": ("vectors", "vec", lambda: f"{limits.WORDS + 1} 2\n", "5,000,000 words"),
    "words": (
        "vectors",
        "txt",
        lambda: "".join(f"w{n} 1\n" for n in range(limits.WORDS + 1)),
        "5,000,000 words",
    ),
    "one word over and over": (
        "vectors",
        "gz",
        lambda: gzip.compress(b"w 1\n" * 10**6) * 1000,
        "5,000,000 words",
    ),
    "dimensions": ("vectors", "txt", lambda: "a" + " 1" * 4097, "4,096 dimensions"),
    "endless number": ("vectors", "txt", lambda: "a " + "1" * 900_000 + "x", "not vectors"),
    "endless line": (
        "vectors",
        "gz",
        lambda: gzip.compress(b"a 1 2\n") + gzip.compress(b"a" * 10**7) * 500,
        "in a line",
    ),
    "archive": (
        "vectors",
        "zip",
        lambda: archive("a.txt", limits.UNPACKED_VECTOR_BYTES + 1),
        "once unpacked",
    ),
}


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (GIGABYTES * 2**30,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS,) * 2)


@pytest.mark.full
@pytest.mark.parametrize(("kind", "suffix", "content", "message"), CASES.values(), ids=CASES)
def test_it_is_refused_with_its_cause(own_home, write, kind, suffix, content, message):
    path = write(f"input.{suffix}", content())
    command = [sys.executable, "-m", "kindof.core.cli", *COMMANDS[kind], path]
    ended = subprocess.run(command, cwd=PROJECT, preexec_fn=capped, capture_output=True, text=True)
    path.unlink()
    assert (ended.returncode, ended.stdout) == (2, ""), ended.stderr[-500:]
    assert message in ended.stderr


@pytest.mark.parametrize(
    "case",
    [
        "size",
        "rows",
        "empty lines",
        "old Mac lines",
        "JSON rows",
        "JSON cells",
        "columns",
        "words on a line",
        "far empty cells",
        "words",
    ],
)
def test_it_is_refused_under_lowered_limits(kindof, own_home, write, monkeypatch, case):
    for name in ("ROWS", "CELLS", "LINE_CHARACTERS", "WORDS"):
        monkeypatch.setattr(limits, name, getattr(limits, name) // 1000)
    monkeypatch.setattr(limits, "FILE_BYTES", 2**21)
    monkeypatch.setitem(globals(), "MANY", MANY // 1000)
    kind, suffix, content, message = CASES[case]
    status, out, error = kindof(*COMMANDS[kind], write(f"input.{suffix}", content()))
    assert (status, out) == (2, "")
    assert message.lstrip("0123456789, ") in error
