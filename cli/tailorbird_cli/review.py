"""The interactive review. Questions come first, since their answers make further edits."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tailorbird import Reason, RunHandle, TailorbirdError
from tailorbird.v1 import edit_pb2
from tailorbird.v1 import orchestrator_pb2 as api
from tailorbird.v1.edit_pb2 import Edit, Question
from tailorbird.v1.job_pb2 import JobCorrection
from tailorbird.v1.run_pb2 import Run
from tailorbird_cli.user_input import ask_line, choose_alternative, choose_entry, edited_line
from tailorbird_cli.views import edits, report
from tailorbird_cli.views.match import show_perhaps
from tailorbird_cli.views.posting import unknown_headings
from tailorbird_cli.views.screen import complain, heading, say, show_notice
from tailorbird_common.resume.edits import (
    HEADLINE_ID,
    NEEDS_CONFIRMATION,
    SECTIONS_ID,
    final_text,
)

# The keys of the three replies. Any other words are the server's to read.
_REPLIES = {
    **dict.fromkeys(("y", "yes", "是"), edit_pb2.REPLY_YES),
    **dict.fromkeys(("n", "no", "否"), edit_pb2.REPLY_NO),
    **dict.fromkeys(("s", "not sure", "不确定"), edit_pb2.REPLY_NOT_SURE),
}
_USER_MISTAKES = (Reason.BAD_REQUEST, Reason.MODEL_NEEDED, Reason.NOT_FOUND)


def review_run(handle: RunHandle, run: Run) -> Run:
    """Every answer and decision is stored as it is made, so stopping loses none."""
    review = _Review(handle, run)
    if sys.stdin.isatty():
        review.ask_for_headings()
    review.settle_gaps()
    review.ask_questions()
    if review.decide_edits():
        review.go_through_advice()
    return review.run


class _Review:
    def __init__(self, handle: RunHandle, run: Run) -> None:
        self.run = run
        self._handle = handle
        self._client = handle.client

    def ask_for_headings(self) -> None:
        asked: set[str] = set()
        while waiting := [
            f for f in unknown_headings(self.run.result.job).items() if f[0] not in asked
        ]:
            field, words = waiting[0]
            text = ask_line(f"What is the {words}? (Enter skips it):")
            with _reporting_mistakes():
                if text:
                    self._update(self._handle.correct(JobCorrection(**{field: text})))
                asked.add(field)

    def settle_gaps(self) -> None:
        seen: list[str] = []
        if any(gap.perhaps for gap in self.run.result.after.gaps):
            heading("Perhaps met")
        while waiting := [
            gap
            for gap in self.run.result.after.gaps
            if gap.perhaps and not gap.similar_denied and gap.requirement_id not in seen
        ]:
            say()
            show_perhaps(waiting[0])
            keys = "[y]es, [n]o" + ", [u]ndo the last" * bool(seen) + ", [d]one"
            typed = ask_line(f"Does this line show it? {keys} (Enter skips it):").casefold()
            reply, requirement_id = _REPLIES.get(typed), waiting[0].requirement_id
            if typed in ("d", "done"):
                return
            if typed in ("u", "undo") and seen:
                self._update(self._handle.settle(seen.pop(), shown=None))
            elif reply in (edit_pb2.REPLY_YES, edit_pb2.REPLY_NO):
                self._update(self._handle.settle(requirement_id, shown=reply == edit_pb2.REPLY_YES))
                seen.append(requirement_id)
            elif reply or not typed:
                seen.append(requirement_id)

    def ask_questions(self) -> None:
        if self.run.result.advice.questions:
            heading("Questions")
            say('Enter skips one, and "done" skips the rest.', style="dim")
        asked: set[str] = set()
        while open_ones := [q for q in self.run.result.advice.questions if q.id not in asked]:
            question = open_ones[0]
            say()
            say(question.text, style="bold")
            choices = "[y]es, [n]o" if question.topic else "The figure, [n]one"
            text = ask_line(f"{choices}, not [s]ure, or your own words:")
            if text.casefold() == "done":
                return
            with _reporting_mistakes():
                if text:
                    self._answer(question, text)
                asked.add(question.id)

    def decide_edits(self) -> bool:
        """Whether the user went through them all."""
        heading("Edits")
        seen: set[str] = set()
        while waiting := [e for e in edits.edits_to_decide(self.run.result) if e.id not in seen]:
            edit = waiting[0]
            say()
            say(f"{len(waiting)} to go", style="dim")
            edits.show_edit(self.run.result, edit, with_entry=True)
            choices = _choices_for(edit)
            is_out = edit in edits.proposed_edits(self.run.result)
            default = "Enter does not apply it" if is_out else "Enter leaves it"
            choice = ask_line(f"{', '.join(choices.values())}, [d]one ({default}):").casefold()[:1]
            if choice == "d":
                return False
            with _reporting_mistakes():
                if choice in choices:
                    self._act(edit, choice)
                elif choice:
                    continue
                seen.add(edit.id)
                # A typed line comes up again only if the user's own DOCX cannot hold it.
                typed = {e.id for e in self.run.result.edits if e.typed_text}
                seen |= typed - {one.target_id for one in self.run.result.advice.docx_notices}
        return True

    def go_through_advice(self) -> None:
        if report.line_advice(self.run.result):
            heading("Lines that you could improve")
        seen: set[str] = set()
        while waiting := [a for a in report.line_advice(self.run.result) if a.line_id not in seen]:
            line_id = waiting[0].line_id
            say()
            for advice in waiting:
                if advice.line_id == line_id:
                    report.show_advice(self.run.result, advice)
            choice = ask_line("re[t]ype, [d]one (Enter leaves it):").casefold()[:1]
            if choice == "d":
                return
            with _reporting_mistakes():
                if choice == "t":
                    text = report.line_text(self.run.result, line_id)
                    self._retype(api.EditDecision(line_id=line_id), text)
                elif choice:
                    continue
                seen.add(line_id)

    def _answer(self, question: Question, typed: str) -> None:
        reply = _REPLIES.get(typed.casefold(), edit_pb2.REPLY_UNSPECIFIED)
        text = "" if reply else typed
        entry_id: str | None = ""
        choice = ""
        if reply == edit_pb2.REPLY_YES:
            if question.alternatives:
                choice = choose_alternative(question)
            if question.topic:
                entry_id = choose_entry(self.run.result, question)
            text = ask_line("In your own words, if you like:" if question.topic else "The figure:")
        run = self._handle.answer(question.id, reply, text, entry_id=entry_id, choice=choice)
        taken_as = report.outcome_of(run.result, question).reply
        if question.topic and not reply and taken_as == edit_pb2.REPLY_YES:
            # Only now is it known that the words were a yes.
            entry_id = choose_entry(run.result, question)
            if entry_id != question.entry_id:
                run = self._handle.answer(question.id, reply, text, entry_id=entry_id)
        report.show_outcome(report.outcome_of(run.result, question))
        self._update(run)

    def _act(self, edit: Edit, choice: str) -> None:
        match choice:
            case "t":
                self._retype(api.EditDecision(edit_id=edit.id), final_text(edit))
            case "i":
                revision = api.ReviseEntryRequest(
                    run_id=self.run.id, entry_id=edit.entry_id, instruction=ask_line("Instruction:")
                )
                self._update(self._client.call(self._client.rpc.ReviseEntry, revision))
            case _:
                self._update(self._handle.decide(edit.id, accept=choice != "r"))

    def _retype(self, decision: api.EditDecision, text: str) -> None:
        decision.decision = edit_pb2.DECISION_RETYPED
        decision.typed_text = edited_line("Your text:", text)
        request = api.DecideEditsRequest(run_id=self.run.id, decisions=[decision])
        self._update(self._client.call(self._client.rpc.DecideEdits, request))

    def _update(self, run: Run) -> None:
        for notice in run.result.notices:
            if notice not in self.run.result.notices:
                show_notice(notice)
        for edit in run.result.edits[len(self.run.result.edits) :]:
            if edit.verdict not in NEEDS_CONFIRMATION:
                edits.show_findings(edit)
        if run.score_after != self.run.score_after:
            say(f"Score {self.run.score_after:.1f} → {run.score_after:.1f}", style="cyan")
        self.run = run


def _choices_for(edit: Edit) -> dict[str, str]:
    """A held edit has a key of its own, so that accepting one after another confirms none."""
    if edit.verdict == edit_pb2.VERDICT_DOUBTFUL:
        choices = {"c": "[c]onfirm that it is true"}
    elif edit.verdict == edit_pb2.VERDICT_OFFERED:
        choices = {"c": "[c]onfirm this line"}
    elif edit.verdict == edit_pb2.VERDICT_WITHDRAWN:
        choices = {"c": "[c]onfirm it all the same"}
    else:
        choices = {"a": "[a]ccept"}
    is_left_out = edit.kind == edit_pb2.EDIT_KIND_LEAVE_OUT
    choices["r"] = "[r]eject and keep the line" if is_left_out else "[r]eject"
    if edit.kind in (edit_pb2.EDIT_KIND_REPLACE, edit_pb2.EDIT_KIND_INSERT):
        choices["t"] = "re[t]ype"
    if edit.entry_id not in (HEADLINE_ID, SECTIONS_ID):
        choices["i"] = "[i]nstruct the model"
    return choices


@contextmanager
def _reporting_mistakes() -> Iterator[None]:
    """Prints an error that the user can correct, so that the loop asks again."""
    try:
        yield
    except TailorbirdError as error:
        if error.reason not in _USER_MISTAKES:
            raise
        complain(error.message)
