"""What a user does with a run that has succeeded: decide, answer, instruct, submit and correct.

Each act adds one result to the run, with the score that follows from it.
"""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from copy import deepcopy

from sqlalchemy import Connection

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1 import edit_pb2
from tailorbird.v1 import orchestrator_pb2 as api
from tailorbird.v1.edit_pb2 import Answer
from tailorbird.v1.resume_pb2 import Resume
from tailorbird.v1.rewriter_pb2 import CheckDraftRequest, WritePromptRequest
from tailorbird.v1.run_pb2 import RunResult, StepResult
from tailorbird.v1.scorer_pb2 import JudgeMatchRequest
from tailorbird_common.resume.edits import (
    applied_edits,
    apply_edits,
)
from tailorbird_common.resume.typed_text import one_line
from tailorbird_common.resume.walk import all_entries
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.profiles import answers as candidates
from tailorbird_orchestrator.profiles import updating
from tailorbird_orchestrator.requests import reading
from tailorbird_orchestrator.requests.replies import fill_in
from tailorbird_orchestrator.requests.sources import check_source
from tailorbird_orchestrator.runs import perhaps
from tailorbird_orchestrator.runs.chat_replies import read_reply
from tailorbird_orchestrator.runs.decisions import decide
from tailorbird_orchestrator.runs.lifecycle import demand_success
from tailorbird_orchestrator.runs.outcome import with_result
from tailorbird_orchestrator.store import answers, documents, runs
from tailorbird_orchestrator.store.names import not_found
from tailorbird_orchestrator.store.runs import Lease, LostOwnership
from tailorbird_orchestrator.store.schema import Caller
from tailorbird_orchestrator.tailoring import answering, editing, inheritance, scoring
from tailorbird_orchestrator.tailoring.run_context import RunContext
from tailorbird_orchestrator.tailoring.step_context import ResultId
from tailorbird_orchestrator.workers import Listener

Act = Callable[[RunContext, ResultId, Listener], Awaitable[StepResult]]


async def decide_edits(backend: Backend, caller: Caller, request: api.DecideEditsRequest) -> None:
    async def act(context: RunContext, place: ResultId, listener: Listener) -> StepResult:
        decided = await decide(context, request.decisions)
        return StepResult(edits=editing.name_edits(place.key, decided))

    await review_run(backend, caller, request.run_id, inheritance.DECISIONS, act)


async def answer_questions(
    backend: Backend, caller: Caller, request: api.AnswerQuestionsRequest
) -> None:
    async def act(context: RunContext, place: ResultId, listener: Listener) -> StepResult:
        found = context.found
        given = [to_answer(found, answer) for answer in request.answers]
        await backend.database.write(_save_answers, context.lease, found.resume, given)
        context.forget_profile()
        # The same answer again brings back what the user had rejected of it.
        asked = {answer.question.id for answer in given}
        rejected = [
            answering.retract(edit)
            for edit in answering.from_answers(found.edits)
            if edit.answer.question.id in asked and edit.decision == edit_pb2.DECISION_REJECTED
        ]
        edits = await answering.apply_answers(context, StepResult(edits=rejected), listener)
        return StepResult(edits=editing.name_edits(place.key, [*rejected, *edits]))

    await review_run(backend, caller, request.run_id, inheritance.ANSWERS, act)


async def revise_entry(backend: Backend, caller: Caller, request: api.ReviseEntryRequest) -> None:
    async def act(context: RunContext, place: ResultId, listener: Listener) -> StepResult:
        found, instruction = context.found, one_line(request.instruction, "instruction")
        _require_entry(found, request.entry_id)
        edits = await editing.rewrite_entry(context, found, request.entry_id, listener, instruction)
        return StepResult(edits=editing.name_edits(place.key, edits))

    await review_run(backend, caller, request.run_id, inheritance.INSTRUCTION, act)


async def get_prompt(backend: Backend, caller: Caller, run_id: str) -> str:
    run = await backend.database.read(runs.get, caller, run_id)
    demand_success(run)
    # It only reads, so it needs no lease of its own.
    return await _prompt(
        await RunContext.open(backend, Lease(caller, run, epoch=0, trace_parent=""))
    )


