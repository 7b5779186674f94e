"""The cache, saved work and jobs, under faults."""

import errno
import json
import os
import subprocess
import sys
import time

import pytest

from kindof.core import neighbours
from kindof.core.api.training import train_and_save
from kindof.core.api.uploads import add_upload, add_vectors, delete, load_space, sample
from kindof.core.files import cache
from kindof.core.files.errors import InputError, NotReady, StorageError
from kindof.core.files.folders import PROJECT, remove
from kindof.core.files.guests import ABSENCE, guest_shelf, mark_present, remove_absent
from kindof.core.files.saved import RECORD, Shelf, open_item
from kindof.core.files.source import Source, open_source
from kindof.core.runs.jobs import QUEUE, Queue
from kindof.core.runs.spec import Spec
from kindof.core.runs.training import is_outdated, train


def entry(key, text="whole"):
    return cache.entry("test", key, lambda folder: (folder / "data").write_text(text)) / "data"


def python(script):
    return subprocess.Popen(
        [sys.executable, "-c", f"import os, time\nfrom kindof.core.files import cache\n{script}"], cwd=PROJECT
    )


def finished(job):
    assert job.over.wait(120)
    return job


def overwritten(path):
    """At the same size, and with the same time."""
    before = path.stat()
    path.write_bytes(path.read_bytes()[::-1])
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    "damage", [lambda path: path.write_bytes(path.read_bytes()[:-3]), overwritten, remove]
)
@pytest.mark.full
def test_any_cache_file_cut_changed_or_missing_is_rebuilt(own_home, toy, write, damage):
    space = write("space.txt", open_source(toy["space"]).data)
    expected = neighbours("kind1", space=space)
    script = f"from kindof import core; assert core.neighbours('kind1', space={str(space)!r}) == {expected}"
    files = [file for held in cache.entries() for file in held.path.iterdir()]
    assert len(files) == 4
    for file in files:
        damage(file)
        assert python(script).wait() == 0


def test_a_cache_file_that_was_only_touched_is_kept(own_home):
    os.utime(entry(1), (0, 0))
    assert entry(1, "built again").read_text() == "whole"


def test_work_goes_on_when_another_process_clears_the_cache(own_home):
    files = []

    def work():
        files.append(entry(1))
        if len(files) == 1:
            python("cache.clear()").wait()
        return files[-1].read_text()

    assert (cache.despite_clearing(work), len(files)) == ("whole", 2)
    with pytest.raises(ZeroDivisionError):
        cache.despite_clearing(lambda: 1 / 0)


def test_a_guests_work_and_what_was_built_from_it_go_after_an_hour(home_with_wordnet, toy):
    shared, guest, other = entry("shared"), guest_shelf("one secret"), guest_shelf("another")
    upload = add_upload(guest, "pairs", open_source(toy["true"]))
    add_upload(other, "pairs", sample("pairs"))
    spec = Spec("predictor", "offset", toy["space"], upload.reference).as_dict()
    job = Queue().submit(
        "mine", train_and_save, {"spec": spec, "name": "a", "guest": guest.guest}, "lane", guest.guest
    )
    assert finished(job).state == "done"
    with cache.for_guest(guest.guest):
        assert entry("shared") == shared
    for shelf in (guest, other):
        os.utime(shelf.folder, (0, time.time() - ABSENCE + 60))
    remove_absent()
    assert len(guest.items()) == 2
    for shelf in (guest, other):
        os.utime(shelf.folder, (0, time.time() - ABSENCE - 1))
    mark_present(other)
    remove_absent()
    assert (guest.folder.exists(), len(other.items())) == (False, 1)
    assert [held.path for held in cache.entries() if held.kind != "wordnet"] == [shared.parent]


def edited(change):
    def edit(folder):
        record = json.loads((folder / RECORD).read_bytes())
        change(record)
        (folder / RECORD).write_text(json.dumps(record))

    return edit


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda folder: os.truncate(folder / "weights.safetensors", 100), "weights.safetensors is cut short"),
        (lambda folder: remove(folder / "history.json"), "history.json is missing"),
        (lambda folder: remove(folder / RECORD), "item.json is missing"),
        (lambda folder: (folder / RECORD).write_text("[]"), "item.json cannot be read"),
        (edited(lambda record: record["details"].pop("key")), "“key” is missing"),
        (
            edited(lambda record: record["details"]["spec"].update(seed="x")),
            "“seed” is missing or has been changed",
        ),
        (edited(lambda record: record.update(format=3)), "newer kindof"),
    ],
)
def test_a_damaged_item_blocks_nothing_and_can_be_deleted(own_home, toy, damage, reason):
    spec = Spec("predictor", "offset", toy["space"], toy["true"], "test")
    damage(open_item(train_and_save(spec.as_dict(), "mine")).folder)
    remove(train(spec).folder)
    assert (train(spec).folder / "weights.safetensors").stat().st_size > 100
    [damaged] = Shelf().damaged()
    assert reason in damaged.reason
    assert Shelf().items() == []
    Shelf().delete(damaged)
    assert Shelf().damaged() == []


