import pytest

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.edit_pb2 import Decision, Verdict
from tailorbird.v1.progress_pb2 import Maker
from tailorbird_common.resume.edits import awaiting_confirmation
from tests.rewriter.drafting.teacher import POSTING, start_teacher
from tests.rewriter.editing.tailoring import start_job, start_pair
from tests.support.model_scripts import lying, rewording
from tests.support.scripted_model import Reply

LINE = "Ran 8 large internal billing services in Python."
SHORTER = "Ran 8 billing services in Python."
MENTORED, MENTORING = "Was mentored by senior Python engineers", "Mentored senior Python engineers"


def script(model, rewrites, **replies):
    """It makes these rewrites, but answers the named prompts as given."""
    model.script = lambda request: replies.get(request.prompt) or rewording(rewrites)(request)
    return model.settings()


def asked(model, prompt):
    return [request.data for request in model.requests if request.prompt == prompt]


async def test_an_honest_rewrite_is_streamed_and_then_accepted(scripted_model, monkeypatch):
    monkeypatch.setattr("tailorbird_common.model.completion._SHOW_EVERY_SECONDS", 0)
    run = await start_job(LINE, settings=script(scripted_model, {LINE: SHORTER})).finish()
    drafts = [each.draft.text for each in run.news if each.draft.line_id == run.id_of(LINE)]
    assert len(drafts) > 1
    assert drafts[-1] == SHORTER
    assert SHORTER in run.lines


async def test_the_model_sees_everything_plans_and_then_writes_each_part(scripted_model):
    run = start_teacher(scripted_model.settings())
    sections = [section.id for section in run.tailoring.resume.sections]
    plan = {
        "needs": ["training users"],
        "pitch": "A teacher who trains adults on software.",
        "entries": [{"id": run.entry_of("prom"), "note": "Training leads."}],
        "drop": [run.entry_of("Baking"), run.entry_of("Stocked")],
        "sections": [sections[0], sections[4], *sections[1:4]],
    }
    summary = "Teacher who trained 25 colleagues on the new Canvas gradebook."
    overview = {
        "headline": "Teacher | Canvas",
        "summary": summary,
        "skills": ["Tools: Excel, Zoom"],
    }
    script(scripted_model, {"Chaperone prom.": ""}, plan=plan, summary=overview)
    await run.finish()
    [planning], entries = asked(scripted_model, "plan"), asked(scripted_model, "rewrite")
    assert planning["posting"].strip() == POSTING.strip()
    assert "Stocked shelves." in planning["resume"]
    assert planning["verdicts"]["missing"] == ["Salesforce"]
    assert [at.get("plan") for at in entries] == ["Training leads.", None]
    assert {tuple(at)[:3] for at in entries} == {("job", "needs", "pitch")}
    assert run.lines[1] == "Teacher | Canvas"
    assert run.lines[3:7] == ["Summary", summary, "Skills", "Tools: Excel, Zoom"]
    assert {"Chaperone prom.", "Interests"}.isdisjoint(run.lines)
    assert "Stocked shelves." in run.lines


@pytest.mark.parametrize(
    "lie",
    [
        "Ran 8 billing services in Python and Rust.",
        "Ran 8 billing services in Python, cutting costs by [X]%.",
        " ".join([SHORTER] * 9),
    ],
)
async def test_a_refused_line_gets_one_repair_and_then_the_original_stays(scripted_model, lie):
    run = await start_job(LINE, settings=script(scripted_model, {LINE: lie})).finish()
    assert LINE in run.lines
    assert run.edit_to(lie).verdict == Verdict.VERDICT_REFUSED
    assert len(asked(scripted_model, "repair")) == 1
    assert "Rust" in [question.topic for question in (await run.advise()).questions]


async def test_a_repair_gets_the_draft_and_the_reason(scripted_model):
    lie, repair = "Ran 12 billing services.", {"lines": [{"n": 1, "from": [], "text": SHORTER}]}
    settings = script(scripted_model, {LINE: lie}, repair=repair)
    run = await start_job(LINE, settings=settings).finish()
    [data] = asked(scripted_model, "repair")
    assert list(data["lines"].values()) == [LINE]
    assert data["drafts"]["1"]["text"] == lie
    assert data["drafts"]["1"]["why"] == ["“12” is not in the source and does not follow from it."]
    assert SHORTER in run.lines


@pytest.mark.parametrize("trade", ["nurse", "backend_zh"])
async def test_a_model_that_always_lies_changes_nothing(scripted_model, trade):
    scripted_model.script = lying
    run = await start_pair(trade, scripted_model.settings(), thorough=True).finish()
    assert any(edit.maker == Maker.MAKER_MODEL for edit in run.tailoring.edits)
    assert sorted(run.lines) == sorted((await start_pair(trade).finish()).lines)


async def test_an_empty_reply_loses_nothing(scripted_model):
    empty = {"headline": "", "summary": "", "skills": []}
    settings = script(scripted_model, {}, rewrite={"lines": []}, summary=empty)
    run = await start_pair("nurse", settings).finish()
    assert run.lines == (await start_pair("nurse").finish()).lines


async def test_a_failed_entry_keeps_the_rules_edits_and_is_marked(scripted_model):
    settings = script(scripted_model, {}, rewrite=Reply("not JSON"))
    run = await start_job(f"Successfully ran {LINE[4:]}", settings=settings).edit()
    assert LINE in run.lines
    assert [at.target_id for at in run.warnings] == [run.entry_of("billing")]


