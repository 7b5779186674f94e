"""Users' files, on their way in and out."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..files import export, progress
from ..files.folders import check_target
from ..files.layout import Layout
from ..files.limits import TERM_CHARACTERS
from ..files.source import STANDARD_INPUT, Source, open_source
from ..files.words import as_path

__all__ = ["TERM_CHARACTERS", "Layout", "Source", "as_path", "check_out", "export", "open_source", "progress"]


def check_out(out: str | Path, inputs: Iterable[str]) -> None:
    """Refuse to write where there is no folder, or over an input or a file that is read along with one."""
    read: list[str | Path | None] = []
    for file in inputs:
        read.append("/dev/stdin" if file == STANDARD_INPUT and os.name == "posix" else file)
        if file.lower().endswith(".tsv"):
            from ..spaces.vector_files import metadata_beside

            read.append(metadata_beside(Path(file).expanduser()))
    check_target(out, *read)
