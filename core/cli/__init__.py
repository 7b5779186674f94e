"""The `kindof` command: parse the arguments, call one public function, print what it gives."""

import os
import sys
from collections.abc import Sequence

from ..files import progress
from ..files.errors import InputError, KindofError
from .arguments import parse
from .output import Reporter


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(sys.argv[1:] if argv is None else list(argv))
    try:
        with Reporter() as reporter, progress.listening(reporter):
            arguments.command(arguments)
        sys.stdout.flush()
    except KindofError as error:
        print(f"kindof: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