async def submit_draft(backend: Backend, caller: Caller, request: api.SubmitDraftRequest) -> None:
    async def act(context: RunContext, place: ResultId, listener: Listener) -> StepResult:
        check = CheckDraftRequest(tailoring=await editing.build_tailoring(context, context.found))
        if request.HasField("draft"):
            check.draft.CopyFrom(request.draft)
        else:
            check_source(request.reply, "reply")
            source = await backend.database.read(documents.content, caller, request.reply)
            check.MergeFrom(await read_reply(backend.workers, source, await _prompt(context)))
        workers = backend.workers
        checked = (await workers.follow(workers.rewriter.CheckDraft, check, listener)).result
        edits = inheritance.with_earlier_rejections(context.found.edits, checked.edits)
        # The earlier draft's plan and warnings go with it.
        return StepResult(
            edits=editing.name_edits(place.key, edits),
            advice=edit_pb2.Advice(),
            outdated_notices=[at for at in context.found.notices if at.code.startswith("DRAFT_")],
        )

    await review_run(backend, caller, request.run_id, inheritance.DRAFT, act)


async def _prompt(context: RunContext) -> str:
    workers = context.backend.workers
    request = WritePromptRequest(tailoring=await editing.build_tailoring(context, context.found))
    return (await workers.ask(workers.rewriter.WritePrompt, request)).text


async def correct_posting(backend: Backend, caller: Caller, request: api.CorrectRunRequest) -> None:
    async def act(context: RunContext, place: ResultId, listener: Listener) -> StepResult:
        job = await reading.correct_job(backend.workers, context.found.job, request.corrections)
        result = StepResult(job=job)
        await scoring.score_original(context, result, listener)
        if job.requirements != context.found.job.requirements:
            # A new requirement may be one that the resume shows, or that an answer is about.
            edits = await answering.apply_answers(context, result, listener)
            result.edits.extend(editing.name_edits(place.key, edits))
        return result

    await review_run(backend, caller, request.run_id, inheritance.CORRECTIONS, act)


async def settle_gaps(backend: Backend, caller: Caller, request: api.SettleGapsRequest) -> None:
    async def act(context: RunContext, place: ResultId, listener: Listener) -> StepResult:
        found = context.found
        if not request.settlements:
            raise TailorbirdError(Reason.BAD_REQUEST, "The request settles nothing.")
        settled = perhaps.find_settled(found, found.edits, await context.answers(found.resume))
        changes = [perhaps.change_for(given, found, settled) for given in request.settlements]
        takes_back = any(change.outdated_ids for change in changes)
        store = backend.database.erase if takes_back else backend.database.write
        await store(_save_settlements, context.lease, found.resume, changes)
        context.forget_profile()
        settled = perhaps.find_settled(found, found.edits, await context.answers(found.resume))
        history = (edit for result in context.results.values() for edit in result.edits)
        edits = perhaps.follow_settlements(found, history, request.settlements, settled)
        return StepResult(edits=edits)

    await review_run(backend, caller, request.run_id, inheritance.SETTLEMENTS, act)


async def review_run(backend: Backend, caller: Caller, run_id: str, name: str, act: Act) -> None:
    async with _locked_journal(backend, caller, run_id) as context:
        place, listener = ResultId(name, len(context.results)), Listener()
        before = deepcopy(context.found)
        result = await act(context, place, listener)
        if result.HasField("resume"):
            # So that the answers find a job whose employer has just been corrected.
            # An undoing gives no job a new name: it may part two that a correction made one.
            old = result.resume if name == inheritance.UNDONE else before.resume
            await backend.database.write(updating.rename, context.lease, old, result.resume)
            context.forget_profile()
        result = await _with_score_and_advice(context, result, listener)
        if name != inheritance.ANSWERS and answering.has_outside_answer(context.found, result):
            # An answer was given in another run, and this run's edits must follow it.
            edits = await answering.apply_answers(context, _without_advice(result), listener)
            result.edits.extend(editing.name_edits(f"{place.key}/answers", edits))
            result = await _with_score_and_advice(context, result, listener)
        result.MergeFrom(StepResult(notices=listener.notices, usage=listener.usage))
        await context.record(place.key, result)
        if result.edits or result.HasField("resume"):
            await backend.database.write(updating.take_review, context.lease, before, context.found)


