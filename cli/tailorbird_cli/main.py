"""The `tailorbird` command."""

import atexit
import gc
import io
import os
import sys


def main() -> None:
    # gRPC reads these as it loads. Its own messages would land among ours.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    # Loading libraries makes many objects and little garbage.
    gc.set_threshold(100_000)
    # Skips the last collection, which would only delay the exit.
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")

    from tailorbird import TailorbirdError
    from tailorbird_cli.app import app
    from tailorbird_cli.views.screen import complain

    try:
        app(prog_name="tailorbird")
    except TailorbirdError as error:
        complain(error.message)
        sys.exit(1)
    except UnicodeEncodeError:
        complain("An argument is not valid text in this terminal's encoding.")
        sys.exit(2)
