"""How each kind of edit is shown."""

import pytest

from tailorbird.v1 import edit_pb2
from tailorbird.v1.edit_pb2 import Edit, Finding
from tailorbird.v1.resume_pb2 import Entry, Line, Resume, Section
from tailorbird.v1.run_pb2 import Run, StepResult
from tailorbird_cli.views.edits import edits_to_decide, show_counts, show_edits
from tailorbird_cli.views.report import show_result
from tailorbird_orchestrator.runs.edit_states import add_edit_states
from tailorbird_orchestrator.runs.outcome import sum_up

LINES = {"l1": "Taught algebra", "l2": "Trained 12 teachers", "l3": "Chaperoned prom"}
JOB = Entry(id="e1", organization="Elm School", body=[Line(id=i, text=t) for i, t in LINES.items()])
RESUME = Resume(
    sections=[
        Section(id="s1", title=Line(text="Experience"), entries=[JOB]),
        Section(id="s2", title=Line(text="Skills")),
    ]
)


def edit(id, line_id="", kind="REPLACE", verdict="SUPPORTED", entry_id="e1", **fields):
    return Edit(
        id=id,
        kind=f"EDIT_KIND_{kind}",
        verdict=f"VERDICT_{verdict}",
        entry_id=entry_id,
        line_id=line_id,
        before=LINES.get(line_id, ""),
        **fields,
    )


def run_with(*edits, **advice):
    result = sum_up([StepResult(resume=RESUME, edits=edits, advice=advice)])
    add_edit_states(result)
    return Run(id="r", result=result)


@pytest.fixture
def shown(capsys):
    def show(run, view=show_edits):
        view(run)
        return capsys.readouterr().out

    return show


def test_a_merge_shows_the_lines_that_it_takes_in_and_what_cleared_it(shown):
    text = "Taught algebra and coached 12 teachers"
    merge = edit("a", "l1", after=text, merged_line_ids=["l2"], clearing_quotes=["Trained 12"])
    lines = [line.strip() for line in shown(run_with(merge)).splitlines()]
    assert lines[-4:-1] == [f"• {text}  (a)", "Yours: Taught algebra", f"Takes in: {LINES['l2']}"]
    assert "“Trained 12”" in lines[-1]


def test_the_headline_and_the_sections_come_first_under_their_own_names(shown):
    run = run_with(
        edit("a", "l1", after="Taught maths"),
        edit("b", kind="REORDER", entry_id="sections", order=["s2", "s1"]),
        edit("c", "h", kind="INSERT", entry_id="headline", after="Trainer"),
    )
    out = shown(run)
    assert out.index("Headline") < out.index("order Skills, Experience") < out.index("Elm School")


def test_a_dropped_line_takes_one_row_and_can_be_put_back(shown):
    run = run_with(edit("a", "l3", kind="LEAVE_OUT", reason="Not for this job."))
    assert shown(run).strip().splitlines() == [
        "Lines left out",
        "  • Chaperoned prom  (a)",
        "To put one back: tailorbird runs decide r --reject ID",
    ]
    run.result.edits[0].decision = edit_pb2.DECISION_REJECTED
    assert "(a, put back)" in shown(run)


def test_a_withdrawn_edit_waits_with_its_finding_and_a_superseded_one_is_hidden(shown):
    lost = Finding(message="Training would lose its proof.")
    run = run_with(
        edit("a", "l1", after="An older draft", verdict="SUPERSEDED"),
        edit("b", "l1", after="Taught maths"),
        edit("c", "l2", kind="LEAVE_OUT", verdict="WITHDRAWN", findings=[lost]),
    )
    applied, _, waiting = shown(run).partition("unless you accept it")
    assert "older" not in applied + waiting
    assert "Leave out: Trained 12 teachers" in waiting
    assert lost.message in waiting
    assert [one.id for one in edits_to_decide(run.result)] == ["c", "b"]
    assert "1 edit applied, 0 lines left out, 1 waiting for you, 0" in shown(run, show_counts)


def test_a_refusal_is_shown_until_the_user_types_that_line(shown):
    lie = edit("a", "l2", after="Trained 90", verdict="REFUSED", findings=[Finding(span="90")])
    assert "Trained [[90]]" in shown(run_with(lie))
    typed = edit("b", "l2", typed_text="Trained 14", decision="DECISION_RETYPED")
    assert "Refused" not in shown(run_with(lie, typed))


def test_what_the_docx_cannot_hold_is_said_at_its_edit(shown):
    edits = edit("a", "l1", after="Taught maths"), edit("b", "l2", after="Coached 12 teachers")
    out = shown(run_with(*edits, docx_notices=[{"target_id": "a", "message": "It is too long."}]))
    assert out.index("(a)") < out.index("It is too long.") < out.index("--theme") < out.index("(b)")


def test_the_plan_is_shown_and_a_shared_reason_only_once(shown):
    edits = [edit(id, id, after=f"{text}.", reason="Closer.") for id, text in LINES.items()]
    out = shown(
        run_with(*edits, plan={"pitch": "A trainer.", "needs": ["Onboarding"]}), show_result
    )
    assert out.index("A trainer.") < out.index("Onboarding") < out.index("3 edits")
    assert out.count("Closer.") == 1
