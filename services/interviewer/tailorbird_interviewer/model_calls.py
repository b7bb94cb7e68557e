"""A model's roles while an interview lasts: choosing, asking, clarifying, following up and grading.

Each gives None where there is no model or its reply cannot be used, and the caller then keeps what
code made.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field

from tailorbird.errors import TailorbirdError
from tailorbird.v1.interview_pb2 import Briefing, Turn
from tailorbird.v1.interviewer_pb2 import AskQuestionRequest
from tailorbird.v1.progress_pb2 import Maker
from tailorbird_common.language.encoder import load_encoder
from tailorbird_common.language.words import detect_language, has_chinese, split_sentences
from tailorbird_common.model import ModelClient, ModelFailure, Prompt, Role
from tailorbird_common.model.prompt import Reply
from tailorbird_common.resume.walk import all_lines
from tailorbird_common.rpc.progress import Reporter
from tailorbird_interviewer.coding import load_code_questions
from tailorbird_interviewer.data_files import DATA
from tailorbird_interviewer.dialogue.follow_ups import FollowUp, gives_away, is_fair_follow_up
from tailorbird_interviewer.dialogue.phrases import Phrasebook
from tailorbird_interviewer.dialogue.tone import is_improper, is_professional
from tailorbird_interviewer.dialogue.turns import (
    answer_of,
    dialogue_of,
    is_scored,
    last_exchange,
    question_of,
)
from tailorbird_interviewer.grading import Assessment, Flaw, PointResult, Trait
from tailorbird_interviewer.grading.assessment import MOST_WITH_AN_ERROR, NO_CREDIT
from tailorbird_interviewer.grading.flaws import penalise
from tailorbird_interviewer.memory import remembered_fingerprints
from tailorbird_interviewer.questions.catalogue import kind_name
from tailorbird_interviewer.questions.choosing import Choice
from tailorbird_interviewer.questions.fingerprints import is_worded_alike, wording_fingerprint
from tailorbird_interviewer.questions.trade import title_of

_SAME_MEANING = 0.9
_MOST_WITHOUT_A_HIT = 34
_MOST_TOKENS = 1500
_LONGEST_DOCUMENT = 8000
_ROLES = {
    "choose": (Role.READER, "A topic was chosen"),
    "ask": (Role.ASKER, "A question was written"),
    "follow_up": (Role.PROBER, "A follow-up was written"),
    "clarify": (Role.READER, "Your question was answered"),
    "grade": (Role.READER, "An answer was graded"),
    "improve": (Role.ASKER, "An answer was left as it was said"),
}


class Chosen(BaseModel):
    option: int
    reason: str = Field(min_length=1)


class Written(BaseModel):
    question: str = Field(min_length=1)
    key_points: list[str] = Field(min_length=3, max_length=5)
    hint: str = Field(min_length=1)


class WrittenFollowUp(BaseModel):
    question: str = Field(min_length=1)


class Hit(BaseModel):
    point: int
    words: str


class Error(BaseModel):
    words: str
    correction: str = Field(min_length=1)


class Graded(BaseModel):
    answers_question: bool
    hits: list[Hit]
    contradictions: list[Hit]
    cleared: list[int]
    errors: list[Error]
    score: int = Field(ge=0, le=100)
    comment: str


class Clarification(BaseModel):
    reply: str = Field(min_length=1)


@dataclass
class ModelCaller:
    """Asks the model during one request. After a failure, that request does not ask it again."""

    model: ModelClient
    briefing: Briefing
    report: Reporter
    # At the end, even a refused key must not keep back the report.
    must_finish: bool = False
    failure: Exception | None = None

    @property
    def is_available(self) -> bool:
        return self.model.available(Role.READER)

    async def ask(
        self, name: str, data: dict[str, Any], reply: type[Reply], check: Callable[[Reply], None]
    ) -> Reply | None:
        role, work = _ROLES[name]
        data = {"language": self.briefing.language, "role": title_of(self.briefing), **data}
        prompt = Prompt(f"interview_{name}", role, read_prompt(name), data, reply, _MOST_TOKENS)
        person = self.briefing.resume.person
        if not self.failure:
            try:
                return await self.model.ask(prompt, person=person, report=self.report, check=check)
            except ModelFailure as failure:
                self.failure = failure
            except TailorbirdError as error:
                if not self.must_finish:
                    raise
                self.failure = error
        self.report.fell_back(f"{work} without the model", self.failure)
        return None

    def check_speech(self, *texts: str) -> None:
        """The first text is what the candidate hears."""
        is_fit = all(map(is_professional, texts)) and not is_improper(texts[0])
        _require(is_fit, "it is personal or discourteous")
        is_chinese = self.briefing.language == "zh"
        is_right = has_chinese(texts[0]) if is_chinese else detect_language(texts[0]) == "en"
        _require(is_right, "it is in the wrong language")


def read_prompt(name: str) -> str:
    return (DATA / "prompts" / f"{name}.md").read_text(encoding="utf-8")


def documents_of(briefing: Briefing) -> dict[str, str]:
    """The posting, and the resume without its header. They are masked when they are sent."""
    lines = (line for line in all_lines(briefing.resume) if line not in briefing.resume.header)
    resume = "\n".join(line.text for line in lines)
    return {"posting": briefing.job.text[:_LONGEST_DOCUMENT], "resume": resume[:_LONGEST_DOCUMENT]}


async def choose_with_model(
    caller: ModelCaller, request: AskQuestionRequest, choices: Sequence[Choice]
) -> tuple[Choice, str] | None:
    """One of the choices that the rules allow, and the reason for it."""
    if not caller.is_available or len(choices) == 1:
        return None

    def check(chosen: Chosen) -> None:
        _require(1 <= chosen.option <= len(choices), f"the option must be 1 to {len(choices)}")
        caller.check_speech(chosen.reason)

    options = {
        str(number): [
            each.topic.area,
            each.topic.name,
            kind_name(each.stock.kind),
            each.stock.level,
        ]
        for number, each in enumerate(choices, 1)
    }
    data = {"summary": _summary(request.interview.turns), "options": options}
    chosen = await caller.ask("choose", data, Chosen, check)
    return (choices[chosen.option - 1], chosen.reason) if chosen else None


async def write_with_model(
    caller: ModelCaller, request: AskQuestionRequest, draft: Turn
) -> Turn | None:
    if not caller.is_available:
        return None
    turns = request.interview.turns

    def check(written: Written) -> None:
        caller.check_speech(written.question, written.hint, *written.key_points)
        _require(not _is_repeat(written.question, request), "that question has been asked before")
        is_telling = gives_away(written.hint, written.key_points, written.question) or any(
            point.rstrip(".。") in written.question for point in written.key_points
        )
        _require(not is_telling, "the question or the hint states a key point")

    data = {
        **documents_of(caller.briefing),
        "topic": draft.topic.name,
        "kind": kind_name(draft.kind),
        "difficulty": draft.difficulty,
        "draft": question_of(draft),
        "resume_line": draft.rubric.context if draft.topic.line_id else "",
        "summary": _summary(turns),
        "last_exchange": last_exchange(turns[-1]) if turns else {},
    }
    if not (written := await caller.ask("ask", data, Written, check)):
        return None
    turn = Turn()
    turn.CopyFrom(draft)
    turn.maker, turn.remarks[-1].text = Maker.MAKER_MODEL, written.question
    turn.rubric.hint = written.hint
    del turn.rubric.follow_ups[:]
    turn.rubric.key_points[:] = written.key_points
    # An account of the candidate's own work is also marked for how it is told.
    if Trait.OWN_PART not in turn.rubric.traits:
        del turn.rubric.traits[:]
    return turn


async def clarify_with_model(caller: ModelCaller, turn: Turn) -> str | None:
    if not caller.is_available:
        return None
    points, dialogue = list(turn.rubric.key_points), dialogue_of(turn)

    def check(clarification: Clarification) -> None:
        caller.check_speech(clarification.reply)
        known = "\n".join(text for _, text in dialogue)
        _require(not gives_away(clarification.reply, points, known), "it states a key point")

    solutions = {question.id: question.solution for question in load_code_questions()}
    data = {
        **documents_of(caller.briefing),
        "key_points": points,
        "solution": solutions.get(turn.rubric.source_id, ""),
        "dialogue": dialogue,
    }
    clarification = await caller.ask("clarify", data, Clarification, check)
    return clarification.reply if clarification else None


async def follow_up_with_model(
    caller: ModelCaller, turn: Turn, assessment: Assessment, follow_up: FollowUp
) -> str | None:
    if not caller.is_available or not follow_up.lacking:
        return None

    def check(written: WrittenFollowUp) -> None:
        caller.check_speech(written.question)
        is_fair = is_fair_follow_up(written.question, turn, assessment)
        _require(is_fair, "it gives the answer away, or has been asked already")

    data = {
        **documents_of(caller.briefing),
        "dialogue": dialogue_of(turn),
        "wrong_words": follow_up.wrong_words,
        "lacking": follow_up.lacking,
        "not_yet_said": [point.point for point in assessment.missed],
    }
    written = await caller.ask("follow_up", data, WrittenFollowUp, check)
    return written.question if written else None


async def grade_with_model(
    caller: ModelCaller, turn: Turn, by_code: Assessment
) -> Assessment | None:
    """Credit needs the answer's own words. Gibberish, an echo or a plea never reaches the model."""
    if not caller.is_available or by_code.flaws & NO_CREDIT:
        return None
    answer, traits = answer_of(turn), [Trait(trait) for trait in turn.rubric.traits]
    phrases = Phrasebook(caller.briefing.language)
    # A stock story's key points only restate its traits.
    points = list(turn.rubric.key_points) if turn.maker == Maker.MAKER_MODEL or not traits else []
    numbered = dict(enumerate([*points, *(phrases.say(f"trait.{trait}") for trait in traits)], 1))
    local = enumerate(by_code.points[: len(points)], 1)
    suspected = {number: point.quote for number, point in local if point.contradicted}

    def check(graded: Graded) -> None:
        marked = [*graded.hits, *graded.contradictions]
        _require(all(hit.point in numbered for hit in marked), "there is no such point")
        is_of_a_point = all(hit.point <= len(points) for hit in graded.contradictions)
        _require(is_of_a_point, "how a story is told cannot be contradicted; use errors")
        require_quotes([hit.words for hit in marked] + [e.words for e in graded.errors], answer)
        _require(len(split_sentences(graded.comment)) == 1, "the comment must be one sentence")
        caller.check_speech(graded.comment, *(error.correction for error in graded.errors))

    data = {
        **documents_of(caller.briefing),
        "key_points": numbered,
        "dialogue": dialogue_of(turn),
        "answer": answer,
        "suspected": suspected,
    }
    if not (graded := await caller.ask("grade", data, Graded, check)):
        return None
    # The small model is often wrong, but a missed error costs most: each stands unless cleared.
    uncleared = {
        number: words for number, words in suspected.items() if number not in graded.cleared
    }
    return _read_grade(graded, points, traits, uncleared)


