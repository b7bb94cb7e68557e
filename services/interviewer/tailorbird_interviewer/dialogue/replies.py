"""What the interviewer does with a reply: repeat, hint, clarify, follow up or close."""

from functools import partial

from tailorbird.v1.interview_pb2 import Grade, Intent, Remark, RemarkKind, Turn, TurnKind
from tailorbird.v1.interviewer_pb2 import JudgeReplyRequest, Reaction
from tailorbird_common.model import ModelClient
from tailorbird_common.rpc.computing import compute
from tailorbird_common.rpc.progress import Reporter
from tailorbird_interviewer.coding.review import review_code
from tailorbird_interviewer.dialogue.by_model import clarify_with_model, follow_up_with_model
from tailorbird_interviewer.dialogue.evidence_offers import find_offer
from tailorbird_interviewer.dialogue.follow_ups import find_follow_up
from tailorbird_interviewer.dialogue.intents import guess_request, read_intent
from tailorbird_interviewer.dialogue.phrases import Phrasebook
from tailorbird_interviewer.dialogue.turns import (
    last_asked,
    question_of,
    remarks_of,
    replies_of,
    wants_yes_or_no,
)
from tailorbird_interviewer.grading.assessing import assess
from tailorbird_interviewer.grading.by_model import grade_with_model
from tailorbird_interviewer.grading.grades import MOST_HINTS, make_grade, open_grade
from tailorbird_interviewer.model_calls import ModelCaller

_CLOSING = (Intent.INTENT_ANSWER, Intent.INTENT_SKIP, Intent.INTENT_END)
_ASKING = (Intent.INTENT_HINT, Intent.INTENT_CLARIFY)


async def judge_reply(request: JudgeReplyRequest, model: ModelClient, report: Reporter) -> Reaction:
    turn = request.turn
    turn.remarks[-1].intent = intent = await compute(_find_intent, turn)
    phrases = Phrasebook(request.briefing.language, turn.number)
    is_ending = request.cut_short or intent == Intent.INTENT_END
    caller = ModelCaller(model, request.briefing, report, must_finish=is_ending or request.is_last)
    if request.cut_short or intent in _CLOSING:
        return await _review(turn, caller, phrases, is_ending)
    if intent == Intent.INTENT_CLARIFY:
        stock = "hint.clarify_code" if turn.kind == TurnKind.TURN_KIND_CODE else "hint.clarify"
        text = await clarify_with_model(caller, turn) or phrases.say(stock)
        reply = Remark(kind=RemarkKind.REMARK_KIND_CLARIFICATION, text=text)
        return Reaction(intent=intent, remarks=[reply])
    if intent == Intent.INTENT_REPEAT:
        asked = last_asked(turn)
        again = Remark(kind=asked.kind, text=_without_lead(asked.text, phrases))
        return Reaction(intent=intent, remarks=[again])
    if intent == Intent.INTENT_UNSPECIFIED:
        check = Remark(kind=RemarkKind.REMARK_KIND_FOLLOW_UP, text=phrases.say("follow_up.unclear"))
        return Reaction(intent=Intent.INTENT_REPEAT, remarks=[check])
    hint = Remark(kind=RemarkKind.REMARK_KIND_HINT, text=_next_hint(turn, phrases))
    return Reaction(intent=intent, remarks=[hint])


async def _review(
    turn: Turn, caller: ModelCaller, phrases: Phrasebook, is_ending: bool
) -> Reaction:
    intent = turn.remarks[-1].intent
    if not replies_of(turn):
        return _leave_unanswered(turn, intent, phrases)
    # To skip or end during a follow-up keeps the credit for what was said before.
    may_follow_up = intent == Intent.INTENT_ANSWER and not is_ending
    if turn.kind == TurnKind.TURN_KIND_CODE:
        remark, grade = await review_code(turn, phrases, may_follow_up)
    else:
        remark, grade = await _review_words(turn, caller, phrases, may_follow_up)
    return Reaction(intent=intent, remarks=[remark], grade=grade)


async def _review_words(
    turn: Turn, caller: ModelCaller, phrases: Phrasebook, may_follow_up: bool
) -> tuple[Remark, Grade | None]:
    by_code = await compute(assess, turn)
    assessment = await grade_with_model(caller, turn, by_code) or by_code
    credit = by_code.score
    finding = partial(find_follow_up, turn, assessment, credit, phrases.language)
    if may_follow_up and (follow_up := await compute(finding)):
        text = await follow_up_with_model(caller, turn, assessment, follow_up) or follow_up.text
        kind = RemarkKind.REMARK_KIND_FOLLOW_UP
        remark = Remark(kind=kind, text=text, aim=follow_up.aim, credit=credit)
        # The small model's contradictions are too often misreadings to be held against anyone.
        if assessment is not by_code:
            remark.wrong_words.extend(assessment.wrong_words)
        return remark, None
    grade = await compute(make_grade, turn, assessment, phrases)
    if caller.briefing.open_questions and (
        offer := await compute(find_offer, caller.briefing, turn)
    ):
        grade.offer.CopyFrom(offer)
    return Remark(kind=RemarkKind.REMARK_KIND_FEEDBACK, text=grade.comment), grade


def _find_intent(turn: Turn) -> Intent.ValueType:
    """An unclear reply is neither obeyed nor graded. Said a second time, it is an answer."""
    *earlier, reply = turn.remarks
    intent = read_intent(reply)
    is_insistent = any(each.text == reply.text and each.intent not in _ASKING for each in earlier)
    if reply.intent or intent != Intent.INTENT_ANSWER or is_insistent:
        return intent
    if wants_yes_or_no(last_asked(turn)):
        return intent
    return guess_request(reply.text, " ".join([question_of(turn), *turn.rubric.key_points]))


def _without_lead(text: str, phrases: Phrasebook) -> str:
    """A follow-up without the words that led into it, such as "That helps"."""
    for key in ("after_progress", "after_none", "after_error", "after_doubt", "off_topic"):
        for wording in phrases.wordings(f"follow_up.{key}"):
            text = text.removeprefix(wording.removesuffix("{question}")).lstrip()
    return text


def _next_hint(turn: Turn, phrases: Phrasebook) -> str:
    given = len(remarks_of(turn, RemarkKind.REMARK_KIND_HINT))
    if given >= MOST_HINTS:
        return phrases.say("hint.no_more")
    return phrases.say("hint.second") if given else turn.rubric.hint


def _leave_unanswered(turn: Turn, intent: Intent.ValueType, phrases: Phrasebook) -> Reaction:
    grade = open_grade(turn)
    if intent != Intent.INTENT_SKIP:
        return Reaction(intent=intent, grade=grade)
    grade.skipped, grade.comment = True, phrases.say("feedback.skipped")
    remark = Remark(kind=RemarkKind.REMARK_KIND_FEEDBACK, text=grade.comment)
    return Reaction(intent=intent, remarks=[remark], grade=grade)