def test_a_space_that_fails_to_load_is_not_kept_and_one_in_use_is_not_deleted(own_home, toy):
    broken, whole = (
        add_vectors(Shelf(), [file]) for file in (Source("a.txt", b"<html>"), open_source(toy["space"]))
    )
    with pytest.raises(InputError, match="HTML"):
        load_space(broken.reference)
    assert Shelf().items() == [whole]
    spec = Spec(
        "predictor", "affine", whole.reference, toy["true"], settings={"epochs": 1000, "batch_size": 1}
    )
    job = QUEUE.submit("endless", train_and_save, {"spec": spec.as_dict(), "name": "a"}, "test")
    with pytest.raises(InputError, match="in use by the job “endless”"):
        delete(Shelf(), whole)
    QUEUE.forget(job)
    delete(Shelf(), whole)
    assert Shelf().items() == []


def test_a_process_killed_while_building_leaves_nothing_behind(own_home):
    assert (
        python("cache.entry('test', 1, lambda to: ((to / 'data').write_text('half'), os._exit(9)))").wait()
        == 9
    )
    assert entry(1).read_text() == "whole"
    assert not list(own_home.glob("cache/.*"))


def test_two_processes_build_once(own_home, tmp_path):
    log = tmp_path / "log"
    script = (
        f"cache.entry('test', 1, lambda to: (print('built', file=open({str(log)!r}, 'a')), time.sleep(1)))"
    )
    assert [process.wait() for process in [python(script), python(script)]] == [0, 0]
    assert log.read_text() == "built\n"


def test_a_full_disk_gives_a_message_and_loses_nothing(own_home, monkeypatch):
    item = Shelf().add("space", "mine", place="kept")

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    for write in (lambda: item.update(place=""), lambda: Shelf().add("pairs", "new"), lambda: entry(1)):
        with pytest.raises(StorageError, match="No space left"):
            write()
    assert Shelf().items() == [item]
    assert not list(own_home.rglob("*.draft"))


def test_a_folder_that_cannot_be_written_gives_a_message(write, monkeypatch):
    monkeypatch.setenv("KINDOF_HOME", str(write("a file", "")))
    with pytest.raises(StorageError, match="Cannot write"):
        entry(1)


def test_the_cap_drops_what_was_used_longest_ago_and_clearing_spares_saved_work(own_home, monkeypatch):
    item = add_upload(Shelf(), "pairs", sample("pairs"))
    monkeypatch.setenv("KINDOF_CACHE_GB", "2.9e-6")
    files = []
    for key in (1, 2, 1, 3):
        files.append(entry(key, "x" * 1000))
        time.sleep(0.02)
    assert [file.exists() for file in files] == [True, False, True, True]
    cache.clear()
    assert (cache.entries(), Shelf().items()) == ([], [item])
    with pytest.raises(NotReady), cache.building(False):
        entry(1)


def test_a_file_name_never_becomes_a_path(own_home):
    item = add_upload(Shelf(), "pairs", Source("../../x.csv", b"dog,animal"))
    assert (item.name, sorted(file.name for file in item.folder.iterdir())) == ("x.csv", [RECORD, "upload"])
    with pytest.raises(InputError):
        open_item("saved:../saved")


def test_format_1_opens_and_a_newer_format_is_left_alone(own_home):
    for key, version in {"0123456789ab": 1, "ba9876543210": 3}.items():
        folder = own_home / "saved" / key
        folder.mkdir(parents=True)
        record = {
            "format": version,
            "kind": "pairs",
            "name": "a",
            "created": "2027-01-02T10:00:00+00:00",
            "details": {"file": "a.csv"},
        }
        (folder / RECORD).write_text(json.dumps(record))
        (folder / "upload").write_text("dog,animal")
    [item] = Shelf().items()
    assert open_source(item.reference).text == "dog,animal"
    with pytest.raises(InputError, match="newer kindof"):
        open_item("saved:ba9876543210")


def test_a_saved_run_outlives_the_cache_and_protects_its_data(own_home, toy, monkeypatch):
    upload = add_upload(Shelf(), "pairs", open_source(toy["true"]))
    spec = Spec("predictor", "affine", toy["space"], upload.reference, "test")
    saved = open_item(train_and_save(spec.as_dict(), "mine"))
    remove(train(spec).folder)
    monkeypatch.setattr("kindof.core.models.predictors.Affine.learn", None)
    assert train(spec).key == saved.details["key"]
    assert not is_outdated(saved)
    monkeypatch.setattr("kindof.core.models.predictors.Affine.version", 2)
    assert is_outdated(saved)
    with pytest.raises(InputError, match="used by mine"):
        Shelf().delete(upload)
    Shelf().delete(saved)
    Shelf().delete(upload)
    assert Shelf().items() == []


@pytest.mark.full
def test_jobs_queue_report_fail_and_cancel(home_with_wordnet, toy):
    queue = Queue()

    def submit(name, **settings):
        spec = Spec("predictor", "affine", toy["space"], toy["true"], settings=settings)
        return queue.submit(name, train_and_save, {"spec": spec.as_dict(), "name": name}, "lane")

    endless, waiting = submit("endless", epochs=1000, batch_size=1), submit("waiting")
    assert submit("waiting") is waiting
    while not endless.epochs and endless.active:
        time.sleep(0.05)
    assert (endless.state, waiting.state) == ("running", "queued")
    failing = submit("failing", learning_rate=10, l2=1, batch_size=1)
    endless.cancel()
    assert (finished(waiting).state, len(waiting.epochs), endless.state) == ("done", 30, "cancelled")
    assert (finished(failing).state, failing.error) == (
        "failed",
        "Training diverged. Lower the learning rate.",
    )
    assert [item.reference for item in Shelf().items()] == [waiting.result]
