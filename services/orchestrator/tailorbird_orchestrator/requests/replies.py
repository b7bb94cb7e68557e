"""Checking what a candidate gives as an answer."""

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.edit_pb2 import REPLY_NO, REPLY_NOT_SURE, Answer, Question, Reply
from tailorbird_common.language.words import fold
from tailorbird_common.resume.typed_text import one_line


def check_reply(reply: Reply.ValueType, text: str) -> str:
    """An answer's own words, which a reply makes optional."""
    if reply not in Reply.values():
        raise TailorbirdError(Reason.BAD_REQUEST, "A reply is yes, no or not sure.")
    if not (reply or text.strip()):
        message = "An answer needs a yes, a no, a not sure, or words of your own."
        raise TailorbirdError(Reason.BAD_REQUEST, message)
    return one_line(text, "answer") if text.strip() else ""


def fill_in(answer: Answer, reply: Reply.ValueType, text: str, choice: str) -> None:
    """In place of what it said before. A yes that names no alternative keeps its earlier one."""
    answer.reply, answer.text = reply, check_reply(reply, text)
    if answer.question.requirement_keys and answer.text:
        raise TailorbirdError(Reason.BAD_REQUEST, "A perhaps takes a yes or a no, and no words.")
    if reply in (REPLY_NO, REPLY_NOT_SURE):
        answer.choice = ""
    elif choice:
        answer.choice = _alternative(answer.question, choice)


def _alternative(question: Question, choice: str) -> str:
    if not question.alternatives:
        raise TailorbirdError(Reason.BAD_REQUEST, "That question has no alternatives to choose.")
    for name in question.alternatives:
        if fold(name) == fold(choice.strip()):
            return name
    raise TailorbirdError(Reason.BAD_REQUEST, "The choice must be one that the question names.")
