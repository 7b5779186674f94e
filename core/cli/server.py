"""Starting the explorer. Its other settings are in .streamlit/config.toml."""

import socket
import sys

from .. import InputError
from ..api.storage import PROJECT, guests, is_loopback


def serve(host: str | None, port: int | None) -> None:
    from streamlit.web import cli

    options = [f"--server.port={port}"] if port else []
    if host:
        # Without a name to show, Streamlit would ask a service on the internet for this computer's address.
        shown = socket.gethostname() if host in ("0.0.0.0", "::") else host
        options += [f"--server.address={host}", f"--browser.serverAddress={shown}"]
        # Visitors reach a shared server under any name, and are guests who can read and change nothing on it.
        options += [
            f"--server.allowedHosts={name}" for name in ([host, "localhost"] if is_loopback(host) else ["*"])
        ]
    try:
        family = socket.AF_INET6 if ":" in (host or "") else socket.AF_INET
        socket.create_server((host or "127.0.0.1", port or 0), family=family).close()
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen on {host or 'localhost'}, port {port or 'any'}: {error}") from error
    guests.remove_absent()  # Whatever the last class left when its server was stopped.
    sys.argv = ["streamlit", "run", str(PROJECT / "app.py"), *options]
    cli.main()
