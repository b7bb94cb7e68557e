"""Reading what the user types: at a terminal, or from standard input a line at a time."""

import re
import sys
from typing import TYPE_CHECKING

import typer

from tailorbird import Client, Reason, TailorbirdError
from tailorbird.v1 import interview_pb2
from tailorbird.v1.edit_pb2 import Question
from tailorbird.v1.interview_pb2 import Interview, Profile
from tailorbird.v1.interviews_pb2 import CheckProfileRequest
from tailorbird.v1.run_pb2 import RunResult
from tailorbird_cli.views.report import experience_entries
from tailorbird_cli.views.screen import complain, say

if TYPE_CHECKING:
    from prompt_toolkit.key_binding import KeyPressEvent

_HOW_TO_SEND = {
    "en": "Question {number} of {count}. To send: Enter {times}. Ctrl-C pauses.",
    "zh": "第 {number} 题，共 {count} 题。连按{times}回车发送，Ctrl-C 暂停。",
}
_TIMES = {"en": {2: "twice", 3: "three times"}, "zh": {2: "两次", 3: "三次"}}


def ask_line(label: str) -> str:
    return str(typer.prompt(label, default="", show_default=False, prompt_suffix=" ")).strip()


def piped_answer() -> str | None:
    """None at the end of the input."""
    try:
        line = sys.stdin.buffer.readline().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise TailorbirdError(Reason.BAD_REQUEST, "Standard input is not UTF-8 text.") from None
    return line.rstrip("\r\n") if line else None


def typed_answer(interview: Interview, draft: str = "") -> str | None:
    """It may span lines, and a pasted blank line does not send it. None after Ctrl-D."""
    from prompt_toolkit import prompt
    from prompt_toolkit.key_binding import KeyBindings

    turn, language, keys = interview.turns[-1], interview.language, KeyBindings()
    # Code has blank lines of its own.
    enters = 3 if turn.kind == interview_pb2.TURN_KIND_CODE else 2

    @keys.add("enter")
    def send_or_break(event: "KeyPressEvent") -> None:
        buffer = event.current_buffer
        if buffer.document.is_cursor_at_the_end and buffer.text.endswith("\n" * (enters - 1)):
            buffer.validate_and_handle()
        elif buffer.text.strip():
            buffer.insert_text("\n")

    @keys.add("tab")
    def indent(event: "KeyPressEvent") -> None:
        event.current_buffer.insert_text("    ")

    how = _HOW_TO_SEND[language].format(
        number=turn.number, count=interview.question_count, times=_TIMES[language][enters]
    )
    try:
        return prompt(
            "> ", multiline=True, key_bindings=keys, bottom_toolbar=how, default=draft
        ).rstrip()
    except EOFError:
        return None


def choose_entry(result: RunResult, question: Question) -> str | None:
    """Asks which job an answer belongs to, so that it goes under no other. None for no job."""
    return choose_among(experience_entries(result), question.entry_id)


def choose_among(entries: dict[str, str], likely_id: str = "") -> str | None:
    choices: dict[str | None, str] = {None: "None of these"}
    choices.update(entries.items())
    ids = list(choices)
    for number in [*range(1, len(ids)), 0]:
        say(f"{number}  {choices[ids[number]]}", indent=2)
    likely = ids.index(likely_id) if likely_id in ids else 0
    while True:
        chosen: int = typer.prompt("Where was that?", default=likely)
        if 0 <= chosen < len(ids):
            return ids[chosen]


def choose_alternative(question: Question) -> str:
    """There is no default, as a guess would go into the resume."""
    for number, name in enumerate(question.alternatives, 1):
        say(f"{number}  {name}", indent=2)
    while True:
        chosen: int = typer.prompt("Which?", type=int)
        if 0 < chosen <= len(question.alternatives):
            return question.alternatives[chosen - 1]


def edited_line(label: str, text: str) -> str:
    """At a terminal the text is there to be changed. Elsewhere a line is read in its place."""
    if sys.stdin.isatty() and sys.stdout.isatty():
        from prompt_toolkit import prompt

        try:
            return prompt(f"{label} ", default=text).strip()
        except EOFError:
            raise typer.Abort from None
    return ask_line(label)


def ask_what_is_missing(client: Client, profile: Profile, language: str) -> Profile:
    """Each thing is asked for once, and all but the role may be left empty."""
    asked: set[str] = set()
    while True:
        request = CheckProfileRequest(profile=profile, language=language)
        review = client.call(client.interview_rpc.CheckProfile, request)
        profile = review.profile
        missing = next((one for one in review.missing if one.field not in asked), None)
        if missing is None:
            return profile
        say(missing.question, style="bold")
        text = ask_line(">")
        if _fill(profile, missing.field, text):
            asked.add(missing.field)


def _fill(profile: Profile, field: str, text: str) -> bool:
    from tailorbird_common.language.lists import split_list

    if field == "role":
        profile.role = text
        return bool(text)
    if text.lower().rstrip(".。") in ("", "n", "no", "nope", "none", "n/a", "无", "否", "没有"):
        return True
    if field != "years":
        getattr(profile, field).extend(item.text for item in split_list(text).items)
    elif number := re.search(r"\d{1,2}(\.\d+)?", text):
        profile.years = float(number[0])
    else:
        complain("Please give a number, such as 3.")
        return False
    return True
