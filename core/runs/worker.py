"""The process behind a job: reads one call from standard input, and writes its events as JSON lines."""

import importlib
import json
import os
import sys
import threading
import traceback
from collections.abc import Iterator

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

    def end_with_server() -> None:
        os.read(0, 1)
        os._exit(1)

    def work() -> object:
        result = getattr(importlib.import_module(call["module"]), call["function"])(**call["arguments"])
        for row in result if isinstance(result, Iterator) else ():
            send({"row": row})
        return result

    threading.Thread(target=end_with_server, daemon=True).start()
    try:
        with progress.listening(send), cache.for_guest(call["guest"]):
            result = cache.despite_clearing(work)
        send({"result": result if isinstance(result, str) else None})
    except KindofError as error:
        send({"error": str(error)})
    except Exception as error:
        traceback.print_exc()
        send({"error": f"Something went wrong inside kindof: {error!r}"})


if __name__ == "__main__":
    main()
