"""Reading JSON with its numbers as typed, and adding to it without rewriting what is there."""

import json
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from ..errors import InputError
from ..source import Edit, Source

Route = tuple[str | int, ...]  # The keys and positions that lead to a value.
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(parse_int=str)


class Number(str):
    """A number, spelled as in the file."""


def is_json(source: Source) -> bool:
    opening = re.match(r'\s*(\[\s*)?(\{\s*"|\[\s*")', source.text)
    return source.suffix in (".json", ".jsonl", ".ndjson", ".jsonld") or bool(opening)


def is_json_lines(source: Source) -> bool:
    first = re.match(r"\s*([^\r\n]*[}\]])[ \t]*([\r\n]\s*[{\[]|\s*\Z)", source.text)
    return bool(first and (first[2].strip() or source.suffix in (".jsonl", ".ndjson")))


def parse(text: str, file: str, line: int = 1) -> Any:
    try:
        return json.loads(text, parse_int=Number, parse_float=Number, parse_constant=Number)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg}", file, line + error.lineno - 1) from error
    except RecursionError:
        raise InputError("the JSON is nested too deeply", file, line) from None


def like(text: str, example: Any) -> Any:
    """The text as a value of the example's type. Where there is no text, that type's empty value."""
    if isinstance(example, list):
        return [like(text, next(iter(example), ""))] if text else []
    if isinstance(example, dict):
        return {}
    if isinstance(example, bool):
        return text == "true" if text else example
    if isinstance(example, Number) and re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", text):
        return json.loads(text)
    return text if text or type(example) is str else None


class JsonEditor:
    """Collects additions to a document, each laid out like its neighbours."""

    def __init__(self, source: Source) -> None:
        self.source, self.text = source, source.verbatim
        self.edits: list[Edit] = []
        self._members = cache(self._scan)
        indent = re.search(r"[\r\n]([ \t]+)", self.text)
        self._indent = indent[1] if indent else None

    def dumps(self, value: Any, indent: str | None = None) -> str:
        text = json.dumps(value, ensure_ascii=False, indent=indent)
        return text if self.source.can_hold(text) else json.dumps(value, indent=indent)

    def span(self, route: Route) -> tuple[int, int]:
        start, end = self._skip(0), len(self.text.rstrip())
        for step in route:
            _, start, end = self._members(start)[step]
        return start, end

    def extend(self, route: Route, added: Sequence[Any] | dict[str, Any]) -> None:
        """Add values to the list, or members to the object, at the end of this route."""
        start, _ = self.span(route)
        members = self._members(start)
        gap, at, indent = " ", start + 1, None
        if members:
            opening, _, at = next(reversed(members.values()))
            gap = self.text[max(self.text.rfind(",", start, opening), start) + 1 : opening]
            is_object = self.text[start] == "{"
            indent = self._indent if "\n" in (gap if is_object else self.text[opening:at]) else None
        if isinstance(added, dict):
            texts = [f"{self.dumps(key)}: {self.dumps(value, indent)}" for key, value in added.items()]
        else:
            texts = [self.dumps(value, indent) for value in added]
        text = "".join("," + gap + one.replace("\n", gap) for one in texts)
        self.edits.append(Edit(at, text if members else text.removeprefix(", ")))

    def add_under(self, route: Route, key: str, values: Sequence[Any]) -> None:
        """Add values to an object's list, which is made if the key is missing or null."""
        member = self._members(self.span(route)[0]).get(key)
        if member is None:
            self.extend(route, {key: values})
        elif self.text[member[1]] == "[":
            self.extend((*route, key), values)
        else:
            self.replace((*route, key), values)

    def wrap(self, route: Route, before: str, after: str) -> None:
        start, end = self.span(route)
        self.edits.append(Edit(start, before))
        self.edits.insert(0, Edit(end, after))  # It closes before anything that is added to its list.

    def replace(self, route: Route, value: Any) -> None:
        start, end = self.span(route)
        self.edits.append(Edit(start, self.dumps(value), end - start))

    def result(self) -> bytes:
        return self.source.edited(self.edits)

    def _skip(self, at: int) -> int:
        return _SPACE.match(self.text, at).end()  # type: ignore[union-attr]

    def _scan(self, start: int) -> dict[str | int, tuple[int, int, int]]:
        """For each member of the list or object that starts here: its opening, and its value's start and end."""
        members: dict[str | int, tuple[int, int, int]] = {}
        at = self._skip(start + 1)
        while self.text[at] not in "]}":
            opening = at
            step: str | int = len(members)
            if self.text[start] == "{":
                step, at = _DECODER.raw_decode(self.text, at)
                at = self._skip(self._skip(at) + 1)
            end = _DECODER.raw_decode(self.text, at)[1]
            members[step] = opening, at, end
            at = self._skip(end)
            if self.text[at] == ",":
                at = self._skip(at + 1)
        return members
