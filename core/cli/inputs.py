"""The files that a command is given."""

import os
from argparse import Namespace
from pathlib import Path

from ..files import export
from ..files.folders import check_target
from ..files.source import STANDARD_INPUT, Source, open_source

INPUTS = ("terms", "file", "task", "train", "candidates", "taxonomy", "decisions", "corpus", "space")
LAYOUT = ("sheet", "header_row", "column", "true", "false", "language")


def source_given(given: Namespace, name: str) -> Source:
    """The file in this argument, to be read as its options say."""
    return open_source(file_given(given, name))


def file_given(given: Namespace, name: str) -> str:
    """An argument that may be a file or a name. If options say how to read it, a reference that carries them."""
    told = {option: getattr(given, f"{name}_{option}", None) for option in LAYOUT}
    if all(value is None for value in told.values()) or not getattr(given, name):
        return getattr(given, name)
    from ..api.inspecting import with_layout

    columns = dict(told.pop("column") or ())
    options = {option: value for option, value in told.items() if value is not None}
    return with_layout(getattr(given, name), columns=columns, **options).reference


def check_out(given: Namespace) -> None:
    """Refuse a bad `--out` before the work rather than after it."""
    if not getattr(given, "out", None):
        return
    inputs: list[str | Path] = []
    for name in INPUTS:
        value = getattr(given, name, None) or []
        inputs += [value] if isinstance(value, str) else value
    if STANDARD_INPUT in inputs and os.name == "posix":
        inputs.append("/dev/stdin")
    if any(str(file).lower().endswith(".tsv") for file in inputs) and hasattr(given, "space"):
        from ..spaces.vector_files import metadata_beside

        spaces = [given.space] if isinstance(given.space, str) else given.space or []
        inputs += filter(None, (metadata_beside(Path(space).expanduser()) for space in spaces))
    check_target(given.out, *inputs)
    if given.command.__name__ not in ("grow", "embed"):  # Theirs are no tables.
        export.form_of(given.out)
