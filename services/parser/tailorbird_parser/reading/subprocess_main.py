"""What a subprocess of the pool runs: it does the tasks that it is sent until its parent exits."""

import contextlib
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from typing import Any

from tailorbird.errors import TailorbirdError

_MOST_MEMORY = 1536 * 1024 * 1024


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to deal with.
    _limit_memory()
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What a library prints is not a reply.

    def reply(kind: str, value: object) -> None:
        pickle.dump((kind, value), replies)
        replies.flush()

    with contextlib.suppress(EOFError):
        while True:
            work, argument = pickle.load(sys.stdin.buffer)
            reply(*_attempt(work, argument, lambda text: reply("progress", text)))


def _attempt(
    work: Callable[..., object], argument: object, on_progress: Callable[[str], None]
) -> tuple[str, Any]:
    try:
        return "result", work(argument, on_progress)
    except TailorbirdError as error:
        return "refusal", (error.reason.name, error.message)
    except (MemoryError, RecursionError):
        return "crash", None
    except Exception as error:
        # An exception's text may quote the resume, so only its place is passed on.
        frames = "".join(traceback.format_tb(error.__traceback__))
        return "fault", f"{type(error).__name__}\n{frames}"


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # A lower limit is already in force.
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))


if __name__ == "__main__":
    main()
