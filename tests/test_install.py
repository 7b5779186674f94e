"""Getting started on other computers and networks."""

import io
import os
import shutil
import ssl
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from urllib.error import URLError

import psutil
import pytest

from kindof.core import embed
from kindof.core.files import progress
from kindof.core.files.download import download
from kindof.core.files.errors import MissingError
from kindof.core.files.folders import PROJECT
from kindof.core.taxonomy import wordnet_source


@pytest.fixture
def run(tmp_path):
    """Start a copy of ./run, with these shell scripts in place of the commands of their names."""
    for name in ("run", "requirements.txt", "pyproject.toml"):
        shutil.copy(PROJECT / name, tmp_path)

    def run(environment={}, **commands):  # noqa: B006
        for name, script in commands.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / name).chmod(0o755)
        path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
        ended = subprocess.run(
            ["bash", tmp_path / "run"], env=os.environ | path | environment, capture_output=True, text=True
        )
        assert ended.returncode == 1
        return ended.stderr

    return run


def test_run_says_what_to_install_without_a_compiler(run):
    assert "sudo apt install g++" in run({"CXX": "no-such-compiler"})


@pytest.mark.parametrize(
    ("chip", "macos", "cause"), [("x86_64", "15.1", "Intel Macs"), ("arm64", "13.6", "macOS 13.6")]
)
def test_run_says_at_once_where_torch_has_no_build(run, tmp_path, chip, macos, cause):
    assert f"no build for {cause}" in run(
        uname=f'[ "$1" = -m ] && echo {chip} || echo Darwin', sw_vers=f"echo {macos}"
    )
    assert not (tmp_path / ".venv").exists()


def test_an_environment_whose_installation_failed_is_made_anew(run, tmp_path):
    # A Python whose environments have a pip that can install nothing.
    python = f"""case "$*" in
    "-m venv"*) echo made >> {tmp_path}/log; mkdir -p "$4/bin"; cp "$0" "$4/bin/python";;
    *install*) exit 1;;
    esac"""
    assert all("The installation failed" in run(python3=python) for _ in range(2))
    assert (tmp_path / "log").read_text().split() == ["made", "made"]


def test_without_gensim_word2vec_says_what_to_use(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(MissingError, match="Use the method ppmi"):
        embed(["some words"], tmp_path / "vectors.txt", method="cbow")


def test_a_download_reports_its_share(write):
    with progress.recording() as events:
        download(write("large", bytes(2**18)).as_uri(), "")
    assert [event["share"] for event in events] == [0, 0.25, 0.5, 0.75, 1]


@pytest.fixture
def no_wordnet(own_home, tmp_path, monkeypatch):
    monkeypatch.setattr(wordnet_source, "SYSTEM_COPY", "/nowhere")
    monkeypatch.setattr(wordnet_source, "_nltk_copy", lambda: None)
    monkeypatch.delenv("WNSEARCHDIR", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))  # Nor is there apt.


@pytest.mark.parametrize(
    ("fault", "proxy", "cause"),
    [
        (
            ssl.SSLCertVerificationError(1, "[SSL: CERTIFICATE_VERIFY_FAILED]"),
            "",
            "Install Certificates.command",
        ),
        (OSError("Tunnel connection failed: 407"), "http://me:secret@localhost", "407; the proxy"),
    ],
)
def test_when_wordnet_is_out_of_reach_the_message_has_cause_address_and_folder(
    no_wordnet, own_home, monkeypatch, fault, proxy, cause
):
    def refuse(*_, **__):
        raise URLError(fault)

    monkeypatch.setattr("urllib.request.urlopen", refuse)
    monkeypatch.setenv("https_proxy", proxy)
    with pytest.raises(MissingError) as raised:
        wordnet_source.locate()
    assert all(
        part in str(raised.value) for part in (cause, wordnet_source.ADDRESS, str(own_home / "data/wordnet"))
    )
    assert "secret" not in str(raised.value)


@pytest.mark.full
def test_wordnet_is_downloaded_as_nltks_archive(request, write, monkeypatch):
    reader = wordnet_source.locate()
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name in reader.fileids():
            if name != "index.sense":
                archive.writestr(f"wordnet/{name}", reader.open(name).read())
    request.getfixturevalue("no_wordnet")
    monkeypatch.setattr(wordnet_source, "ADDRESS", write("wordnet.zip", data.getvalue()).as_uri())
    assert wordnet_source.locate().synsets("dog")[0].name() == "dog.n.01"


def test_a_job_ends_with_its_server(write, tmp_path):
    write(
        "idle.py",
        "import os, time\ndef wait(file):\n    open(file, 'w').write(str(os.getpid()))\n    time.sleep(60)",
    )
    script = """
import idle, os, time
from kindof.core.runs.jobs import QUEUE
QUEUE.submit("", idle.wait, {"file": "pid"}, "lane")
while not os.path.exists("pid") or not os.path.getsize("pid"):
    time.sleep(0.05)
os._exit(0)
"""
    subprocess.run([sys.executable, write("server.py", script)], cwd=tmp_path, check=True)
    with suppress(psutil.NoSuchProcess):
        job = psutil.Process(int((tmp_path / "pid").read_text()))
        for _ in range(200):
            if job.status() == psutil.STATUS_ZOMBIE:
                return
            time.sleep(0.05)
        pytest.fail("The job outlived its server.")
