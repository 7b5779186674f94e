"""SemEval-2018 Task 9's own files: a term a line in `*.data.txt`, and its hypernyms in that line of `*.gold.txt`."""

import re
from pathlib import Path

from ..files import export
from ..files.errors import InputError
from ..files.source import Source, open_source
from .dataset import SEMEVAL_SUFFIX

_NAME = re.compile(r"(.+)\.(data|gold)\.txt")


def as_pair_list(source: Source) -> Source | None:
    """Given either file of a part, both as one list of pairs. None for any other file."""
    path = Path(source.name).expanduser()
    if not (named := _NAME.fullmatch(path.name)):
        return None
    stem, part = named.groups()
    other = "gold" if part == "data" else "data"
    name = f"{stem}.{other}.txt"
    # The task's archive has the folders `data` and `gold` side by side.
    places = [path.with_name(name), path.absolute().parent.parent / other / name]
    if not (found := next(filter(Path.is_file, places), None)):
        raise InputError(
            f"SemEval's {part} file needs {name} beside it, or in the folder ../{other}", source.name
        )
    lines = {part: source.text.rstrip().splitlines(), other: open_source(found).text.rstrip().splitlines()}
    if len(lines["data"]) != len(lines["gold"]):
        counts = f"{len(lines['data']):,} terms, but {len(lines['gold']):,} lines of hypernyms"
        raise InputError(f"this part has {counts}", source.name)
    pairs = [
        (term.partition("\t")[0], hypernym)
        for term, hypernyms in zip(lines["data"], lines["gold"], strict=True)
        for hypernym in hypernyms.split("\t")
        if hypernym.strip()
    ]
    return Source(
        str(path.with_name(stem + SEMEVAL_SUFFIX)), export.to_bytes("\t", ["hyponym", "hypernym"], pairs)
    )
