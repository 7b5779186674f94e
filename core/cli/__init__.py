"""The `kindof` command: parse the arguments, call one public function, print what it gives."""

import errno
import sys
from collections.abc import Sequence

from .. import InputError, KindofError
from ..api.files import progress
from ..api.storage import cache
from .arguments import parse
from .inputs import check_out
from .output import Reporter, discard


def main(argv: Sequence[str] | None = None) -> int:
    try:
        given = parse(sys.argv[1:] if argv is None else list(argv))
        check_out(given)
        with Reporter() as reporter, progress.listening(reporter):
            cache.despite_clearing(lambda: given.command(given))
        sys.stdout.flush()
    except KindofError as error:
        print(f"kindof: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        discard(sys.stdout)
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        discard(sys.stdout)
        print(f"kindof: Cannot write {error.filename or 'the output'}: {error.strerror}.", file=sys.stderr)
        return 1
    return 0
