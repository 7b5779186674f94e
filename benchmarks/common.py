"""What the benchmarks share: timing whole commands, fresh caches, and printing."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from kindof.core.files.folders import PROJECT, cache_folder, data_folder
from kindof.core.files.source import existing_file

T = TypeVar("T")
KINDOF = [sys.executable, "-m", "kindof.core.cli"]
# What `prepare` builds, less the trained models.
PREPARED = ("wordnet", "encoder", "vectors", "tables", "annoy", "language")


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def data(name: str) -> Path:
    """A benchmark set under KINDOF_DATA; docs/setup.md says where each comes from."""
    return existing_file(data_folder() / name)


def timed(work: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def command(*arguments: object, repeats: int = 1) -> Cost:
    """The median time of a whole process, and its peak memory."""

    def once() -> Cost:
        # GNU time, because a direct child would be charged with this process's own peak.
        line = ["/usr/bin/time", "--format=%M", *map(str, arguments)]
        seconds, ended = timed(lambda: subprocess.run(line, capture_output=True, cwd=PROJECT, text=True))
        if ended.returncode:
            raise RuntimeError(ended.stderr)
        return Cost(seconds, int(ended.stderr.split()[-1]) / 1024, ended.stdout)

    return sorted(once() for _ in range(repeats))[repeats // 2]


def kindof(*arguments: object, repeats: int = 1) -> Cost:
    return command(*KINDOF, *arguments, repeats=repeats)


@contextmanager
def fresh_home(*keep: str) -> Iterator[Path]:
    """An empty KINDOF_HOME, but for links to the present cache's entries of these kinds."""
    before = os.environ.copy()
    kept = [entry for kind in keep for entry in cache_folder().glob(f"{kind}-*/")]
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"KINDOF_HOME": folder, "KINDOF_DATA": str(data_folder())}
        cache_folder().mkdir()
        for entry in kept:
            (cache_folder() / entry.name).symlink_to(entry)
        try:
            yield Path(folder)
        finally:
            os.environ.clear()
            os.environ |= before


def report(what: str, *values: Any) -> None:
    """Print one row of a Markdown table."""
    cells = [
        format(value, ".3g" if value < 100 else ".0f") if isinstance(value, float) else value
        for value in values
    ]
    print(f"| {what}", *cells, sep=" | ", end=" |\n", flush=True)


def run_parts(parts: Mapping[str, Callable[[], None]]) -> None:
    """Run the parts named on the command line, or all."""
    for name in sys.argv[1:] or parts:
        if name not in parts:
            sys.exit(f"The parts are {', '.join(parts)}.")
        parts[name]()
