"""A trained run as one zip file: its record, its weights, and the user's files that it answers from."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ..datasets import open_dataset
from ..datasets.published import PUBLISHED
from ..files import limits, progress
from ..files.errors import InputError, KindofError
from ..files.saved import FORMAT, RECORD
from ..files.source import Source, open_source
from ..spaces import SpaceLike, name_of_space, open_space
from ..spaces.in_memory import FunctionSpace, hold
from .spec import Spec
from .training import WEIGHTS, plan


class Archived(NamedTuple):
    name: str
    spec: Spec


def pack(name: str, details: Mapping[str, Any], files: Mapping[str, bytes]) -> bytes:
    """`details` has the `spec` and the `key`; `files` are the weights and the history. The space is only named.

    A run whose space or data is gone is packed without it.
    """
    spec, packed, details = details["spec"], {}, dict(details)
    with suppress(KindofError):
        if spec["data"] not in PUBLISHED and (source := open_dataset(spec["data"]).source):
            packed["data"] = source
        if spec.get("candidates"):
            packed["candidates"] = open_source(spec["candidates"])
        space = open_space(spec["space"])
        sample = space.sample(8) if isinstance(space, FunctionSpace) else None
        details["space"] = {"fingerprint": space.fingerprint, "sample": sample}
    if (path := Path(spec["space"]).expanduser()).exists():
        details["spec"] = spec | {"space": str(path.resolve())}
    details["files"] = {
        field: {"name": Path(file.name).name, "layout": file.layout} for field, file in packed.items()
    }
    record = json.dumps({"format": FORMAT, "kind": "run", "name": name, "details": details}).encode()
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for file, content in {
            RECORD: record,
            **files,
            **{field: packed[field].data for field in packed},
        }.items():
            archive.writestr(file, content)
    return data.getvalue()


def unpack(source: Source, space: SpaceLike | None = None) -> Archived:
    """The run in an archive. Its `space` must be given again if it has moved, or was a Python object."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.data))
        limits.check_archive(archive, limits.WORKBOOK_BYTES, source.name)
        files = {file: archive.read(file) for file in archive.namelist()}
        record = json.loads(files[RECORD])
        if record["format"] > FORMAT:
            raise InputError("this was saved by a newer kindof; upgrade to open it", source.name)
        name, details = record["name"], record["details"]
        packed = {
            field: Source(about["name"], files[field], about["layout"]).reference
            for field, about in details.get("files", {}).items()
        }
        spec = Spec.saved(details["spec"] | packed | {"archive": None})
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"this is no model that kindof saved, or it is damaged ({error!r})", source.name
        ) from error
    if space is not None:
        spec = spec.but(space=name_of_space(space))
    if "space" in details:
        spec = spec.but(space=_same_space(spec.space, details["space"], source.name))
    if WEIGHTS not in files:
        return Archived(name, spec)
    return Archived(name, spec.but(archive=source.reference) if is_current(name, spec, details) else spec)


def is_current(name: str, spec: Spec, details: Mapping[str, Any]) -> bool:
    """Whether saved weights still fit the spec. If not, a note says so."""
    fits = plan(spec).key == details.get("key")
    if not fits:
        progress.note(
            f"The model or the files of “{name}” have changed since it was saved, so it is trained again."
        )
    return fits


def _same_space(space: str, saved: Mapping[str, Any], file: str) -> str:
    opened = open_space(space)
    if opened.fingerprint == saved["fingerprint"]:
        return space
    if isinstance(opened, FunctionSpace) and saved["sample"]:
        same = FunctionSpace(opened.function, saved["fingerprint"])
        if same.agrees_with(saved["sample"]):
            same.embed(list(saved["sample"]))
            return hold(same)
    raise InputError(f"this model was trained in another space than {opened.name} is now", file)
