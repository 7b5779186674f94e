"""Tables in xlsx. Rows are added to the sheet's own XML, so the rest of the workbook stays byte for byte."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from .. import limits
from ..errors import InputError
from ..export import escape
from ..memory import without_collector
from ..source import Source
from .grid import Grid, NewColumns, NewRow, as_text, chosen_sheets, filled

_NOTES = re.compile(r"notes?|read ?me|info\w*|about|cover|instructions?|legend|licen[cs]e|change ?log", re.I)
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
# A formula that is not followed by a value. One whose value is the empty text has the type "str".
_UNCALCULATED = re.compile(rb'<c r="([A-Z]+\d+)"(?![^>]*"str")[^>]*><f(?:[^>]*/>|[^<]*</f>)(?!<v>[^<])')
MOST_MERGED = 2 * limits.ROWS


@dataclass(kw_only=True)
class SheetGrid(Grid):
    part: str  # The sheet's file inside the archive.

    def extended(self, rows: Sequence[NewRow], columns: NewColumns | None = None) -> bytes:
        from lxml import etree

        archive = zipfile.ZipFile(io.BytesIO(self.source.data))
        parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
        parts = {name: etree.fromstring(archive.read(name), parser) for name in self._parts(archive)}
        self._write(parts[self.part], rows, columns)
        last = self.rows[-1][0]
        for root in parts.values():
            for element in root.iter("{*}autoFilter", "{*}table"):
                if element.get("totalsRowCount", "0") == "0" and element.get("ref"):
                    element.set(
                        "ref", re.sub(rf"(?<=[A-Z]){last}$", str(last + len(rows)), element.get("ref"))
                    )
        with zipfile.ZipFile(data := io.BytesIO(), "w") as grown:
            for member in archive.infolist():
                root = parts.get(member.filename)
                if root is None:
                    grown.writestr(member, archive.read(member))
                else:
                    grown.writestr(member, etree.tostring(root, encoding="UTF-8", standalone=True))
        return data.getvalue()

    def _parts(self, archive: zipfile.ZipFile) -> list[str]:
        """The sheet, and Excel's tables on it, whose ranges must take in the new rows."""
        folder, name = posixpath.split(self.part)
        links = f"{folder}/_rels/{name}.rels"
        text = archive.read(links).decode() if links in archive.namelist() else ""
        targets = re.findall(r'Target="([^"]*tables/[^"]*)"', text)
        return [self.part, *(posixpath.normpath(posixpath.join(folder, to)).lstrip("/") for to in targets)]

    def _write(self, root: Any, rows: Sequence[NewRow], columns: NewColumns | None) -> None:
        from openpyxl.utils import get_column_letter

        sheet, last = _SheetXml(root), self.rows[-1][0]
        if columns and columns.header_row:
            for at, name in enumerate(columns.names, columns.start):
                sheet.put(columns.header_row, at, name, sheet.style(columns.header_row, columns.start - 1))
        width = max([self.width, *(len(row.cells) for row in rows)])
        styles = [sheet.style(last, at) for at in range(width)]
        numeric = list(map(self._numeric, range(width)))
        for line, row in enumerate(rows, last + 1):
            for at, text in enumerate(row.cells):
                if text:
                    as_number = numeric[at] and re.fullmatch(r"0|[1-9]\d{0,14}", text)
                    sheet.put(line, at, int(text) if as_number else text, styles[at])
        for dimension in root.iter("{*}dimension"):
            dimension.set("ref", f"A1:{get_column_letter(width)}{max(sheet.rows)}")

    def _numeric(self, at: int) -> bool:
        values = (row[at] for row in reversed(self.typed.values()) if at < len(row) and row[at] is not None)
        return type(next(values, None)) in (int, float)


