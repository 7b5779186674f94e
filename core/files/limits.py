"""How much input kindof takes. Each limit is checked before the work that it guards."""

import zipfile

from .errors import InputError

FILE_BYTES = 200 * 2**20
ROWS = 1_000_000
COLUMNS = 1_000
CELLS = 100_000_000  # Empty ones too: a small workbook or JSON file can stand for billions.
LINE_CHARACTERS = 10_000_000  # In a table that is text.
TERM_CHARACTERS = 300
DEFINITION_CHARACTERS = 5_000
WORDS = 5_000_000
DIMENSIONS = 4_096
WORKBOOK_BYTES = 2**30
UNPACKED_VECTOR_BYTES = 20 * 2**30


def check(count: int, limit: int, what: str, file: str | None = None, line: int | None = None) -> None:
    if count > limit:
        raise InputError(f"more than the limit of {limit:,} {what}", file, line)


def check_term(term: str, definition: str = "", file: str | None = None, line: int | None = None) -> None:
    check(len(term), TERM_CHARACTERS, "characters in a term", file, line)
    check(len(definition), DEFINITION_CHARACTERS, "characters in a definition", file, line)


def check_archive(archive: zipfile.ZipFile, limit: int, file: str) -> None:
    check(sum(member.file_size for member in archive.infolist()), limit, "bytes once unpacked", file)
