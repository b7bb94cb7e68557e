"""Every feature at the usual size and at ten times that: python -m benchmarks.breadth [--cpu]

Each is timed once, in elapsed milliseconds, with no model and on SQLite, in three ways: as a cold
command with its own services, through the gRPC client, and through the page's HTTP API. Each way
has inputs of its own, and a server is first warmed on yet others. The store is filled with copies
of a very short run, so a real account takes several times as long to export and to delete. A
feature whose growth is well over 10 grows faster than its input.

With --cpu, for a busy machine, it is CPU time, less that of a server's file-reading children.
With --quick, the inputs are of half the size or less.
"""

import argparse
import gc
import os
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path

from benchmarks import features
from benchmarks.large_inputs import Size, copy_run, make_inputs
from benchmarks.page_client import PageClient
from tailorbird import Client
from tailorbird.v1.document_pb2 import Source
from tailorbird_cli.mesh import PRIVATE_PORT, in_thread, serve_orchestrator
from tailorbird_cli.page.standalone import serve_standalone
from tailorbird_common.settings import Settings

SHORT_RESUME = Source(
    text="Ann Lee\n\nExperience\nAnalyst, Acme, 2020 - 2024\n- Wrote SQL reports."
)
SHORT_JOB = Source(text="Analyst\n\nRequirements\n- You know SQL.")
WARM_UP = Size(pages=1, postings=2, stored_runs=0, questions=2, rows=10)
USUAL = Size(pages=2, postings=20, stored_runs=1_000, questions=5, rows=100)
LARGE = Size(pages=20, postings=200, stored_runs=10_000, questions=50, rows=1_000)
QUICK_SIZES = (
    Size(pages=1, postings=5, stored_runs=200, questions=2, rows=20),
    Size(pages=10, postings=50, stored_runs=2_000, questions=20, rows=200),
)
WAYS = ("command", "gRPC", "page")


class Timesheet:
    def __init__(self, clock: Callable[[], float], usual: Size, large: Size) -> None:
        self._clock, self._usual, self._large = clock, usual, large
        self._seconds: dict[str, dict[tuple[str, Size], float]] = defaultdict(dict)

    @contextmanager
    def timed(self, way: str, size: Size, feature: str) -> Iterator[None]:
        started = self._clock()
        yield
        self._seconds[feature][way, size] = self._clock() - started

    def show(self) -> None:
        usual, large = self._usual, self._large
        print(f"usual: {usual}\nlarge: {large}\n")
        print(" " * 28 + "".join(f"{way:>23}" for way in WAYS))
        print(f"{'ms':28}" + f"{'usual':>9}{'large':>7}{'growth':>7}" * len(WAYS))
        for feature, seconds in self._seconds.items():
            cells = (_cell(seconds.get((way, usual)), seconds.get((way, large))) for way in WAYS)
            print(f"{feature:28}{''.join(cells)}".rstrip())


def _cell(usual: float | None, large: float | None) -> str:
    if not (usual and large):
        return " " * 23
    return f"{usual * 1000:9.0f}{large * 1000:7.0f}{large / usual:7.1f}"


def cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def time_size(folder: Path, size: Size, sheet: Timesheet) -> None:
    settings = Settings(home=folder / "home", model="", writer_model="")
    inputs = {way: make_inputs(folder / way, size, f"{way} {size}") for way in WAYS}
    timed = {way: partial(sheet.timed, way, size) for way in WAYS}
    warm_up = make_inputs(folder / "warm-up", WARM_UP, "warm-up")
    with in_thread(serve_standalone(settings, PRIVATE_PORT)) as link, PageClient(link) as page:
        copied = page.start(SHORT_RESUME, SHORT_JOB).result()
        copy_run(settings.home, copied.id, size.stored_runs)
        features.use_client(page, warm_up, lambda _: nullcontext())
        features.use_client(page, inputs["page"], timed["page"])
    features.use_commands(settings.home, inputs["command"], timed["command"])
    services = serve_orchestrator(settings, PRIVATE_PORT, "key")
    with in_thread(services) as address, Client(address, "key") as client:
        for given, timing in (warm_up, lambda _: nullcontext()), (inputs["gRPC"], timed["gRPC"]):
            features.use_client(client, given, timing)
            features.use_what_the_page_lacks(client, given, timing)
        # The other ways only pass on the same stream.
        features.use_account(client, timed["gRPC"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpu", action="store_true")
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    sizes = QUICK_SIZES if options.quick else (USUAL, LARGE)
    sheet = Timesheet(cpu_seconds if options.cpu else time.perf_counter, *sizes)
    # As `tailorbird serve` has it.
    gc.set_threshold(100_000)
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            time_size(Path(folder), size, sheet)
    sheet.show()


if __name__ == "__main__":
    main()
