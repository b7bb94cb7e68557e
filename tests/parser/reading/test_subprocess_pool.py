import asyncio
import os
import time
from pathlib import Path

import pytest

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_parser.reading.subprocess_pool import SubprocessPool


def behave(how, note):
    """Runs in the child, where it stands in for a library that meets a bad file."""
    if how == "hang":
        time.sleep(60)
    elif how == "crash":
        os._exit(1)
    elif how == "bug":
        raise KeyError("Ana Tester")
    note("working")
    return os.getpid()


@pytest.fixture
def pool(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))
    pool = SubprocessPool()
    yield pool
    pool.close()


async def test_one_child_is_reused_and_its_notes_come_through(pool):
    notes = []
    children = {await pool.run(behave, "well", "cv", notes.append) for _ in range(2)}
    assert len(children - {os.getpid()}) == 1
    assert notes == ["working"] * 2


@pytest.mark.parametrize(
    ("how", "reason", "cause"),
    [
        ("hang", Reason.FILE_UNREADABLE, "cv takes too long"),
        ("crash", Reason.FILE_UNREADABLE, "cv is damaged"),
        ("bug", Reason.INTERNAL, "fault of its own"),
    ],
)
async def test_a_file_that_breaks_the_reader_fails_alone(pool, caplog, how, reason, cause):
    with pytest.raises(TailorbirdError, match=cause) as failure:
        await pool.run(behave, how, "cv", print, seconds=1 if how == "hang" else 60)
    assert failure.value.reason is reason
    assert "Ana Tester" not in caplog.text.replace('KeyError("Ana Tester")', "")
    assert await pool.run(behave, "well", "cv", print)


async def test_cancelling_a_call_ends_its_child(pool):
    first = await pool.run(behave, "well", "cv", print)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(pool.run(behave, "hang", "cv", print), 0.2)
    assert await pool.run(behave, "well", "cv", print) != first
