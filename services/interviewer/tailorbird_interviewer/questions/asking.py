"""The second step of a question: writing it, with the rubric that it will be graded by."""

from tailorbird.v1.interview_pb2 import Remark, RemarkKind, Rubric, TopicOrigin, Turn, TurnKind
from tailorbird.v1.interviewer_pb2 import AskQuestionRequest
from tailorbird.v1.progress_pb2 import Maker
from tailorbird_common.model import ModelClient
from tailorbird_common.rpc.progress import Reporter
from tailorbird_interviewer.dialogue.phrases import Phrasebook, excerpt, fill
from tailorbird_interviewer.grading import Trait
from tailorbird_interviewer.memory import recall
from tailorbird_interviewer.model_calls import ModelCaller
from tailorbird_interviewer.questions.by_model import choose_with_model, write_with_model
from tailorbird_interviewer.questions.choosing import Choice, shortlist
from tailorbird_interviewer.questions.claims import as_quoted, locate
from tailorbird_interviewer.questions.trade import title_of


async def ask_question(request: AskQuestionRequest, model: ModelClient, report: Reporter) -> Turn:
    caller = ModelCaller(model, request.briefing, report)
    choices = shortlist(request, caller.is_available)
    choice, reason = await choose_with_model(caller, request, choices) or (choices[0], "")
    turn = write_turn(request, choice)
    turn.reason = reason or turn.reason
    # A code question goes with its hidden cases, so it is asked as it stands.
    if turn.kind != TurnKind.TURN_KIND_CODE:
        turn = await write_with_model(caller, request, turn) or turn
    if turn.number == 1:
        turn.remarks.insert(0, Remark(kind=RemarkKind.REMARK_KIND_GREETING, text=_greet(request)))
    return turn


def write_turn(request: AskQuestionRequest, choice: Choice) -> Turn:
    topic, stock = choice.topic, choice.stock
    number = len(request.interview.turns) + 1
    phrases = Phrasebook(request.briefing.language, number)
    wording = stock.wording[phrases.language]
    text, context = wording.text, ""
    if topic.line_id:
        entry, line = locate(request.briefing.resume, topic.line_id)
        earlier = sum(bool(turn.topic.line_id) for turn in request.interview.turns)
        opening = Phrasebook(phrases.language, earlier).say(
            "ask.line", line=as_quoted(line), place=entry.organization
        )
        text, context = phrases.join(opening, text), line.text
    elif stock.is_template:
        text, context = fill(text, topic=topic.name), topic.name
    elif stock.starter_code:
        text = phrases.join(phrases.say("ask.code"), text)
    is_story = Trait.OWN_PART in stock.traits
    origin = TopicOrigin.Name(topic.origin).removeprefix("TOPIC_ORIGIN_").lower()
    return Turn(
        number=number,
        topic=topic,
        kind=stock.kind,
        difficulty=stock.level,
        reason=phrases.say(f"reason.{origin}"),
        remarks=[Remark(kind=RemarkKind.REMARK_KIND_QUESTION, text=text)],
        rubric=Rubric(
            key_points=wording.key_points,
            source_id=stock.id,
            source_mark=choice.fingerprint,
            hint=wording.hint or phrases.say("hint.story" if is_story else "hint.reasoned"),
            follow_ups=wording.follow_ups,
            traits=stock.traits,
            context=context,
        ),
        maker=Maker.MAKER_CODE,
        starter_code=stock.starter_code,
    )


def _greet(request: AskQuestionRequest) -> str:
    phrases, count = Phrasebook(request.briefing.language), request.interview.question_count
    title = excerpt(title_of(request.briefing), 60)
    origins = {topic.origin for topic in request.interview.topics}
    was_weak = any(history.is_weak for history in recall(request.memory))
    has_weak_spots = was_weak and TopicOrigin.TOPIC_ORIGIN_WEAK_SPOT in origins
    return phrases.join(
        phrases.say("greeting.titled", title=title) or phrases.say("greeting.untitled"),
        phrases.say("greeting.many", count=count) if count > 1 else phrases.say("greeting.one"),
        phrases.say("greeting.again") if has_weak_spots else "",
        phrases.say("greeting.rules"),
    )
