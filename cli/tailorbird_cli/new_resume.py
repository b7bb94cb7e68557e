"""The few questions that make a resume from nothing."""

from collections.abc import Callable

import typer

from tailorbird import TailorbirdError
from tailorbird.v1.resume_pb2 import CORRECTION_ACTION_ADD, Correction, Resume
from tailorbird_cli.views.screen import complain
from tailorbird_common.resume.corrections import correct_resume

_CONTACT = {"email": "Email", "phone": "Phone", "location": "Town or city"}
_DATES = {"start": "From (such as 2021-06)", "end": "Until (a date, or present)"}
_JOB = {"role": "Your role", **_DATES}
_SCHOOL = {"degree": "Degree", "major": "Subject", **_DATES}


class Questionnaire:
    """`resume` holds every answer so far."""

    def __init__(self, language: str) -> None:
        self.resume = Resume(language=language)

    def ask_all(self) -> None:
        while not self.resume.person.name:
            self._fill_in("person", {"name": "Your name"})
        self._fill_in("person", _CONTACT)
        self._section("work", lambda id: self._entries(id, "employer", _JOB, has_lines=True))
        self._section("education", lambda id: self._entries(id, "school", _SCHOOL))
        self._section("skills", lambda id: self._line(id, "Your skills, with commas between"))

    def _section(self, kind: str, fill: Callable[[str], object]) -> None:
        self.resume = correct_resume(self.resume, [_addition("section", "", kind=kind)])
        try:
            fill(self.resume.sections[-1].id)
        finally:
            if not self.resume.sections[-1].entries:
                del self.resume.sections[-1]

    def _entries(
        self, section_id: str, noun: str, questions: dict[str, str], *, has_lines: bool = False
    ) -> None:
        question = f"Your latest {noun}"
        while self._ask(question, lambda name: _addition("entry", section_id, organization=name)):
            entry_id, question = self.resume.sections[-1].entries[-1].id, f"The {noun} before that"
            self._fill_in(entry_id, questions)
            while has_lines and self._line(entry_id, "One thing that you did there"):
                pass

    def _line(self, part_id: str, question: str) -> bool:
        return self._ask(question, lambda text: _addition("line", part_id, text))

    def _fill_in(self, target: str, questions: dict[str, str]) -> None:
        for field, question in questions.items():
            self._ask(question, _setting(target, field))

    def _ask(self, question: str, correction_of: Callable[[str], Correction]) -> bool:
        """Asks until the answer is valid or empty. Returns whether there was one."""
        while answer := typer.prompt(question, "", show_default=False, err=True).strip():
            try:
                self.resume = correct_resume(self.resume, [correction_of(answer)])
            except TailorbirdError as error:
                complain(error.message)
            else:
                return True
        return False


def _setting(target: str, field: str) -> Callable[[str], Correction]:
    return lambda value: Correction(target_id=target, field=field, value=value)


def _addition(part: str, at: str, text: str = "", **fields: str) -> Correction:
    action = CORRECTION_ACTION_ADD
    return Correction(action=action, field=part, target_id=at, value=text, fields=fields)
