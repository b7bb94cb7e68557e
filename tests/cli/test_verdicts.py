"""The three verdicts, and correcting a posting, on the command line."""

import os
import pty
import subprocess
import sys

import pytest

from tests.support import claims
from tests.support.claims import PERHAPS, PERHAPS_LINE

DUTY = "Negotiate leases with landlords"


@pytest.fixture
def files(tmp_path):
    resume, posting = claims.with_a_perhaps()
    posting += f"- Experience with Figma or Sketch.\n\nResponsibilities\n- {DUTY}.\n"
    (tmp_path / "cv.md").write_text(resume)
    (tmp_path / "job.txt").write_text(posting)
    return "cv.md", "--job", "job.txt"


def under(heading, output):
    return output.partition(f"\n{heading}\n")[2].partition("\n\n")[0]


def test_score_and_analyze_show_each_row_once_and_in_its_place(command, files):
    shown = command("score", *files).stdout
    assert "Java" in under("Met", shown)
    assert f"Nearest line: {PERHAPS_LINE}" in under("Perhaps", shown)
    assert "Figma or Sketch" in under("Not found", shown)
    assert PERHAPS not in under("Not found", shown)
    assert DUTY in under("Not found: duties", shown)
    [row] = command.rows("score", *files)
    assert [gap["name"] for gap in row["gaps"] if gap["perhaps"]] == [PERHAPS]
    assert PERHAPS not in [proof["name"] for proof in row["matched"]]
    requirements, _, duties = command("analyze", "job.txt").stdout.partition("Duties")
    assert "Figma or Sketch" in requirements
    assert DUTY in duties


def test_a_run_is_settled_and_corrected_by_ids(command, files):
    assert "What is the company's name?" in command("tailor", *files).stdout
    [run] = command.rows("runs", "list")
    fixes = ("--company", "[red]Oakmere", "--add", "Rust")
    [fixed] = command.rows("runs", "correct", run["id"], *fixes)
    ids = {one["name"]: one["id"] for one in fixed["result"]["job"]["requirements"]}
    reading = command("runs", "correct", run["id"], "--strike", ids["Sketch"]).stdout
    assert "[red]Oakmere" in reading
    assert "Rust  (skill, added by you)" in reading
    assert "Figma or Sketch" in reading.partition("Struck")[2]
    shown = command("runs", "settle", run["id"], "--yes", ids[PERHAPS]).stdout
    assert f"{PERHAPS}  {ids[PERHAPS]}  (you said so)" in under("Met", shown)
    assert "What is the" not in shown
    assert PERHAPS_LINE in command("answers", "list").stdout
    assert PERHAPS in under(
        "Perhaps", command("runs", "settle", run["id"], "--undo", ids[PERHAPS]).stdout
    )
    assert command("runs", "settle", run["id"]).returncode == 2
    refused = command("runs", "correct", run["id"], "--strike", "r99")
    assert (refused.returncode, refused.stderr) == (
        1,
        "The posting has no requirement with that id.\n",
    )


def test_the_review_at_a_terminal_asks_for_the_company_the_perhaps_and_which(command, files):
    command("tailor", *files)
    [run] = command.rows("runs", "list")
    [struck] = (
        one["id"]
        for one in command.rows("runs", "show", run["id"])[0]["result"]["job"]["requirements"]
        if one["name"] == "Terraform"
    )
    command("runs", "correct", run["id"], "--strike", struck)
    keyboard, terminal = pty.openpty()
    # The company; the perhaps; yes, the second, at the likely job, in no more words; and done.
    os.write(keyboard, b"Oakmere\ny\ny\n2\n\n\n" + b"done\n" * 5)
    done = subprocess.run(
        [sys.executable, "-m", "tailorbird_cli", "runs", "review", run["id"]],
        stdin=terminal,
        env={**os.environ, **command.environment},
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    os.close(keyboard)
    os.close(terminal)
    assert done.returncode == 0, done.stderr
    assert "(you said so)" in under("Met", done.stdout)
    assert "Sketch was added to your skills." in done.stdout
    assert command.rows("runs", "list")[0]["company"] == "Oakmere"
