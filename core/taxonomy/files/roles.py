"""The headers and keys under which taxonomies keep a concept's parts, in tables and in nested JSON."""

import json
import re

from ...files.tables import Table
from ...files.tables.header import words_of
from ...files.tables.shapes import WORDY
from ...files.tables.table import DEFINITION

ID = "id uniqueid categoryid conceptid nodeid termid uri concepturi iri code".split()
NAME = "name preflabel preferredlabel nameen labelen label title categoryname term displayname category text".split()
ABOUT = [*DEFINITION, "comment"]
SYNONYMS = "synonyms synonym altlabels altlabel aliases othernames alternativenames".split()
RETIRED = "deprecated isdeprecated obsolete isobsolete retired isretired archived".split()
RETIRED += "supersededby replacedby isreplacedby status".split()
PARENT = re.compile(r".*parent.*|broader.*|sub(type|class|category)of|super(type|class|category).*|isa|pid")
CHILDREN = re.compile(r"child(ren|s|ids|nodes)?|narrower|sub(?!.*of$)\w+|nodes|kids|items|categories")
_RETIRED_STATUS = re.compile(r"deprecated|obsolete|retired|superseded|archived|deleted|withdrawn", re.I)


def is_retired(header: str, value: str) -> bool:
    if header == "status":
        return bool(_RETIRED_STATUS.fullmatch(value))
    return value.lower() not in ("", "0", "false", "no", "n", "null", "none", "[]", "-", "active", "current")


def members(text: str, separators: str = ",;|") -> list[str]:
    """The items of a cell that holds a list."""
    if text.startswith("["):
        try:
            return [item for item in json.loads(text, parse_int=str) if isinstance(item, str)]
        except (ValueError, RecursionError):
            text = text.strip("[]").replace("'", "")
    separator = next((mark for mark in reversed(separators) if mark in text), "\n")
    return [item for item in map(str.strip, text.split(separator)) if item]


def assign_name(table: Table) -> None:
    """The column of names: by its header, or else the wordy one whose values differ most."""
    usable = [at for at in table.free(*WORDY, "code", "truth") if not PARENT.fullmatch(table.headers[at])]
    table.assign("name", (at for at in table.headed(NAME) if at in usable))
    varied = {at: len(set(table.values(at))) for at in usable if table.shapes[at] in WORDY}
    wordy = [at for at in varied if varied[at] > len(table.rows) / 2]
    table.assign("name", (at for at in wordy if set(words_of(table.names[at])) & {"name", "title", "label"}))
    table.assign("name", sorted(wordy, key=lambda at: (table.shapes[at] != "name", -varied[at])))
