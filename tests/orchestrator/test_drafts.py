"""A submitted draft in a stored run: the score, decisions, reruns and lost proofs."""

import pytest

from tailorbird import Reason, TailorbirdError
from tailorbird.v1 import edit_pb2
from tailorbird.v1 import orchestrator_pb2 as api
from tailorbird.v1.document_pb2 import Source
from tailorbird_common.resume.walk import all_lines
from tests.rewriter.drafting.teacher import POSTING, REPLY, RESUME, TRACKS, TRAINED
from tests.support.exports import text_of_export


@pytest.fixture
def handle(client):
    handle = client.start(Source(text=RESUME), Source(text=POSTING))
    handle.result()
    return handle


def paste(client, handle, reply=REPLY):
    request = api.SubmitDraftRequest(run_id=handle.id, reply=Source(text=reply))
    return client.call(client.rpc.SubmitDraft, request)


def decide(client, handle, **decision):
    request = api.DecideEditsRequest(run_id=handle.id, decisions=[decision])
    return client.call(client.rpc.DecideEdits, request)


def rerun(client, handle, **fields):
    again = client.run(
        client.call(client.rpc.Rerun, api.RerunRequest(run_id=handle.id, **fields)).id
    )
    again.result()
    return again


def text(handle):
    return text_of_export(handle.export("md").file)


def line_id(run, words):
    return next(line.id for line in all_lines(run.result.resume) if words in line.text)


def test_a_pasted_draft_and_the_decisions_on_it_survive_reruns_for_the_same_posting(client, handle):
    run = paste(client, handle)
    drop = next(edit for edit in run.result.edits if edit.before == "Stocked shelves.")
    decide(client, handle, edit_id=drop.id, decision=edit_pb2.DECISION_REJECTED)
    typed = {"decision": edit_pb2.DECISION_RETYPED, "typed_text": "Trained 25 teachers."}
    decide(client, handle, line_id=line_id(run, "Trained"), **typed)
    wanted = text(handle)
    assert "Stocked shelves." in wanted
    assert "guides" not in wanted
    assert text(rerun(client, rerun(client, handle))) == wanted
    paste(client, handle)
    assert "Stocked shelves." in text(handle)

    elsewhere = text(rerun(client, handle, job=Source(text=POSTING.replace("Excel", "Zoom"))))
    assert "Chaperone prom." in elsewhere
    assert "Trained 25 teachers." in elsewhere


def test_a_second_paste_drops_the_firsts_warnings_and_keeps_skills_that_it_may_not_write(
    client, handle
):
    run = paste(client, handle, REPLY.replace("- CPR", "- CPR\n\n## Projects\n- Flew a glider."))
    assert "DRAFT_LINES_UNUSED" in [at.code for at in run.result.notices]
    edit = next(at for at in run.result.edits if at.after.startswith("Software"))
    typed = {"decision": edit_pb2.DECISION_RETYPED, "typed_text": "Software: Excel, Zoom"}
    decide(client, handle, edit_id=edit.id, **typed)
    wanted = text(handle)
    assert "DRAFT_LINES_UNUSED" not in [at.code for at in paste(client, handle).result.notices]
    assert "Lesson planning, basic Spanish" in wanted
    assert text(handle) == wanted


def test_a_correction_takes_away_the_drafted_lines_that_rested_on_the_old_text(client, handle):
    run = paste(client, handle)
    mended = "Trained 15 colleagues on the new Canvas gradebook."
    correction = {"target_id": line_id(run, "Trained"), "field": "text", "value": mended}
    exported = text(rerun(client, handle, corrections=[correction]))
    assert "25" not in exported
    assert mended in exported
    assert TRACKS in exported


def test_the_parts_of_a_split_line_are_rejected_and_brought_back_together(client, handle):
    run = paste(client, handle)
    drafted = text(handle)
    part = next(edit for edit in run.result.edits if edit.after == TRACKS)
    decide(client, handle, edit_id=part.id, decision=edit_pb2.DECISION_REJECTED)
    assert text(handle) == drafted.replace(f".\n- {TRACKS}", "; track each call in Excel.")
    decide(client, handle, edit_id=part.id, undo=True)
    assert text(handle) == drafted


def test_a_line_that_was_left_out_comes_back_when_it_is_retyped(client, handle):
    typed = {"decision": edit_pb2.DECISION_RETYPED, "typed_text": "Supervise school events."}
    decide(client, handle, line_id=line_id(paste(client, handle), "prom"), **typed)
    assert "Supervise school events." in text(handle)


def test_a_retyped_summary_may_draw_on_the_whole_resume(client, handle):
    typed = {"decision": edit_pb2.DECISION_RETYPED, "typed_text": "Teacher with a B.S. in Biology."}
    run = decide(client, handle, line_id=line_id(handle.result(), "loves"), **typed)
    assert not run.result.edits[-1].findings


def test_a_held_skill_can_be_retyped(client, handle):
    run = paste(client, handle, REPLY.replace("basic Spanish", "fluent Spanish"))
    held = next(edit for edit in run.result.edits if edit.after == "fluent Spanish")
    assert "Lesson planning, basic Spanish\n" in text(handle)
    typed = {"decision": edit_pb2.DECISION_RETYPED, "typed_text": "Spanish (B1)"}
    decide(client, handle, edit_id=held.id, **typed)
    assert "Lesson planning, Spanish (B1)\n" in text(handle)


def test_dropping_the_only_proof_of_a_requirement_waits_for_the_user(client):
    resume = RESUME.replace("Canvas, Excel, Zoom", "Canvas, Zoom")
    handle = client.start(Source(text=resume), Source(text=POSTING))
    handle.result()
    reply = REPLY.replace(f"- {TRACKS}\n", "").replace("Excel, ", "").replace(" | Excel", "")
    run = paste(client, handle, reply)
    [held] = [edit for edit in run.result.edits if edit.verdict == edit_pb2.VERDICT_WITHDRAWN]
    assert "Excel" in held.findings[0].message
    assert "Excel" in text(handle)
    assert TRAINED in text(handle)
    run = decide(client, handle, edit_id=held.id, decision=edit_pb2.DECISION_ACCEPTED)
    assert "Excel" not in text(handle)
    assert "Excel" in [gap.name for gap in run.result.after.gaps]


def test_the_prompt_itself_or_a_chats_refusal_changes_nothing(client, handle):
    before = handle.result()
    prompt = client.call(client.rpc.GetPrompt, api.GetPromptRequest(run_id=handle.id)).text
    for reply in (prompt, "I'm sorry, but I can't see a resume in your message."):
        with pytest.raises(TailorbirdError) as caught:
            paste(client, handle, reply)
        assert caught.value.reason == Reason.DRAFT_MISMATCH
    assert handle.result().result == before.result
