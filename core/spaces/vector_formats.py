"""Parsers for vector files. Each streams blocks of tokens and vectors, and names the line that is wrong."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import IO

import numpy as np

from ..files import limits
from ..files.errors import InputError
from ..files.tables.delimited import lines as text_lines
from .word_space import Block

BLOCK_BYTES = 2**23
_NUMBER = re.compile(rb"[+-]?((\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|nan|inf(inity)?)", re.IGNORECASE)


def trailing_numbers(fields: list[bytes]) -> int:
    return next(
        (at for at, field in enumerate(reversed(fields)) if not _NUMBER.fullmatch(field)), len(fields)
    )


def is_binary(start: bytes, dimension: int) -> bool:
    """Whether the first record, after its token, holds bytes that text would not."""
    if trailing_numbers(start.partition(b"\n")[0].split()[1:]) >= max(dimension, 2):
        return False
    record = start.partition(b" ")[2][: 4 * dimension]
    return re.search(r"[\0-\x08\x0e-\x1f\ufffd]", record.decode(errors="replace")[:-1]) is not None


def text(stream: IO[bytes], name: str, dimension: int, line: int) -> Iterator[Block]:
    """GloVe, word2vec and fastText text. The last fields are the numbers; what precedes them is the token."""
    if not dimension:
        raise InputError("these are not vectors: a line should hold a word and then its numbers", name, line)
    limits.check(dimension, limits.DIMENSIONS, "dimensions", name, line)
    for places, rows in _rows(stream, name, line):
        tokens, numbers = [], []
        for place, row in zip(places, rows, strict=True):
            token, _, rest = row.partition(b" ")
            if rest.count(b" ") != dimension - 1 or not rest:
                token, rest = _split_spaced(row, dimension, name, place)
            tokens.append(token)
            numbers.append(rest)
        yield _decode(tokens), _parse(numbers, places, dimension, name)


def projector(stream: IO[bytes], name: str, dimension: int, metadata: str) -> Iterator[Block]:
    """The Embedding Projector's pair of files. Its metadata has a header only if it has several columns."""
    limits.check(dimension, limits.DIMENSIONS, "dimensions", name, 1)
    table = [text.rstrip("\n").split("\t") for _, text in text_lines(metadata.rstrip("\r\n"))]
    header = [cell.lower() for cell in table.pop(0)] if table and len(table[0]) > 1 else []
    column = next(
        (header.index(title) for title in ("word", "term", "token", "label", "name") if title in header), 0
    )
    labels = iter([cells[column] if column < len(cells) else "" for cells in table])
    blocks = (
        ([next(labels, "") for _ in rows], _parse(rows, places, dimension, name))
        for places, rows in _rows(stream, name, 1)
    )
    return counted(blocks, len(table), name, "the metadata has {:,} labels")


def binary(stream: IO[bytes], name: str, dimension: int) -> Iterator[Block]:
    """word2vec binary: a token, a space, the floats, and in some files a newline."""
    record = re.compile(rb"\n?([^ ]{0,4096}) (.{%d})" % (4 * dimension), re.DOTALL)
    data, count = b"", 0
    while fresh := stream.read(BLOCK_BYTES):
        data, end, records = data + fresh, 0, []
        while match := record.match(data, end):
            records.append(match.groups())
            end = match.end()
        data = data[end:]
        if not records:
            break
        vectors = np.frombuffer(b"".join(floats for _, floats in records), "<f4").reshape(-1, dimension)
        _check_finite(vectors, range(count + 2, count + 2 + len(records)), name)
        count += len(records)
        yield _decode([token for token, _ in records]), vectors
    if data.strip():
        raise InputError(f"the file is cut short or damaged after {count:,} vectors", name)


def counted(blocks: Iterable[Block], expected: int, name: str, promise: str) -> Iterator[Block]:
    count = 0
    for block in blocks:
        count += len(block[0])
        yield block
    if count != expected:
        raise InputError(f"{promise.format(expected)}, but there are {count:,} vectors", name, 1)


def _rows(stream: IO[bytes], name: str, line: int) -> Iterator[tuple[list[int], list[bytes]]]:
    """Blocks of lines that are not empty, with their numbers."""
    while data := stream.read(BLOCK_BYTES):
        rest = stream.readline(BLOCK_BYTES)
        limits.check(len(rest), BLOCK_BYTES - 1, "bytes in a line", name, line)
        rows = [row.rstrip() for row in (data + rest).replace(b"\t", b" ").splitlines()]
        if places := [place for place, row in enumerate(rows, line) if row]:
            yield places, list(filter(None, rows))
        line += len(rows)


def _split_spaced(row: bytes, dimension: int, name: str, line: int) -> tuple[bytes, bytes]:
    token, *numbers = row.rsplit(None, dimension)
    # "route 66" may be a token, but "dog 0.25" is a row with a number too many.
    if len(numbers) < dimension or re.search(rb" [+-]?\d*\.\d+(e[+-]?\d+)?$", token):
        raise _miscount(trailing_numbers(row.split()[1:]), dimension, name, line)
    return token, b" ".join(numbers)


def _parse(rows: list[bytes], places: list[int], dimension: int, name: str) -> np.ndarray:
    import pyarrow as arrow
    from pyarrow import csv

    columns = [str(at) for at in range(dimension)]
    try:
        table = csv.read_csv(
            io.BytesIO(b"\n".join(rows) + b"\n"),
            csv.ReadOptions(column_names=columns, block_size=BLOCK_BYTES // 2),
            csv.ParseOptions(delimiter=" ", quote_char=False),
            csv.ConvertOptions(column_types=dict.fromkeys(columns, arrow.float32()), null_values=[]),
        )
    except arrow.ArrowInvalid as error:
        for place, row in zip(places, rows, strict=True):
            if (found := trailing_numbers(row.split(b" "))) != dimension:
                raise _miscount(found, dimension, name, place) from error
        raise InputError(f"the numbers cannot be read ({error})", name, places[0]) from error
    vectors = np.vstack([np.asarray(batch.to_tensor()) for batch in table.to_batches()])
    _check_finite(vectors, places, name)
    return vectors


def _miscount(found: int, dimension: int, name: str, line: int) -> InputError:
    return InputError(f"{found} numbers where {dimension} are expected", name, line)


def _check_finite(vectors: np.ndarray, places: list[int] | range, name: str) -> None:
    good = (np.abs(vectors) < 1e15).sum(axis=1)  # Larger numbers overflow when squared.
    if len(bad := np.flatnonzero(good < vectors.shape[1])):
        cause = f"NaN or infinity: only {good[bad[0]]} of {vectors.shape[1]} numbers are usable"
        raise InputError(cause, name, places[bad[0]])


def _decode(tokens: list[bytes]) -> list[str]:
    """word2vec cuts long tokens at a byte count, sometimes inside a character."""
    return [token.decode(errors="replace") for token in tokens]
