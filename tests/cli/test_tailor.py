"""`tailorbird tailor` and `runs`, as real processes."""

import json
import shutil
import signal

import pytest
from google.protobuf.json_format import ParseDict

from tailorbird.sources import read_file
from tailorbird.v1.event_pb2 import Event
from tailorbird.v1.run_pb2 import STEP_REWRITE_SECTIONS
from tests.support.exports import text_of_export
from tests.support.mesh import JOB, OTHER_TRADE, RESUME, assert_whole
from tests.support.model_scripts import honest
from tests.support.scripted_model import Reply
from tests.support.servers import eventually


def letters(text):
    return "".join(filter(str.isalnum, text.casefold()))


def test_it_shows_its_work_and_every_line_or_its_edit_is_in_every_export(command, tmp_path):
    outputs = [tmp_path / f"out.{kind}" for kind in ("docx", "pdf", "md", "txt", "json")]
    done = command("tailor", RESUME, "--job", JOB, *(f"--output={path}" for path in outputs))
    assert (done.returncode, done.stderr) == (0, "")
    for shown in ("Read the resume", "Before  #", "After   #", "{+", "Still not found", "Airflow"):
        assert shown in done.stdout
    assert "\x1b" not in done.stdout

    [listed] = command.rows("runs", "list")
    [run] = command.rows("runs", "show", listed["id"])
    assert run["state"].endswith("SUCCEEDED")
    applied = [e for e in run["result"]["edits"] if e["id"] in run["result"]["appliedEditIds"]]
    edited = {letters(e["before"]): e["after"] for e in applied if "before" in e and "after" in e}
    assert edited
    for path in outputs:
        exported = letters(text_of_export(read_file(path)))
        for line in RESUME.read_text().splitlines():
            assert letters(edited.get(letters(line), line)) in exported, path


@pytest.mark.both_stores
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_carries_on_from_its_last_finished_step(command, scripted_model, stop):
    def hold_one_entry(request):
        is_held = request.prompt == "summary"
        return Reply(honest(request), delay=120 if is_held else 0)

    scripted_model.script = hold_one_entry
    command.environment |= scripted_model.environment()
    process = command.start(
        "tailor", RESUME, "--job", JOB, "-o", "out.md", "--paper", "a4", "--json"
    )
    seen = []
    for line in process.stdout:
        seen.append(ParseDict(json.loads(line), Event()))
        if seen[-1].step == STEP_REWRITE_SECTIONS and seen[-1].step_finished.result.usage.calls:
            break
    eventually(lambda: any(hold_one_entry(request).delay for request in scripted_model.requests))
    process.send_signal(stop)
    _, errors = process.communicate()
    run_id = seen[0].run_id
    if stop == signal.SIGINT:
        assert process.returncode == 130
        assert errors.strip().endswith(f"tailorbird runs watch {run_id} -o out.md --paper a4")

    assert command.rows("runs", "show", run_id)[0]["state"] == "RUN_STATE_RUNNING"
    scripted_model.script = honest
    scripted_model.requests.clear()
    events = [
        ParseDict(row, Event()) for row in command.rows("runs", "watch", run_id, "-o", "out.md")
    ]
    assert_whole(events)
    assert events[: len(seen)] == seen
    finished = {(e.step, e.round, e.entry_id) for e in seen if e.HasField("step_finished")}
    assert not finished & {(e.step, e.round, e.entry_id) for e in events[len(seen) :]}
    assert not {"judge", "analyze_posting"} & {
        request.prompt for request in scripted_model.requests
    }
    assert "Priya Raman" in (command.folder / "out.md").read_text()