class _SheetXml:
    """Puts cells into a sheet, whose rows and cells must stay in order."""

    def __init__(self, root: Any) -> None:
        self.data = root.find("{*}sheetData")
        self.namespace = self.data.tag.removesuffix("sheetData")
        self.rows: dict[int, Any] = {}
        line = 0
        for row in self.data:
            line = int(row.get("r", line + 1))
            self.rows[line] = row

    def style(self, line: int, at: int) -> str | None:
        found = self._cells(self.rows[line]).get(at) if line in self.rows else None
        return None if found is None else found.get("s")

    def put(self, line: int, at: int, value: str | int, style: str | None) -> None:
        from openpyxl.utils import get_column_letter

        if line not in self.rows:
            self.rows[line] = self.data.makeelement(f"{self.namespace}row", r=str(line))
            before = next(earlier for earlier in range(line - 1, 0, -1) if earlier in self.rows)
            self.rows[before].addnext(self.rows[line])
        row = self.rows[line]
        row.attrib.pop("spans", None)
        cells = self._cells(row)
        if at in cells:
            style = cells[at].get("s", style)
            row.remove(cells[at])
        new = row.makeelement(f"{self.namespace}c", r=f"{get_column_letter(at + 1)}{line}")
        row.insert(sum(position < at for position in cells), new)
        if style:
            new.set("s", style)
        if isinstance(value, int):
            self._child(new, "v").text = str(value)
        else:  # Text, so never a formula.
            new.set("t", "inlineStr")
            self._child(self._child(new, "is"), "t").text = escape(value) if value[0] == "'" else value

    def _child(self, parent: Any, tag: str) -> Any:
        parent.append(child := parent.makeelement(self.namespace + tag))
        return child

    @staticmethod
    def _cells(row: Any) -> dict[int, Any]:
        from openpyxl.utils import coordinate_to_tuple

        return {coordinate_to_tuple(c.get("r"))[1] - 1 if c.get("r") else at: c for at, c in enumerate(row)}


def sheet_grids(source: Source) -> Iterator[Grid]:
    """The visible sheets that have rows, with those that look like notes last."""
    import openpyxl

    try:
        archive = zipfile.ZipFile(io.BytesIO(source.data))
        limits.check_archive(archive, limits.WORKBOOK_BYTES, source.name)
        book = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
        names = [sheet.title for sheet in book.worksheets]
        visible = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]
        notes = []
        for name in chosen_sheets(source, names) or visible:
            grid = _read_sheet(source, archive, book[name], names)
            if grid.rows and _looks_like_notes(grid):
                notes.append(grid)
            elif grid.rows:
                yield grid
        yield from notes
    except InputError:
        raise
    except Exception as error:  # A damaged workbook fails in the zip, XML and cell parsers, each in its way.
        raise InputError(f"this is not a readable xlsx workbook ({error})", source.name) from error


def _looks_like_notes(grid: Grid) -> bool:
    prose = sum(len(cells[0].split()) > 5 for _, cells in grid.rows[:30])
    return bool(_NOTES.fullmatch(grid.sheet)) or (grid.width == 1 and prose >= len(grid.rows) / 2)


@without_collector()
def _read_sheet(source: Source, archive: zipfile.ZipFile, sheet: Any, names: list[str]) -> SheetGrid:
    from openpyxl.utils import coordinate_to_tuple, range_boundaries

    sheet.reset_dimensions()
    typed: dict[int, Any] = {}
    size = 0
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        limits.check(size := size + len(values), limits.CELLS, "cells", source.name)
        limits.check(line, 2 * limits.ROWS, "rows", source.name)
        if values.count(None) < len(values):
            typed[line] = list(values)
    xml = archive.read(sheet._worksheet_path)
    merged = 0
    for area in _MERGED.findall(xml):  # A cell that is merged over several rows stands in each of them.
        column, top, _, bottom = range_boundaries(area.decode())
        limits.check(merged := merged + bottom - top, MOST_MERGED, "merged cells", source.name)
        for line in range(top + 1, bottom + 1):
            if line in typed and len(typed.get(top, ())) >= column:
                typed[line] += [None] * (column - len(typed[line]))
                typed[line][column - 1] = typed[top][column - 1]
    formulas = [coordinate_to_tuple(place.decode()) for place in _UNCALCULATED.findall(xml)]
    return SheetGrid(
        source=source,
        rows=filled(((line, list(map(as_text, values))) for line, values in typed.items()), source, True),
        suffixes=(".xlsx",),
        sheet=sheet.title,
        sheets=names,
        typed=typed,
        uncalculated={column - 1: line for line, column in reversed(formulas)},
        part=sheet._worksheet_path,
    )
