"""Reads files in subprocesses, so that no file can hang or crash the service.

A subprocess starts when first needed, and is kept for the next file unless it times out.
`multiprocessing` is not used, as its processes import the whole command line again.
"""

import asyncio
import atexit
import contextlib
import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_common.rpc.computing import TenantPlaces
from tailorbird_parser.reading.source import OnProgress

Argument = TypeVar("Argument")
Result = TypeVar("Result")

_SECONDS_FOR_TEXT = 20.0
# A progress report announces one page of OCR, which may take several runs of Tesseract.
_TIMEOUT_FACTOR_FOR_OCR = 4
_log = logging.getLogger(__name__)


class SubprocessPool:
    def __init__(self) -> None:
        self._idle: list[_Subprocess] = []
        cores = min(os.cpu_count() or 1, 4)
        # One subprocess more than any tenant may use, so that the others are never shut out.
        self._places, self._tenants = asyncio.Semaphore(cores + 1), TenantPlaces(cores)
        atexit.register(self.close)

    async def run(
        self,
        work: Callable[[Argument, OnProgress], Result],
        argument: Argument,
        name: str,
        on_progress: OnProgress,
        seconds: float = _SECONDS_FOR_TEXT,
    ) -> Result:
        """`work(argument, note)` in a subprocess. Errors call the file `name`."""
        async with self._tenants.own(), self._places:
            self._idle = [process for process in self._idle if process.is_alive]
            process = self._idle.pop() if self._idle else _Subprocess()
            try:
                kind, value = await asyncio.to_thread(
                    process.ask, (work, argument), on_progress, seconds
                )
            except BaseException:
                process.kill()
                raise
            if process.is_alive:
                self._idle.append(process)
        if kind != "result":
            raise _failure(kind, value, name)
        result: Result = value
        return result

    def close(self) -> None:
        while self._idle:
            self._idle.pop().kill()


def _failure(kind: str, value: Any, name: str) -> TailorbirdError:
    if kind == "refusal":
        return TailorbirdError.from_reason_name(*value)
    if kind == "fault":
        _log.error("Reading failed with %s", value)
        return TailorbirdError(Reason.INTERNAL, f"Tailorbird hit a fault of its own in {name}.")
    cause = "takes too long to read" if kind == "timeout" else "is damaged or needs too much memory"
    return TailorbirdError(Reason.FILE_UNREADABLE, f"{name} {cause}; save a simpler copy of it.")


class _Subprocess:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            # -P keeps the working directory, which may hold anything, off the import path.
            [sys.executable, "-P", "-m", "tailorbird_parser.reading.subprocess_main"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            process_group=0,
        )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: object, on_progress: OnProgress, seconds: float) -> tuple[str, Any]:
        kind, value = self._exchange(request, seconds)
        while kind == "progress":
            on_progress(value)
            kind, value = self._exchange(None, _TIMEOUT_FACTOR_FOR_OCR * seconds)
        return kind, value

    def _exchange(self, request: object, seconds: float) -> tuple[str, Any]:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        watchdog = threading.Timer(seconds, self._end)
        watchdog.start()
        try:
            if request:
                pickle.dump(request, requests)
                requests.flush()
            kind, value = pickle.load(replies)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.kill()
            watchdog.join(0.05)
            return "crash" if watchdog.is_alive() else "timeout", None
        finally:
            watchdog.cancel()
        return kind, value

    def _end(self) -> None:
        """Kill it, with any Tesseract that it has started."""
        if sys.platform != "win32" and self.is_alive:
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()

    def kill(self) -> None:
        self._end()
        # Leaving the block closes the pipes and collects the exit status.
        with contextlib.suppress(OSError), self._process:
            pass
