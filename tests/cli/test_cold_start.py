"""What a new process loads, and that it can load it from many threads at once."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tailorbird import Client, InterviewHandle
from tailorbird.v1.interviews_pb2 import Intake
from tests.support.mesh import JOB, RESUME

TELLING_MODULES = """
import atexit, sys
from tailorbird_cli.main import main
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
main()
"""
NEVER_WITHOUT_NEED = {
    "tailorbird_interviewer",
    "rjieba",
    "langchain_openai",
    "redis",
    "starlette",
    "mcp",
    "dbos",
}


@pytest.mark.parametrize(
    ("arguments", "spared"),
    [
        (["--help"], {"pydantic", "sqlalchemy", "numpy", "tailorbird_orchestrator"}),
        (["score", RESUME, "--job", JOB], {"langgraph", "tailorbird_rewriter"}),
        (["tailor", RESUME, "--job", JOB], {"typst", "docx"}),
    ],
)
def test_a_command_loads_only_what_it_uses(tmp_path, monkeypatch, arguments, spared):
    monkeypatch.setenv("TAILORBIRD_HOME", str(tmp_path))
    words = [sys.executable, "-c", TELLING_MODULES, *arguments]
    loaded = set(subprocess.run(words, capture_output=True, text=True, check=True).stderr.split())
    assert "typer" in loaded
    assert not loaded & (spared | NEVER_WITHOUT_NEED)


def test_a_cold_server_takes_a_burst_of_first_calls(command, api_key):
    def use(ending):
        handle = client.start(RESUME, JOB)
        handle.result()
        interview = InterviewHandle(client).start(Intake(run_id=handle.id), 1)
        return handle.export(ending).file.content and interview.is_waiting

    _, address = command.serve("orchestrator")
    with Client(address, api_key, user="ada") as client, ThreadPoolExecutor() as pool:
        assert all(pool.map(use, ["docx", "pdf", "docx", "md"]))
