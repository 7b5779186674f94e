"""The files that a command is given."""

from argparse import Namespace

from ..api import files
from ..api.files import Source, export, open_source

INPUTS = ("terms", "file", "task", "train", "candidates", "taxonomy", "decisions", "corpus", "space", "model")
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
    inputs: list[str] = []
    for name in INPUTS:
        value = getattr(given, name, None) or []
        inputs += [value] if isinstance(value, str) else value
    files.check_out(given.out, inputs)
    if given.command.__name__ not in ("grow", "embed"):  # Theirs are no tables.
        export.form_of(given.out)
