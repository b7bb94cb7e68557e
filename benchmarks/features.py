"""Every feature, used once, for benchmarks/breadth.py to time."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from google.protobuf.json_format import MessageToDict

from benchmarks.large_inputs import Inputs
from tailorbird import Client, InterviewHandle, RunHandle
from tailorbird.sources import to_source
from tailorbird.v1 import account_pb2, edit_pb2, interview_pb2, interviews_pb2
from tailorbird.v1 import orchestrator_pb2 as api
from tailorbird.v1.export_pb2 import EXPORT_FORMAT_PDF
from tailorbird.v1.run_pb2 import Run, RunOptions

Timed = Callable[[str], AbstractContextManager[None]]

_TYPED = "Trained six new colleagues."
_ANSWER = "I used it every day for two years, in a team of 6."


def use_commands(home: Path, inputs: Inputs, timed: Timed) -> None:
    environment = {key: value for key, value in os.environ.items() if "TAILORBIRD" not in key}

    def command(name: str, *words: object, typed: str = "") -> list[str]:
        with timed(name):
            done = subprocess.run(
                [sys.executable, "-m", "tailorbird_cli", *map(str, words), "--json"],
                env={**environment, "TAILORBIRD_HOME": str(home)},
                input=typed,
                capture_output=True,
                encoding="utf-8",
            )
        # `verify` exits 1 when it finds a fabrication.
        if done.returncode and not (words[0] == "verify" and done.stdout):
            raise RuntimeError(f"{name}: {done.stderr}")
        return done.stdout.splitlines()

    pdf, docx, job, out = inputs.pdf, inputs.docx, inputs.postings[0], inputs.folder / "out"
    command("parse a PDF", "parse", pdf)
    command("parse a DOCX", "parse", docx)
    command("analyze the postings", "analyze", *inputs.postings)
    command("score against them", "score", pdf, *(f"--job={each}" for each in inputs.postings))
    command("tailor a PDF to a page less", "tailor", pdf, "--job", job, "--pages", _fewer(inputs))
    run_id = json.loads(command("tailor a DOCX", "tailor", docx, "--job", job)[0])["runId"]
    result = json.loads(command("show the run", "runs", "show", run_id)[0])["result"]
    command("retype a line", "runs", "decide", run_id, "--retype", f"{_a_line(result)}={_TYPED}")
    question = result["advice"]["questions"][0]["id"]
    command("answer a question", "runs", "answer", run_id, question, _ANSWER)
    for ending in ("docx", "pdf"):
        command(f"export as {ending}", "runs", "export", run_id, "-o", f"{out}.{ending}")
    command("rerun for another job", "runs", "rerun", run_id, "--job", inputs.postings[1])
    command("verify the CV", "verify", docx, f"{out}.docx")
    command("verify the rows", "verify", "--pairs", inputs.claims)
    command("grade the rows", "grade", inputs.answers)
    command("prepare a sheet", "prepare", "--run", run_id, "-o", f"{out}.pdf")
    sitting = ("interview", "--run", run_id, "--questions", inputs.size.questions)
    command("sit the interview", *sitting, typed="\n".join(inputs.replies))
    command("show the memory", "memory", "show")
    command("list 50 runs", "runs", "list", "--limit", 50)
    command("list all runs", "runs", "list")
    command("delete the run", "runs", "delete", run_id)


def use_client(client: Client, inputs: Inputs, timed: Timed) -> None:
    _assess(client, inputs, timed)
    handle = _tailor(client, inputs, timed)
    _interview(handle, inputs, timed)
    with timed("list 50 runs"):
        client.call(client.rpc.ListRuns, api.ListRunsRequest(page_size=50))
    with timed("list all runs"):
        list(client.runs(page_size=500))
    with timed("delete the run"):
        handle.delete()


def use_what_the_page_lacks(client: Client, inputs: Inputs, timed: Timed) -> None:
    original, rewritten = to_source(inputs.docx), to_source(inputs.folder / "out.docx")
    with timed("verify the CV"):
        _verify(client, api.VerifyRequest(original=original, rewritten=rewritten))
    with timed("verify the rows"):
        claims = [edit_pb2.Claim(**row) for row in _rows(inputs.claims)]
        _verify(client, api.VerifyRequest(claims=claims))
    with timed("grade the rows"):
        answers = [interview_pb2.AnswerToGrade(**row) for row in _rows(inputs.answers)]
        grading = interviews_pb2.GradeAnswersRequest(answers=answers)
        client.call(client.interview_rpc.GradeAnswers, grading)


def use_account(client: Client, timed: Timed) -> None:
    with timed("export the account"):
        export = client.account_rpc.ExportUser
        for _ in client.stream(export, account_pb2.ExportUserRequest(), has_deadline=False):
            pass
    with timed("delete the account"):
        client.call(client.account_rpc.DeleteUser, account_pb2.DeleteUserRequest())


def _assess(client: Client, inputs: Inputs, timed: Timed) -> None:
    with timed("parse a PDF"):
        reading = api.ReadResumeRequest(resume=to_source(inputs.pdf))
        resume = client.call(client.rpc.ReadResume, reading)
    with timed("parse a DOCX"):
        client.call(client.rpc.ReadResume, api.ReadResumeRequest(resume=to_source(inputs.docx)))
    requests = [api.ReadJobRequest(job=to_source(posting)) for posting in inputs.postings]
    with timed("analyze the postings"):
        jobs = [client.call(client.rpc.ReadJob, request).job for request in requests]
    with timed("score against them"):
        list(client.stream(client.rpc.Compare, api.CompareRequest(resumes=[resume], jobs=jobs)))


def _tailor(client: Client, inputs: Inputs, timed: Timed) -> RunHandle:
    job, shorter = inputs.postings[0], RunOptions(max_pages=_fewer(inputs))
    with timed("tailor a PDF to a page less"):
        client.start(inputs.pdf, job, options=shorter).result()
    with timed("tailor a DOCX"):
        handle = client.start(inputs.docx, job)
        handle.result()
    with timed("show the run"):
        result = handle.get().result
    with timed("retype a line"):
        deciding = api.DecideEditsRequest(run_id=handle.id)
        line_id = _a_line(MessageToDict(result))
        deciding.decisions.add(line_id=line_id, decision="DECISION_RETYPED", typed_text=_TYPED)
        client.call(client.rpc.DecideEdits, deciding)
    with timed("answer a question"):
        answer = api.QuestionAnswer(question_id=result.advice.questions[0].id, text=_ANSWER)
        answering = api.AnswerQuestionsRequest(run_id=handle.id, answers=[answer])
        client.call(client.rpc.AnswerQuestions, answering)
    for ending in ("docx", "pdf"):
        with timed(f"export as {ending}"):
            (inputs.folder / f"out.{ending}").write_bytes(handle.export(ending).file.content)
    with timed("rerun for another job"):
        again = api.RerunRequest(run_id=handle.id, job=to_source(inputs.postings[1]))
        rerun: Run = client.call(client.rpc.Rerun, again)
        client.run(rerun.id).result()
    return handle


def _interview(run: RunHandle, inputs: Inputs, timed: Timed) -> None:
    client, intake = run.client, interviews_pb2.Intake(run_id=run.id)
    with timed("prepare a sheet"):
        sheet = interviews_pb2.PrepareInterviewRequest(intake=intake, format=EXPORT_FORMAT_PDF)
        client.call(client.interview_rpc.PrepareInterview, sheet)
    with timed("sit the interview"):
        handle, replies = InterviewHandle(client), iter(inputs.replies)
        handle.start(intake, inputs.size.questions)
        while handle.is_waiting:
            handle.answer(next(replies))
    with timed("export its report"):
        handle.export("pdf")
    with timed("show the memory"):
        client.call(client.interview_rpc.GetMemory, interviews_pb2.GetMemoryRequest())


def _verify(client: Client, request: api.VerifyRequest) -> None:
    list(client.stream(client.rpc.Verify, request))


def _fewer(inputs: Inputs) -> int:
    return max(1, inputs.size.pages - 1)


def _rows(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def _a_line(result: dict[str, Any]) -> str:
    """The id of a job's first line. With no model, a run may have no edit to decide on."""
    work = next(at for at in result["resume"]["sections"] if at["kind"] == "SECTION_KIND_WORK")
    return str(work["entries"][0]["body"][0]["id"])
