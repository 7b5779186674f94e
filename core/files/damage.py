"""Whether a saved item is whole: its record has the fields of its kind, and its files are there and not cut."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

# A field's type; or, as a dict, its own fields; or, in a list, the shape of each of its items.
Shape = Any
_UPLOAD = {"file": str}
_REPORT = {
    "task": str,
    "model": str,
    "space": str,
    "coverage": (int, float),
    "metrics": dict,
    "intervals": dict,
}
_SPEC = {"kind": str, "model": str, "space": str, "data": str, "settings": dict, "seed": int}
_DECISION = {"verdict": str, "target": str, "name": str}
DETAILS: dict[str, Shape] = {
    **dict.fromkeys(["pairs", "taxonomy", "terms", "corpus"], _UPLOAD),
    "space": {},
    "run": {"key": str, "spec": _SPEC, "reports": [_REPORT]},
    "review": {"taxonomy": str, "space": str, "wordnet": bool, "decisions": dict},
}
FILES = {"run": ["weights.safetensors", "history.json"], "review": ["suggestions.json"]}
LAYOUT = {
    "sheet": str,
    "header": bool,
    "header_row": int,
    "columns": dict,
    "named": dict,
    "true": [str],
    "false": [str],
}


def fault_of(kind: str, record: dict[str, Any], folder: Path) -> str | None:
    """What is wrong with an item, if anything. A missing file raises `FileNotFoundError`."""
    if kind not in DETAILS:
        return f"“{kind}” is no kind of saved work"
    details = record["details"]
    wanted = DETAILS[kind]
    if kind == "space":
        wanted = {"place": str} if "place" in details else _UPLOAD
    if kind == "review" and isinstance(decisions := details.get("decisions"), dict):
        wanted = wanted | {"decisions": dict.fromkeys(decisions, _DECISION)}
    layout = details.get("layout") or {}
    wanted = wanted | (
        {"layout": {name: LAYOUT[name] for name in LAYOUT if name in layout}} if layout else {}
    )
    if field := _misfit(record, {"name": str, "created": str, "details": wanted}, "record"):
        return f"its {field} is missing or has been changed"
    for name in ["upload"] if "file" in wanted else FILES.get(kind, []):
        status = (folder / name).stat()
        cut = name == "upload" and status.st_size != details.get("size", status.st_size)
        if cut or not _is_whole(folder / name, status.st_size, status.st_mtime_ns):
            return f"its file {name} is cut short or damaged"
    return None


def _misfit(value: Any, shape: Shape, name: str) -> str | None:
    """The name of the first field that is not as it should be."""
    if isinstance(shape, dict) and isinstance(value, dict):
        return next(filter(None, (_misfit(value.get(field), shape[field], field) for field in shape)), None)
    if isinstance(shape, list) and isinstance(value, list):
        return next(filter(None, (_misfit(item, shape[0], name) for item in value)), None)
    return None if isinstance(shape, type | tuple) and isinstance(value, shape) else f"field “{name}”"


@lru_cache(1024)
def _is_whole(file: Path, size: int, changed: int) -> bool:
    try:
        if file.suffix == ".json":
            return isinstance(json.loads(file.read_bytes()), list)
        if file.suffix == ".safetensors":
            with file.open("rb") as handle:
                length = int.from_bytes(handle.read(8), "little")
                tensors = json.loads(handle.read(min(length, size)))
            ends = [tensor["data_offsets"][1] for name, tensor in tensors.items() if name != "__metadata__"]
            return size == 8 + length + max(ends, default=0)
    except ValueError:
        return False
    return True