def _without_advice(result: StepResult) -> StepResult:
    """So that what it suggests is still new."""
    bare = deepcopy(result)
    bare.ClearField("advice")
    return bare


async def _with_score_and_advice(
    context: RunContext, result: StepResult, listener: Listener
) -> StepResult:
    await _rejudge(context, result, listener)
    return await editing.add_score_and_advice(context, result, listener)


@asynccontextmanager
async def _locked_journal(
    backend: Backend, caller: Caller, run_id: str
) -> AsyncIterator[RunContext]:
    demand_success(await backend.database.read(runs.get, caller, run_id))
    async with backend.locks.hold(run_id, backend.settings.model_timeout) as is_held:
        try:
            if not is_held:
                raise LostOwnership
            lease = await backend.database.write(runs.claim, run_id, ended=True)
            if lease is None:
                raise LostOwnership
            yield await RunContext.open(backend, lease)
        except LostOwnership:
            message = f"Run {run_id} is being changed or deleted elsewhere; try again."
            raise TailorbirdError(Reason.WRONG_STATE, message) from None


def _save_answers(
    db: Connection, lease: Lease, resume: Resume, given: list[Answer], line: str = ""
) -> None:
    """Behind the run's fence, so that nothing is written back for a user who was just erased."""
    caller, candidate_id = lease.caller, updating.join(db, lease, resume)
    stored = [candidates.to_stored(caller, candidate_id, resume, one, line) for one in given]
    answers.save(db, caller, stored)


def _save_settlements(
    db: Connection, lease: Lease, resume: Resume, changes: list[perhaps.Change]
) -> None:
    for outdated_ids, answer, line in changes:
        _save_answers(db, lease, resume, [answer] if answer else [], line)
        answers.forget(db, lease.caller, outdated_ids)


def to_answer(found: RunResult, given: api.QuestionAnswer) -> Answer:
    answered = (outcome.answer.question for outcome in found.advice.outcomes)
    questions = (*found.advice.questions, *answered)
    question = next((one for one in questions if one.id == given.question_id), None)
    if question is None:
        raise not_found("question", given.question_id)
    if given.no_entry and given.entry_id:
        raise TailorbirdError(Reason.BAD_REQUEST, "An answer belongs to one entry, or to none.")
    answer = Answer(question=question)
    fill_in(answer, given.reply, given.text, given.choice)
    if given.no_entry:
        answer.question.entry_id = answer.question.line_id = ""
    elif given.entry_id and given.entry_id != question.entry_id:
        _require_entry(found, given.entry_id)
        answer.question.entry_id, answer.question.line_id = given.entry_id, ""
    return answer


def _require_entry(found: RunResult, entry_id: str) -> None:
    tailored = apply_edits(found.resume, found.edits)
    if all(entry.id != entry_id for _, entry in all_entries(tailored)):
        raise not_found("entry", entry_id)


async def _rejudge(context: RunContext, result: StepResult, listener: Listener) -> None:
    """New evidence has the model judge its own requirements again, and no others."""
    found, workers = with_result(context.found, result), context.backend.workers
    judged = {judgement.requirement_id for judgement in found.judgements.judgements}
    for edit in answering.from_answers(applied_edits(result.edits)):
        if edit.id in found.judgements_by_edit:
            continue
        if requirement_ids := [one for one in edit.requirement_ids if one in judged]:
            tailored = apply_edits(found.resume, found.edits)
            request = JudgeMatchRequest(
                resume=tailored, job=found.job, requirement_ids=requirement_ids
            )
            response = await workers.follow(workers.scorer.JudgeMatch, request, listener)
            result.judgements_by_edit[edit.id].CopyFrom(response.result)
