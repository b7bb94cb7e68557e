"""The child process of `isolation`: it does the work that it is sent until its parent goes."""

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
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A library's chatter is not a reply.

    def reply(kind: str, value: object) -> None:
        pickle.dump((kind, value), replies)
        replies.flush()

    with contextlib.suppress(EOFError):
        while True:
            work, argument = pickle.load(sys.stdin.buffer)
            reply(*_attempt(work, argument, lambda text: reply("note", text)))


def _attempt(
    work: Callable[..., object], argument: object, note: Callable[[str], None]
) -> tuple[str, Any]:
    try:
        return "result", work(argument, note)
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