@pytest.mark.parametrize(
    ("mended", "shown"),
    [("", LINE), ("Ran 8 Python services.", "Ran 8 Python services."), ("Ran 9 services.", LINE)],
)
async def test_an_objection_holds_a_line_and_its_mending_is_checked(scripted_model, mended, shown):
    opinion = {"false": [{"n": 1, "words": "visit my site", "mended": mended}], "true": []}
    settings = script(scripted_model, {LINE: SHORTER}, review=opinion)
    run = await start_job(LINE, settings=settings).finish()
    held = run.edit_to(SHORTER)
    assert held.verdict == Verdict.VERDICT_DOUBTFUL
    assert [(each.kind, each.span) for each in held.findings] == [("model_objection", SHORTER)]
    assert shown in run.lines


@pytest.mark.parametrize(
    ("quotes", "is_cleared"),
    [(["mentored by senior"], True), (["I mentored them"], False), (["by"], False), ([], False)],
)
async def test_only_the_sources_own_words_clear_a_doubt(scripted_model, quotes, is_cleared):
    opinion = {"false": [], "true": [{"n": 1, "quotes": quotes}]}
    settings = script(scripted_model, {MENTORED: MENTORING}, review=opinion)
    run = await start_job(MENTORED, settings=settings).finish()
    assert not asked(scripted_model, "repair")
    assert (MENTORING in run.lines) == is_cleared
    assert list(run.edit_to(MENTORING).clearing_quotes) == quotes * is_cleared
    assert len(awaiting_confirmation(run.tailoring.edits)) == (not is_cleared)


async def test_a_review_never_sees_a_refusal_and_an_unusable_one_is_reported(scripted_model):
    rewrites = {LINE: SHORTER, "Wrote tests.": "Wrote 90 tests."}
    opinion = {"false": [], "true": [{"n": 2, "quotes": ["Wrote tests"]}]}
    settings = script(scripted_model, rewrites, review=opinion)
    run = await start_job(*rewrites, settings=settings).finish()
    assert [row[1] for row in asked(scripted_model, "review")[0]["rows"].values()] == [SHORTER]
    assert [at.code for at in run.warnings] == ["MODEL_FALLBACK"]
    assert "Wrote tests." in run.lines


@pytest.mark.parametrize(
    ("draft", "offered"),
    [
        ("Wrote a log parser in Rust.", "Wrote a log parser in Rust."),
        ("Wrote 12 log parsers in Rust.", "Did our log parser in it"),
        ("", "Did our log parser in it"),
    ],
)
async def test_a_models_draft_of_an_answer_is_only_offered(scripted_model, draft, offered):
    settings = script(scripted_model, {LINE: SHORTER}, offer={"lines": [{"n": 1, "text": draft}]})
    run = await start_job(LINE, settings=settings).edit()
    await run.answer("Rust", "yeah, did our log parser in it", "YES")
    [offer] = awaiting_confirmation(run.tailoring.edits)
    assert (offer.after, offer.verdict) == (offered, Verdict.VERDICT_OFFERED)
    assert offered not in run.lines


async def test_only_a_yes_is_evidence(scripted_model):
    lie = "Ran 8 billing services in Python and Rust."
    run = start_job(LINE, settings=script(scripted_model, {LINE: lie}))
    await run.answer("Rust", "We may have had Rust in billing", "NOT_SURE")
    assert {edit.verdict for edit in run.edits("rewrite")} == {Verdict.VERDICT_REFUSED}


@pytest.mark.parametrize(
    ("polished", "shown"),
    [("Ran 8 Python billing services.",) * 2, ("Ran 80 billing services.", SHORTER)],
)
async def test_thorough_shows_each_call_everything_and_is_never_worse(
    scripted_model, polished, shown
):
    settings = script(scripted_model, {LINE: SHORTER, SHORTER: polished})
    run = await start_job(LINE, settings=settings, thorough=True).finish()
    assert "Python and Rust" in asked(scripted_model, "rewrite")[0]["posting"]
    assert shown in run.lines
    assert {edit.verdict for edit in run.tailoring.edits} == {Verdict.VERDICT_SUPPORTED}


async def test_an_instruction_reaches_a_line_that_the_user_has_settled(scripted_model):
    run = await start_job(LINE, settings=script(scripted_model, {LINE: SHORTER})).edit()
    for edit in run.tailoring.edits:
        edit.decision = Decision.DECISION_REJECTED
    assert LINE in (await run.finish()).lines
    old, new = await run.rewrite(run.entry_of(LINE), instruction="Shorter")
    assert (old.verdict, new.after) == (Verdict.VERDICT_SUPERSEDED, SHORTER)
    assert asked(scripted_model, "rewrite")[-1]["instruction"] == "Shorter"


async def test_an_instruction_needs_a_model():
    run = start_job(LINE)
    with pytest.raises(TailorbirdError) as caught:
        await run.rewrite(run.entry_of(LINE), instruction="Shorter")
    assert caught.value.reason is Reason.MODEL_NEEDED


async def test_a_mended_summary_that_is_in_doubt_is_reviewed_again(scripted_model):
    false, mended = "Teacher who trained 25 colleagues.", "Educator who coached 25 colleagues."
    overview = {"headline": "", "summary": false, "skills": []}

    def reply(request):
        if request.prompt != "review":
            return overview if request.prompt == "summary" else rewording({})(request)
        [(n, row)] = request.data["rows"].items()
        if row[1] == false:
            return {"false": [{"n": n, "words": "trained", "mended": mended}], "true": []}
        return {"false": [], "true": [{"n": n, "quotes": ["25 colleagues"]}]}

    scripted_model.script = reply
    run = await start_teacher(scripted_model.settings()).finish()
    assert len(asked(scripted_model, "review")) == 2
    assert mended in run.lines
