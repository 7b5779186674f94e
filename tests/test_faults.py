"""Whole processes that are killed, cut off from the network, or not allowed to write."""

import hashlib
import os
import shutil
import socket
import subprocess
import sys
import threading
from itertools import count

import pytest

from kindof.core import classify, predict
from kindof.core.files.download import data_file
from kindof.core.files.folders import PROJECT, cache_folder, saved_folder
from kindof.core.files.saved import Shelf
from kindof.core.runs.spec import Spec
from kindof.core.runs.training import train

pytestmark = pytest.mark.full

# Ends the process, with no cleaning up, just before its nth step on the file system.
KILLER = """
import itertools, os, sys
steps, home = itertools.count(1), os.environ["KINDOF_HOME"]
def kill(event, arguments):
    if event in ("open", "os.mkdir", "os.rename", "os.remove", "os.rmdir") and home in str(arguments):
        if next(steps) == {}:
            os._exit(9)
sys.addaudithook(kill)
"""


def python(script, *before, **environment):
    command = [*before, sys.executable, "-c", script]
    return subprocess.run(command, cwd=PROJECT, env=os.environ | environment, capture_output=True, text=True)


def command(*arguments):
    return f"import sys; from kindof.core.cli import main; sys.exit(main({list(map(str, arguments))}))"


def killed_at_each_step(script):
    """Yields after each death, and once more after the script has got to its end."""
    for step in count(1):
        ended = python(KILLER.format(step) + script)
        assert ended.returncode in (0, 9), ended.stderr
        yield
        if not ended.returncode:
            assert step > 3
            return


def test_a_save_killed_at_any_step_leaves_the_old_state_or_the_new(own_home):
    old = Shelf().add("terms", "old", {"upload": b"kept"}, file="a", decisions={"0": "a"})
    script = f"""
from kindof.core.files.saved import Shelf, open_item
open_item({old.reference!r}).update(decisions={{"0": "a", "1": "b"}})
Shelf().add("pairs", "new", {{"upload": b"whole"}}, file="b")
"""
    for _ in killed_at_each_step(script):
        [review], added = Shelf().items("terms"), Shelf().items("pairs")
        assert review.details["decisions"] in ({"0": "a"}, {"0": "a", "1": "b"})
        assert [(item.folder / "upload").read_bytes() for item in (review, *added)] == [b"kept"] + [
            b"whole"
        ] * len(added)
    assert added


def test_a_download_killed_at_any_step_is_fetched_again(own_home, write):
    call = ("set.json", write("set.json", "whole").as_uri(), hashlib.sha256(b"whole").hexdigest())
    for _ in killed_at_each_step(f"from kindof.core.files.download import data_file; data_file{call}"):
        assert data_file(*call).read_text() == "whole"
        shutil.rmtree(cache_folder())


def test_a_download_that_breaks_off_says_what_to_do(own_home):
    def answer():
        with listener.accept()[0] as client:
            client.recv(4096)
            client.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nhalf")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer).start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        ended = python(
            f"from kindof.core.files.download import data_file; data_file('a', {url!r}, '')", no_proxy="*"
        )
    assert "MissingError: Cannot download" in ended.stderr.splitlines()[-1]


def test_a_training_killed_halfway_gives_the_same_weights_when_run_again(own_home, toy):
    arguments = {"kind": "predictor", "model": "affine", "space": toy["space"], "data": toy["true"]}
    script = f"""
import os
from kindof.core.api.preparing import ready_model
from kindof.core.files import progress
with progress.listening(lambda event: event.get("epoch", {{}}).get("epoch") == 15 and os._exit(9)):
    ready_model({arguments})
"""
    assert python(script).returncode == 9
    run = train(Spec(**arguments))
    assert len(run.history) == 30
    assert all((run.model.learn()[name] == weights).all() for name, weights in run.model.weights.items())


def test_a_read_only_home_still_answers_and_says_what_it_cannot_write(own_home, toy, write):
    # Root may write anywhere, unless it gives that right up.
    user = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    ask = command("neighbours", "kind1", "--space", toy["space"])
    expected, item = python(ask).stdout, Shelf().add("space", "mine", place="a")
    subprocess.run(["chmod", "-R", "a-w", own_home], check=True)
    assert "thing1x" in expected == python(ask, *user).stdout
    ended = python(command("neighbours", "a", "--space", write("new.txt", "a 1 2\nb 2 1")), *user)
    assert f"Cannot write {cache_folder()}" in ended.stderr
    assert "Traceback" not in ended.stderr
    ended = python("from kindof.core.files.saved import Shelf; Shelf().add('pairs', 'more')", *user)
    assert f"Cannot write {saved_folder()}" in ended.stderr
    assert Shelf().items() == [item]
    subprocess.run(["chmod", "-R", "u+w", own_home], check=True)


def test_a_prepared_install_never_asks_the_network(write, shop):
    pairs = write("pairs.csv", "dog,animal")
    predict("dog"), classify(pairs)
    script = f"""
import os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(9))
from kindof import core
print(core.chain("dog"), core.neighbours("dog"), core.predict("oat milk"), core.classify({str(pairs)!r}))
print(core.predict("plum", train={str(shop)!r}))
"""
    ended = python(script)
    assert ended.returncode == 0, ended.stderr
    assert "Groceries" in ended.stdout


@pytest.mark.parametrize(
    ("space", "wanted"),
    [
        ("minilm", "/data/Xenova/all-MiniLM-L6-v2/onnx/model.onnx"),
        ("glove-50", "/data/stanfordnlp/glove/glove.6B.zip"),
        ("some/encoder", "give its folder"),
    ],
)
def test_an_unprepared_install_says_what_to_put_where(own_home, tmp_path, space, wanted):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}", "HF_HUB_CACHE": str(tmp_path)}
        ended = python(command("neighbours", "dog", "--space", space), no_proxy="*", **hub)
    assert ended.returncode > 0
    assert wanted in ended.stderr.splitlines()[-1]
    assert "Retrying" not in ended.stderr
