"""Real Postgres and Redis servers, private to one test session."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psycopg
import redis


def eventually(condition, seconds=60):
    """Poll until the condition gives something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return value


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command, stop_signal=signal.SIGTERM, **options):
    process = subprocess.Popen([str(word) for word in command], **options)
    try:
        yield process
    finally:
        process.send_signal(stop_signal)
        try:
            process.communicate(timeout=30)
        except subprocess.TimeoutExpired:
            process.kill()
            raise


@contextmanager
def postgres_server():
    """Gives the server's URL, without a database."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = debian[-1] if debian else Path(shutil.which("initdb")).resolve()
    # Postgres refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    port = free_port()
    url = f"postgresql://tester@127.0.0.1:{port}"
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        quiet = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL}
        create = [initdb, "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-locale", "-N", "data"]
        subprocess.run(create, check=True, **quiet)
        serve = [initdb.with_name("postgres"), "-D", "data", "-F", "-p", port, "-k", ""]
        with running([*serve, "-h", "127.0.0.1"], signal.SIGINT, stderr=subprocess.STDOUT, **quiet):
            eventually(lambda: _answers(lambda: psycopg.connect(f"{url}/postgres").close()))
            yield url


@contextmanager
def redis_server():
    port = free_port()
    url = f"redis://127.0.0.1:{port}"
    command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with running(command, stdout=subprocess.DEVNULL):
        eventually(lambda: _answers(redis.Redis.from_url(url).ping))
        yield url


def _answers(probe):
    try:
        probe()
    except (psycopg.OperationalError, redis.ConnectionError):
        return False
    return True