def test_several_commands_at_once_on_a_new_home_all_work(command):
    processes = [command.start("tailor", RESUME, "--job", JOB, "-o", f"{n}.md") for n in range(3)]
    assert [process.communicate()[1] for process in processes] == ["", "", ""]
    assert len({(command.folder / f"{n}.md").read_text() for n in range(3)}) == 1
    assert [run["state"] for run in command.rows("runs", "list")] == ["RUN_STATE_SUCCEEDED"] * 3
    assert (command.folder / "home").stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "does not exist"), (b"", "is empty"), (b"%PDF-1.4\n\xff\xfe", "damaged")],
)
@pytest.mark.parametrize("arguments", [("bad.pdf", "--job", JOB), (RESUME, "--job", "bad.pdf")])
def test_a_bad_file_gets_one_sentence(command, content, cause, arguments):
    if content is not None:
        (command.folder / "bad.pdf").write_bytes(content)
    done = command("tailor", *arguments, "-o", "out.pdf")
    [sentence] = done.stderr.splitlines()
    assert done.returncode == 1
    assert "bad.pdf" in sentence
    assert cause in sentence
    assert not (command.folder / "out.pdf").exists()


def test_an_input_is_never_overwritten_even_by_a_later_export(command):
    mine = shutil.copy(RESUME, command.folder / "mine.md")
    (command.folder / "alias.md").symlink_to(mine)
    assert command("tailor", "mine.md", "--job", JOB, "-o", "alias.md").returncode == 2
    run_id = command.rows("tailor", "mine.md", "--job", JOB)[0]["runId"]
    done = command("runs", "export", run_id, "-o", "fine.txt", "-o", "mine.md")
    assert (done.returncode, "never overwritten" in done.stderr) == (2, True)
    assert mine.read_bytes() == RESUME.read_bytes()


def test_a_failed_export_leaves_the_folder_as_it_was(command):
    (command.folder / "out.pdf").write_text("last week's")
    # No font has this letter, so the PDF fails after the Markdown has been made.
    resume = command.folder / "resume.md"
    resume.write_text("# Ana \U00030000\n\n## Skills\nPython, SQL\n", encoding="utf-8")
    done = command("tailor", resume, "--job", JOB, "-o", "out.md", "-o", "out.pdf")
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert {path.name for path in command.folder.iterdir()} == {"home", "out.pdf", "resume.md"}
    assert (command.folder / "out.pdf").read_text() == "last week's"


def test_a_wrong_theme_is_refused_before_any_work(command):
    done = command("tailor", RESUME, "--job", JOB, "-o", "out.pdf", "--theme", "neon")
    assert (done.returncode, done.stdout) == (2, "")
    assert "banner, chinese, classic or modern" in done.stderr


@pytest.mark.parametrize(("output", "status"), [("out.odt", 2), ("nowhere/out.pdf", 1)])
def test_a_bad_output_is_refused_before_any_work(command, output, status):
    done = command("tailor", RESUME, "--job", JOB, "-o", output)
    assert (done.returncode, done.stdout) == (status, "")
    assert output in done.stderr


def test_several_postings_give_files_named_by_person_company_and_role(command):
    jobs = ("--job", JOB, "--job", "missing.txt", "--job", "-")
    done = command("tailor", RESUME, *jobs, "-o", "any.md", stdin=OTHER_TRADE)
    assert (done.returncode, done.stderr) == (1, "missing.txt does not exist.\n")
    assert {path.name for path in command.folder.glob("*.md")} == {
        "Priya-Raman_Fernhill-Market_Senior-Data-Analyst-Growth.md",
        "Priya-Raman_Head-Chef.md",
    }


def test_a_review_asks_questions_and_takes_decisions(command):
    replies = "no\ndone\nt\nWrote my own line.\nr\nd\n"
    done = command("tailor", RESUME, "--job", JOB, "--review", "-o", "out.md", stdin=replies)
    assert done.returncode == 0
    written = (command.folder / "out.md").read_text()
    assert "Wrote my own line." in written
    assert "Successfully automated" in written
    [stored] = command.rows("answers", "list")
    assert stored["answer"]["reply"] == "REPLY_NO"
    assert command("answers", "change", stored["id"], "--yes").stdout.endswith("  yes\n")


@pytest.mark.parametrize("setting", ["TAILORBIRD_MODEL_TIMEOUT", "TAILORBIRD_DATABASE_URL"])
def test_a_bad_setting_is_named(command, setting):
    command.environment[setting] = "postgresql://host:port/name"
    done = command("runs", "list")
    assert done.returncode == 1
    assert done.stderr.startswith(setting)
