"""What a user does with a run that has succeeded: decide, answer, instruct, submit and correct.

Each act adds one result to the run, with the score that follows from it.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from sqlalchemy import Connection

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1 import edit_pb2
from tailorbird.v1 import orchestrator_pb2 as api
from tailorbird.v1.edit_pb2 import Answer, Claim, Edit
from tailorbird.v1.resume_pb2 import Resume
from tailorbird.v1.rewriter_pb2 import CheckDraftRequest, CheckFactsRequest, WritePromptRequest
from tailorbird.v1.run_pb2 import RunResult, StepResult
from tailorbird.v1.scorer_pb2 import JudgeMatchRequest
from tailorbird_common.resume.decisions import check_decision
from tailorbird_common.resume.edits import (
    apply_edits,
    latest_edits,
    live_edits,
    piece_of,
    unconfirmed_edits,
)
from tailorbird_common.resume.typed_text import one_line
from tailorbird_common.resume.walk import EXPERIENCE, all_entries, all_lines
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.profiles import answers as candidates
from tailorbird_orchestrator.profiles import learning
from tailorbird_orchestrator.requests import reading
from tailorbird_orchestrator.requests.replies import fill_in
from tailorbird_orchestrator.requests.sources import check_source
from tailorbird_orchestrator.runs import perhaps
from tailorbird_orchestrator.runs.chat_replies import read_reply
from tailorbird_orchestrator.runs.lifecycle import demand_success
from tailorbird_orchestrator.runs.outcome import changed, with_result
from tailorbird_orchestrator.store import answers, documents, runs
from tailorbird_orchestrator.store.names import not_found
from tailorbird_orchestrator.store.runs import Lease, LostOwnership
from tailorbird_orchestrator.store.schema import Caller
from tailorbird_orchestrator.tailoring import answering, editing, inheritance, scoring
from tailorbird_orchestrator.tailoring.journal import Journal
from tailorbird_orchestrator.tailoring.stage import Place
from tailorbird_orchestrator.workers import Listener

Act = Callable[[Journal, Place, Listener], Awaitable[StepResult]]

_TEXT_EDITS = (edit_pb2.EDIT_KIND_REPLACE, edit_pb2.EDIT_KIND_INSERT, edit_pb2.EDIT_KIND_ADD_ITEM)


async def decide_edits(backend: Backend, caller: Caller, request: api.DecideEditsRequest) -> None:
    async def act(journal: Journal, place: Place, listener: Listener) -> StepResult:
        decided = [await _decide(journal, decision) for decision in request.decisions]
        decided += _rest_of_splits(journal.found, decided)
        # A line that was left out comes back when it is retyped.
        typed = {("presence", edit.line_id) for edit in decided if edit.typed_text}
        dropped = (edit for edit in live_edits(journal.found.edits) if piece_of(edit) in typed)
        decided += [changed(edit, decision=edit_pb2.DECISION_REJECTED) for edit in dropped]
        return StepResult(edits=editing.name_edits(place.key, decided))

    await review_run(backend, caller, request.run_id, inheritance.DECISIONS, act)


async def answer_questions(
    backend: Backend, caller: Caller, request: api.AnswerQuestionsRequest
) -> None:
    async def act(journal: Journal, place: Place, listener: Listener) -> StepResult:
        found = journal.found
        given = [to_answer(found, answer) for answer in request.answers]
        await backend.database.write(_save_answers, journal.lease, found.resume, given)
        journal.forget_profile()
        # The same answer again brings back what the user had rejected of it.
        asked = {answer.question.id for answer in given}
        rejected = [
            answering.retract(edit)
            for edit in answering.made_of_answers(found.edits)
            if edit.answer.question.id in asked and edit.decision == edit_pb2.DECISION_REJECTED
        ]
        edits = await answering.work_in(journal, StepResult(edits=rejected), listener)
        return StepResult(edits=editing.name_edits(place.key, [*rejected, *edits]))

    await review_run(backend, caller, request.run_id, inheritance.ANSWERS, act)


async def revise_entry(backend: Backend, caller: Caller, request: api.ReviseEntryRequest) -> None:
    async def act(journal: Journal, place: Place, listener: Listener) -> StepResult:
        found, instruction = journal.found, one_line(request.instruction, "instruction")
        _demand_entry(found, request.entry_id)
        edits = await editing.rewrite_entry(journal, found, request.entry_id, listener, instruction)
        return StepResult(edits=editing.name_edits(place.key, edits))

    await review_run(backend, caller, request.run_id, inheritance.INSTRUCTION, act)


async def get_prompt(backend: Backend, caller: Caller, run_id: str) -> str:
    run = await backend.database.read(runs.get, caller, run_id)
    demand_success(run)
    # It only reads, so it needs no lease of its own.
    return await _prompt(await Journal.open(backend, Lease(caller, run, epoch=0, trace_parent="")))


async def submit_draft(backend: Backend, caller: Caller, request: api.SubmitDraftRequest) -> None:
    async def act(journal: Journal, place: Place, listener: Listener) -> StepResult:
        check = CheckDraftRequest(tailoring=await editing.describe(journal, journal.found))
        if request.HasField("draft"):
            check.draft.CopyFrom(request.draft)
        else:
            check_source(request.reply, "reply")
            source = await backend.database.read(documents.content, caller, request.reply)
            check.MergeFrom(await read_reply(backend.workers, source, await _prompt(journal)))
        workers = backend.workers
        checked = (await workers.follow(workers.rewriter.CheckDraft, check, listener)).result
        edits = inheritance.with_earlier_rejections(journal.found.edits, checked.edits)
        # The model's plan goes with the model's draft.
        return StepResult(edits=editing.name_edits(place.key, edits), advice=edit_pb2.Advice())

    await review_run(backend, caller, request.run_id, inheritance.DRAFT, act)


async def _prompt(journal: Journal) -> str:
    workers = journal.backend.workers
    request = WritePromptRequest(tailoring=await editing.describe(journal, journal.found))
    return (await workers.ask(workers.rewriter.WritePrompt, request)).text


async def correct_posting(backend: Backend, caller: Caller, request: api.CorrectRunRequest) -> None:
    async def act(journal: Journal, place: Place, listener: Listener) -> StepResult:
        job = await reading.correct_job(backend.workers, journal.found.job, request.corrections)
        result = StepResult(job=job)
        await scoring.score_original(journal, result, listener)
        if job.requirements != journal.found.job.requirements:
            # A new requirement may be one that the resume shows, or that an answer is about.
            edits = await answering.work_in(journal, result, listener)
            result.edits.extend(editing.name_edits(place.key, edits))
        return result

    await review_run(backend, caller, request.run_id, inheritance.CORRECTIONS, act)


async def settle_gaps(backend: Backend, caller: Caller, request: api.SettleGapsRequest) -> None:
    async def act(journal: Journal, place: Place, listener: Listener) -> StepResult:
        found = journal.found
        if not request.settlements:
            raise TailorbirdError(Reason.BAD_REQUEST, "The request settles nothing.")
        settled = perhaps.find_settled(found, found.edits, await journal.answers(found.resume))
        changes = [perhaps.change_for(given, found, settled) for given in request.settlements]
        takes_back = any(change.outdated_ids for change in changes)
        store = backend.database.erase if takes_back else backend.database.write
        await store(_save_settlements, journal.lease, found.resume, changes)
        journal.forget_profile()
        return StepResult()

    await review_run(backend, caller, request.run_id, inheritance.SETTLEMENTS, act)


async def review_run(backend: Backend, caller: Caller, run_id: str, name: str, act: Act) -> None:
    async with _owning(backend, caller, run_id) as journal:
        place, listener = Place(name, len(journal.results)), Listener()
        before, result = (
            with_result(journal.found, StepResult()),
            await act(journal, place, listener),
        )
        if result.HasField("resume"):
            # So that the answers find a job whose employer has just been corrected.
            await backend.database.write(
                learning.rename, journal.lease, before.resume, result.resume
            )
            journal.forget_profile()
        result = await _conclude(journal, result, listener)
        if name != inheritance.ANSWERS and answering.has_news(journal.found, result):
            # Or the advice would tell of an answer that the edits know nothing of.
            edits = await answering.work_in(journal, _without_advice(result), listener)
            result.edits.extend(editing.name_edits(f"{place.key}/answers", edits))
            result = await _conclude(journal, result, listener)
        result.MergeFrom(StepResult(notices=listener.notices, usage=listener.usage))
        await journal.record(place.key, result)
        if result.edits or result.HasField("resume"):
            await backend.database.write(learning.take_review, journal.lease, before, journal.found)


def _without_advice(result: StepResult) -> StepResult:
    """So that what it suggests is still new."""
    bare = StepResult()
    bare.CopyFrom(result)
    bare.ClearField("advice")
    return bare


async def _conclude(journal: Journal, result: StepResult, listener: Listener) -> StepResult:
    await _rejudge(journal, result, listener)
    return await editing.take_stock(journal, result, listener)


@asynccontextmanager
async def _owning(backend: Backend, caller: Caller, run_id: str) -> AsyncIterator[Journal]:
    demand_success(await backend.database.read(runs.get, caller, run_id))
    async with backend.locks.hold(run_id, backend.settings.model_timeout) as is_held:
        try:
            if not is_held:
                raise LostOwnership
            lease = await backend.database.write(runs.claim, run_id, ended=True)
            if lease is None:
                raise LostOwnership
            yield await Journal.open(backend, lease)
        except LostOwnership:
            message = f"Run {run_id} is being changed or deleted elsewhere; try again."
            raise TailorbirdError(Reason.WRONG_STATE, message) from None


async def _decide(journal: Journal, decision: api.EditDecision) -> Edit:
    # A long list of decisions must not hold up other calls.
    await asyncio.sleep(0)
    check_decision(decision)
    edit = _edit_named(journal.found, decision)
    edits, piece = journal.found.edits, piece_of(edit)
    standing = [one for one in latest_edits(edits) if piece_of(one) == piece]
    unconfirmed = [one for one in unconfirmed_edits(edits) if piece_of(one) == piece]
    views = [api.SeenEdit(edit_id=one.id, decision=one.decision) for one in standing + unconfirmed]
    if not standing:
        views.append(api.SeenEdit())
    if decision.HasField("seen") and decision.seen not in views:
        raise TailorbirdError(Reason.CONFLICT, "That line has been changed elsewhere meanwhile.")
    if edit.verdict == edit_pb2.VERDICT_RETRACTED:
        message = f"Edit {edit.id} was made of an answer that has changed since."
        raise TailorbirdError(Reason.WRONG_STATE, message)
    if edit.verdict == edit_pb2.VERDICT_SUPERSEDED:
        raise TailorbirdError(Reason.WRONG_STATE, f"A later draft has replaced edit {edit.id}.")
    if decision.decision == edit_pb2.DECISION_RETYPED:
        return await _retype(journal, edit, one_line(decision.typed_text, "typed text"))
    if edit not in standing + unconfirmed:
        message = f"Edit {edit.id} was refused or superseded, so it can only be retyped."
        raise TailorbirdError(Reason.WRONG_STATE, message)
    if decision.decision == edit_pb2.DECISION_ACCEPTED and edit.typed_text:
        return changed(edit, decision=edit_pb2.DECISION_RETYPED)
    return changed(edit, decision=decision.decision)


def _rest_of_splits(found: RunResult, decided: list[Edit]) -> list[Edit]:
    """The other parts of each split line that a decision applies, or takes out."""
    was_live = set(found.applied_edit_ids)
    turns = {
        edit.split_id: edit.decision
        for edit in sorted(decided, key=lambda edit: edit.decision == edit_pb2.DECISION_REJECTED)
        if edit.split_id and not edit.typed_text
        if bool(live_edits([edit])) != (edit.id in was_live)
    }
    return [
        changed(edit, decision=turns[edit.split_id])
        for edit in [*latest_edits(found.edits), *unconfirmed_edits(found.edits)]
        if edit.split_id in turns and not edit.typed_text
    ]


def _edit_named(found: RunResult, decision: api.EditDecision) -> Edit:
    if not decision.line_id:
        edit = next((edit for edit in found.edits if edit.id == decision.edit_id), None)
        if edit is None:
            raise not_found("edit", decision.edit_id)
        return edit
    if decision.edit_id or decision.decision != edit_pb2.DECISION_RETYPED:
        raise TailorbirdError(Reason.BAD_REQUEST, "A line_id is for retyping, without an edit_id.")
    for _, entry in all_entries(found.resume):
        for line in entry.body:
            if line.id == decision.line_id:
                live = (edit for edit in live_edits(found.edits) if edit.line_id == line.id)
                return Edit(
                    kind=edit_pb2.EDIT_KIND_REPLACE,
                    entry_id=entry.id,
                    line_id=line.id,
                    before=line.text,
                    merged_line_ids=[id for edit in live for id in edit.merged_line_ids],
                    rule="typed",
                )
    raise not_found("line", decision.line_id)


async def _retype(journal: Journal, edit: Edit, text: str) -> Edit:
    """A new edit, which supersedes the others of its line. The check warns, and never refuses."""
    if edit.kind not in _TEXT_EDITS:
        raise TailorbirdError(Reason.BAD_REQUEST, f"Edit {edit.id} has no line to retype.")
    is_offer = edit.verdict == edit_pb2.VERDICT_OFFERED or bool(edit.typed_text)
    resume = journal.found.resume
    jobs = {entry.id for section, entry in all_entries(resume) if section.kind in EXPERIENCE}
    whole = [] if edit.entry_id in jobs else [line.text for line in all_lines(resume)]
    claim = Claim(source=edit.before, evidence=[*edit.evidence, *whole], rewrite=text)
    workers = journal.backend.workers
    [checked] = await workers.collect(
        workers.rewriter.CheckFacts, CheckFactsRequest(claims=[claim])
    )
    return changed(
        edit,
        id="",
        verdict=edit_pb2.VERDICT_SUPPORTED,
        decision=edit_pb2.DECISION_RETYPED,
        typed_text=text,
        # An item is known by its proposed text, whatever is typed for it.
        after=edit.after if edit.kind == edit_pb2.EDIT_KIND_ADD_ITEM else text,
        reason="You typed it.",
        findings=checked.findings,
        clearing_quotes=[],
        # Only a line that was made for an answer goes when that answer changes.
        answer=edit.answer if is_offer and edit.HasField("answer") else None,
    )


def _save_answers(
    db: Connection, lease: Lease, resume: Resume, given: list[Answer], line: str = ""
) -> None:
    """Behind the run's fence, so that nothing is written back for a user who was just erased."""
    caller, candidate_id = lease.caller, learning.join(db, lease, resume)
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
        _demand_entry(found, given.entry_id)
        answer.question.entry_id, answer.question.line_id = given.entry_id, ""
    return answer


def _demand_entry(found: RunResult, entry_id: str) -> None:
    tailored = apply_edits(found.resume, found.edits)
    if all(entry.id != entry_id for _, entry in all_entries(tailored)):
        raise not_found("entry", entry_id)


async def _rejudge(journal: Journal, result: StepResult, listener: Listener) -> None:
    """New evidence has the model judge its own requirements again, and no others."""
    found, workers = with_result(journal.found, result), journal.backend.workers
    judged = {judgement.requirement_id for judgement in found.judgements.judgements}
    for edit in answering.made_of_answers(live_edits(result.edits)):
        if edit.id in found.judgements_by_edit:
            continue
        if requirement_ids := [one for one in edit.requirement_ids if one in judged]:
            tailored = apply_edits(found.resume, found.edits)
            request = JudgeMatchRequest(
                resume=tailored, job=found.job, requirement_ids=requirement_ids
            )
            response = await workers.follow(workers.scorer.JudgeMatch, request, listener)
            result.judgements_by_edit[edit.id].CopyFrom(response.result)
