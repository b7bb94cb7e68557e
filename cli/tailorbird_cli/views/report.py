"""What came of a run: the scores, each edit with its reason, and what is still missing."""

from tailorbird.v1 import edit_pb2
from tailorbird.v1.draft_pb2 import Plan
from tailorbird.v1.edit_pb2 import Answer, AnswerOutcome, Question, Suggestion
from tailorbird.v1.run_pb2 import Run, RunResult
from tailorbird_cli.views.diff import marked
from tailorbird_cli.views.edits import show_edits
from tailorbird_cli.views.json_lines import enum_word
from tailorbird_cli.views.match import show_verdicts
from tailorbird_cli.views.posting import show_how_to_correct
from tailorbird_cli.views.scores import show_scores
from tailorbird_cli.views.screen import counted, heading, local_time, say, say_item
from tailorbird_common.resume.edits import apply_edits
from tailorbird_common.resume.walk import EXPERIENCE, all_entries, all_lines, entry_label

REPLY_WORDS = {
    edit_pb2.REPLY_YES: "yes",
    edit_pb2.REPLY_NO: "no",
    edit_pb2.REPLY_NOT_SURE: "not sure",
}

_QUESTIONS_SHOWN = _ADVICE_SHOWN = _NEEDS_SHOWN = 5


def show_headline(run: Run) -> None:
    created = local_time(run.create_time)
    scores = f"{run.score_before:.0f} → {run.score_after:.0f}  " * run.HasField("score_before")
    job = " at ".join(filter(None, (run.job_title, run.company))) or run.job.name
    what = f"{run.candidate or run.resume.name}: {job}"
    say((run.id, "cyan"), (f"  {created}  ", "dim"), f"{enum_word(run, 'state'):9}  {scores}{what}")


def show_result(run: Run) -> None:
    result = run.result
    show_scores({"Before": result.before, "After": result.after})
    if result.gap_analysis.poor_fit:
        # It is about the original, whose gaps the edits may have closed.
        when = "Before these edits: " * (result.after.score != result.before.score)
        say(when + result.gap_analysis.verdict, style="yellow")
    _show_plan(result.advice.plan)
    show_edits(run)
    _show_line_advice(run)
    show_verdicts(result.job, result.after, result.gap_analysis, run.id)
    show_how_to_correct(run)
    if result.advice.outcomes:
        heading("Your answers")
    for outcome in result.advice.outcomes:
        show_outcome(outcome)
    if questions := result.advice.questions[:_QUESTIONS_SHOWN]:
        heading("Only you can answer these")
        for question in questions:
            say(question.text, (f"  {question.id}", "dim"), indent=2)
        say(f"To answer, and to decide on each edit: tailorbird runs review {run.id}", style="dim")
    if (used := result.usage).calls:
        tokens = f"{used.input_tokens:,} tokens sent and {used.output_tokens:,} received"
        say(f"The model: {counted(used.calls, 'call')}, {tokens}.", style="dim")


def line_advice(result: RunResult) -> list[Suggestion]:
    """What the user could mend by retyping a line. A missing figure is asked for instead."""
    return [
        one
        for one in result.advice.suggestions
        if one.line_id and not one.supported and one.rule != "number"
    ]


def outcome_of(result: RunResult, question: Question) -> AnswerOutcome:
    outcomes = (one for one in result.advice.outcomes if one.answer.question.id == question.id)
    unused = "The answer is stored, and changes nothing in this resume."
    return next(outcomes, AnswerOutcome(answer=Answer(question=question), message=unused))


def show_outcome(outcome: AnswerOutcome) -> None:
    question, words = outcome.answer.question, outcome.answer.text
    said = (REPLY_WORDS.get(outcome.reply), outcome.answer.choice, words and f"“{words}”")
    taken_as = ", ".join(filter(None, said))
    asked = f"{question.topic}:" if question.topic else question.text
    say(f"{asked} ", (taken_as, "bold"), (f"  {question.id}", "dim"), indent=2)
    say(outcome.message, indent=4)


def show_advice(result: RunResult, advice: Suggestion) -> None:
    text = line_text(result, advice.line_id)
    say(marked(text, [advice.span]), (f"  ({advice.line_id})", "dim"), indent=4)
    say(f"{advice.why} {advice.how}", indent=6, style="dim")


def line_text(result: RunResult, line_id: str) -> str:
    """As it now reads, but for added items, which stay decisions of their own."""
    edits = [edit for edit in result.edits if edit.kind != edit_pb2.EDIT_KIND_ADD_ITEM]
    lines = all_lines(apply_edits(result.resume, edits))
    return next((line.text for line in lines if line.id == line_id), "")


def experience_entries(result: RunResult) -> dict[str, str]:
    entries = all_entries(result.resume)
    return {e.id: entry_label(section, e) for section, e in entries if section.kind in EXPERIENCE}


def _show_plan(plan: Plan) -> None:
    if plan.pitch or plan.needs:
        heading("The model's plan")
    if plan.pitch:
        say(plan.pitch, indent=2)
    for need in plan.needs[:_NEEDS_SHOWN]:
        say_item("  • ", need)


def _show_line_advice(run: Run) -> None:
    if advice := line_advice(run.result):
        heading("Lines that you could improve")
        for one in advice[:_ADVICE_SHOWN]:
            show_advice(run.result, one)
        if more := advice[_ADVICE_SHOWN:]:
            say(f"The review has {len(more)} more.", indent=4, style="dim")
        say(f"To retype one: tailorbird runs decide {run.id} --retype ID=TEXT", style="dim")
