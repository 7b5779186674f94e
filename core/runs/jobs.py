"""Background jobs. Each runs in a process of its own, so it can be cancelled at once, gives its memory back,
and never holds up a page. What it builds reaches the pages through the cache."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ..files.cache import digest, guest
from ..files.progress import Event

REMEMBERED = 200


@dataclass(eq=False)
class Job:
    key: str
    title: str
    call: dict[str, Any]
    lane: str
    owner: str = ""
    state: str = "queued"  # Then "running", and one of "done", "failed" and "cancelled".
    step: str = "Starting"
    share: float = 0.0
    epochs: list[Event] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    rows: list[Any] = field(default_factory=list)  # What the function has yielded so far.
    result: Any = None
    error: str = ""
    ended: float = 0.0
    over: threading.Event = field(default_factory=threading.Event)
    _process: subprocess.Popen[str] | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")

    def cancel(self) -> None:
        with self._lock:
            if self.active:
                self.state = "cancelled"
                if self._process:
                    self._process.kill()

    def run(self) -> None:
        command = [sys.executable, "-P", "-m", f"{__package__}.worker", str(os.getpid())]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        pipe, finished = subprocess.PIPE, False
        with suppress(OSError):
            with self._lock:
                if not self.active:
                    return
                self.state = "running"
                self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment)
            with self._process as process:
                print(json.dumps(self.call), file=process.stdin, flush=True)
                for line in process.stdout or ():
                    if line.endswith("\n"):
                        finished = self._hear(json.loads(line))
        with self._lock:
            if self.active:
                self.error = self.error or ("" if finished else "It was stopped, perhaps for lack of memory.")
                self.state = "failed" if self.error else "done"
                self.ended = time.monotonic()

    def _hear(self, event: Event) -> bool:
        match event:
            case {"step": step, "share": share}:
                self.step, self.share = step, share
            case {"epoch": epoch}:
                self.epochs.append(epoch)
            case {"note": note}:
                self.notes.append(note)
            case {"row": row}:
                self.rows.append(row)
        self.result, self.error = event.get("result"), event.get("error", "")
        return "result" in event


class Queue:
    """The jobs of one lane run one after another, so a long training does not hold up a page's small need."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()

    def find(self, function: Callable[..., Any], arguments: dict[str, Any]) -> Job | None:
        """The present guest's own job, or else one that is for everybody."""
        own, shared = (self._jobs.get(digest(_call(function, arguments, owner))) for owner in (guest(), ""))
        return own or shared

    def submit(
        self, title: str, function: Callable[..., Any], arguments: dict[str, Any], lane: str, owner: str = ""
    ) -> Job:
        """Queue `function(**arguments)`, unless the same call is already under way. Arguments must fit in JSON."""
        call = _call(function, arguments, owner)
        with self._lock:
            if (job := self._jobs.get(digest(call))) is None or not job.active:
                self._jobs.pop(digest(call), None)
                job = Job(digest(call), title, call, lane, owner)
                threading.Thread(target=self._run, args=[job, self.jobs(lane)], daemon=True).start()
            self._jobs[job.key] = job
            for old in [old for old in self._jobs.values() if not old.active][:-REMEMBERED]:
                del self._jobs[old.key]
            return job

    def jobs(self, lane: str) -> list[Job]:
        return [job for job in list(self._jobs.values()) if job.lane == lane]

    def using(self, reference: str) -> list[Job]:
        """The active jobs that were given this saved item."""
        return [job for job in list(self._jobs.values()) if job.active and reference in json.dumps(job.call)]

    def forget(self, job: Job) -> None:
        job.cancel()
        with self._lock:
            self._jobs.pop(job.key, None)

    def forget_all(self, owner: str) -> None:
        for job in [job for job in list(self._jobs.values()) if job.owner == owner]:
            self.forget(job)

    def _run(self, job: Job, earlier: list[Job]) -> None:
        try:
            for other in earlier:
                other.over.wait()
            job.run()
        finally:
            job.over.set()


def _call(function: Callable[..., Any], arguments: dict[str, Any], owner: str) -> dict[str, Any]:
    return {
        "module": function.__module__,
        "function": function.__name__,
        "arguments": arguments,
        "guest": owner,
    }


QUEUE = Queue()