def _read_grade(
    graded: Graded, points: Sequence[str], traits: Sequence[Trait], uncleared: dict[int, str]
) -> Assessment:
    """The marks set limits to the score, whatever the model gave."""
    made = {hit.point: hit.words for hit in graded.hits if graded.answers_question}
    denied = {hit.point: hit.words for hit in graded.contradictions}
    comment = graded.comment if uncleared.keys() <= denied.keys() else ""
    denied = uncleared | denied
    results = [
        PointResult(point, False, denied[number], contradicted=True)
        if number in denied
        else PointResult(point, number in made, made.get(number, ""))
        for number, point in enumerate(points, 1)
    ]
    results += [
        PointResult(error.correction, False, error.words, contradicted=True, is_correction=True)
        for error in graded.errors
    ]
    flaws = set() if graded.answers_question else {Flaw.OFF_TOPIC}
    score = graded.score if made else min(graded.score, _MOST_WITHOUT_A_HIT)
    if denied or graded.errors:
        flaws.add(Flaw.CONTRADICTION)
        score = min(score, MOST_WITH_AN_ERROR)
    shown = {trait: made[n] for n, trait in enumerate(traits, len(points) + 1) if n in made}
    quote = max(made.values(), key=len, default="")
    return Assessment(
        penalise(score, flaws),
        tuple(results),
        shown,
        frozenset(flaws),
        quote,
        lacks=tuple(trait for trait in traits if trait not in shown),
        maker=Maker.MAKER_MODEL,
        comment=comment,
    )


def require_quotes(quotes: Sequence[str], answer: str) -> None:
    _require(all(words.strip() and words in answer for words in quotes), "quote the answer exactly")


def _summary(turns: Sequence[Turn]) -> list[list[object]]:
    """The topic, kind and score of each question so far."""
    return [
        [turn.topic.name, kind_name(turn.kind), turn.grade.score if is_scored(turn) else None]
        for turn in turns
    ]


def _is_repeat(question: str, request: AskQuestionRequest) -> bool:
    asked = [question_of(turn) for turn in request.interview.turns]
    known = [*map(wording_fingerprint, asked), *remembered_fingerprints(request.memory)]
    fingerprint = wording_fingerprint(question)
    new, *old = load_encoder().encode([question, *asked])
    is_reworded = any(new @ vector >= _SAME_MEANING for vector in old)
    return is_reworded or any(is_worded_alike(fingerprint, other) for other in known)


def _require(holds: bool, fault: str) -> None:
    """The client sends the fault back to the model, and asks again."""
    if not holds:
        raise ValueError(fault)
