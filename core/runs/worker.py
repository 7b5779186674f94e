"""The process behind a job: reads one call from standard input, and writes its events as JSON lines.

Its argument is the process id of the server.
"""

import importlib
import json
import os
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import suppress

import psutil

from ..files import cache, progress
from ..files.errors import KindofError


def main() -> None:
    call = json.loads(sys.stdin.readline())
    events = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Whatever a library prints must not pass for an event.
    if hasattr(os, "nice"):
        os.nice(10)

    def send(event: progress.Event) -> None:
        events.write(json.dumps(event, default=lambda _: None) + "\n")
        events.flush()

    def work() -> object:
        result = getattr(importlib.import_module(call["module"]), call["function"])(**call["arguments"])
        if isinstance(result, Iterator):
            for row in result:
                send({"row": row})
        return result

    threading.Thread(target=_end_with, args=[int(sys.argv[1])], daemon=True).start()
    try:
        with progress.listening(send), cache.for_guest(call["guest"]):
            result = cache.despite_clearing(work)
        send({"result": result if isinstance(result, str) else None})
    except KindofError as error:
        send({"error": str(error)})
    except Exception as error:
        traceback.print_exc()
        send({"error": f"Something went wrong inside kindof: {error!r}"})


def _end_with(server: int) -> None:
    """End this process when the server has. Waiting on standard input would hang numpy's import on Windows."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(server)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)


if __name__ == "__main__":
    main()
