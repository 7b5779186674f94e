"""Finding a copy of WordNet 3.0 on this computer, or getting one."""

import io
import os
import shutil
import subprocess
import tempfile
import warnings
import zipfile
from pathlib import Path, PurePath
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from ..files import cache, progress
from ..files.download import download
from ..files.errors import MissingError
from ..files.folders import data_folder

# NLTK's own downloader refuses proxies, and does not say why it fails.
ADDRESS = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip"
SYSTEM_COPY = "/usr/share/wordnet"


class Reader(WordNetCorpusReader):
    """Reads Debian's copy too, which has no table of lexicographer files. kindof uses none."""

    def open(self, file: str) -> Any:
        if file == "lexnames":
            return io.StringIO("".join(f"{number} {number} 0\n" for number in range(45)))
        with super().open(file) as stream:
            text = stream.read()
        # NLTK's own stream is slow to tell its place. In ASCII, a place in the text is the same as in the file.
        return io.StringIO(text, newline="\n") if text.isascii() else super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        return None


def locate() -> Reader:
    """NLTK's own copy, one that the user or the system has, or else a download."""
    folders = [os.environ.get("WNSEARCHDIR"), SYSTEM_COPY, data_folder() / "wordnet"]
    copies = [Path(folder) for folder in folders if folder and Path(folder, "data.noun").is_file()]
    for root in filter(None, [_nltk_copy(), *copies]):
        if (reader := _read(root)).get_version() == "3.0":
            return reader
    return _read(cache.entry("download", ADDRESS, _fetch))


def _read(root: Any) -> Reader:
    if isinstance(root, Path):
        root = str(root.resolve())
        nltk.data.path.append(root)  # The reader opens files only under these folders.
    with warnings.catch_warnings(action="ignore"):  # It warns that other languages are missing.
        return Reader(root, None)


def _nltk_copy() -> Any:
    for resource in ("corpora/wordnet", "corpora/wordnet.zip/wordnet/"):
        try:
            return nltk.data.find(resource)
        except LookupError:
            continue
    return None


def _fetch(folder: Path) -> None:
    target = data_folder() / "wordnet"
    advice = (
        f"Get that file in a browser, and unpack it so that WordNet's data.noun and the rest lie in {target}."
    )
    try:
        _unpack(download(ADDRESS, advice), folder, advice)
    except MissingError:
        if not _from_debian(folder):
            raise


def _unpack(data: bytes, folder: Path, advice: str) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.infolist():
                if not member.is_dir():
                    (folder / PurePath(member.filename).name).write_bytes(archive.read(member))
    except zipfile.BadZipFile as error:
        raise MissingError(f"{ADDRESS} gave no zip file, but perhaps a proxy's page. {advice}") from error
    if not (folder / "data.noun").is_file() or _read(folder).get_version() != "3.0":
        raise MissingError(f"{ADDRESS} does not hold WordNet 3.0. {advice}")


def _from_debian(folder: Path) -> bool:
    """A network that reaches only package mirrors still has Debian's copy. This needs no root, and installs nothing."""
    if not shutil.which("apt-get"):
        return False
    progress.step("Getting WordNet from Debian's packages")
    with tempfile.TemporaryDirectory() as work:
        Path(work, "lists", "partial").mkdir(parents=True)
        options = [f"Dir::State::Lists={work}/lists", f"Dir::Cache={work}", "APT::Sandbox::User=root"]
        options += ["Acquire::Retries=0", "Acquire::http::Timeout=20"]
        apt = ["apt-get", "-qq", *(f"-o={option}" for option in options)]
        for command in ([*apt, "update"], [*apt, "download", "wordnet-base"]):
            subprocess.run(command, cwd=work, capture_output=True, check=False)
        for package in Path(work).glob("wordnet-base_*.deb"):
            subprocess.run(["dpkg", "-x", package, work], capture_output=True, check=False)
        for file in Path(work + SYSTEM_COPY).glob("*"):
            shutil.copyfile(file, folder / file.name)
    return (folder / "data.noun").is_file()
