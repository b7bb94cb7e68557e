"""The report on an interview that has ended."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from tailorbird.v1.interview_pb2 import (
    Habits,
    InterviewReport,
    Mark,
    Recollection,
    TopicChange,
    Turn,
    TurnKind,
)
from tailorbird.v1.interviewer_pb2 import WriteReportRequest, WriteReportResponse
from tailorbird.v1.progress_pb2 import Maker
from tailorbird_interviewer.dialogue.phrases import Phrasebook, capitalised, excerpt, mid_sentence
from tailorbird_interviewer.dialogue.turns import (
    is_in_doubt,
    is_proven,
    is_scored,
    is_speed_unchecked,
)
from tailorbird_interviewer.grading.grades import is_provisional
from tailorbird_interviewer.grading.marks import CONTRADICTED, MADE, outcome_of
from tailorbird_interviewer.grading.unchecked import quote_unchecked
from tailorbird_interviewer.memory import MASTERED_FROM, WEAK_BELOW, remember
from tailorbird_interviewer.questions.fingerprints import source_fingerprint
from tailorbird_interviewer.questions.similar_topics import SAME_TOPIC, likeness
from tailorbird_interviewer.questions.trade import title_of
from tailorbird_interviewer.reports.coaching import write_feedback_prompt
from tailorbird_interviewer.speech.delivery import describe_delivery

_MOST_STRENGTHS = 2
_STRONG_FROM = 70
_MOST_TO_REVISE = 3
_FEWEST_WORDS, _MOST_WORDS = 35, 350
_LEAST_EXAMPLE_SHARE = 0.25


def write_report(request: WriteReportRequest) -> WriteReportResponse:
    phrases, turns = Phrasebook(request.briefing.language), request.interview.turns
    answered = sorted(filter(is_scored, turns), key=lambda turn: -turn.grade.score)
    scored = [turn for turn in answered if not turn.grade.telling_only]
    score = _mean(scored)
    is_partial = 2 * len(answered) <= request.interview.question_count
    title = source_fingerprint("title", title_of(request.briefing).casefold())
    earlier = [
        each for each in request.memory if each.HasField("score") and each.title_mark == title
    ]
    is_comparable = earlier and not is_partial and not earlier[-1].partial
    if recollection := remember(turns, score):
        recollection.partial, recollection.title_mark = is_partial, title
    steps = _next_steps(turns, recollection.habits if recollection else Habits(), phrases)
    checked = [turn for turn in scored if not is_in_doubt(turn)]
    strong = [turn for turn in checked[:_MOST_STRENGTHS] if turn.grade.score >= _STRONG_FROM]
    report = InterviewReport(
        score=score,
        telling_score=_mean([turn for turn in answered if turn.grade.telling_only]),
        strengths=[_strength(turn, phrases) for turn in strong],
        next_steps=[*filter(None, steps)]
        or [phrases.say("step.harder" if answered else "step.begin")],
        previous_score=earlier[-1].score if is_comparable else None,
        feedback_prompt=write_feedback_prompt(request.briefing, turns),
        changes=_changes(scored, request.memory),
    )
    report.summary = phrases.join(
        *_summary(report, turns, phrases), describe_delivery(turns, phrases)
    )
    return WriteReportResponse(report=report, recollection=recollection)


def _mean(turns: Sequence[Turn]) -> int | None:
    return round(fmean(turn.grade.score for turn in turns)) if turns else None


def _errors(turn: Turn) -> list[Mark]:
    return [mark for mark in turn.grade.marks if outcome_of(mark) == CONTRADICTED]


def _summary(report: InterviewReport, turns: Sequence[Turn], phrases: Phrasebook) -> Iterator[str]:
    if not (answered := sum(map(is_scored, turns))):
        yield phrases.say("report.nothing")
        return
    counts = {"answered": answered, "asked": len(turns)}
    if report.HasField("score"):
        counted = sum(is_scored(turn) and not turn.grade.telling_only for turn in turns)
        key = "report.answered" if counted == answered else "report.some_counted"
        yield phrases.say(key, **counts, counted=counted, score=round(report.score))
        yield from _describe_score(report, turns, phrases)
    else:
        yield phrases.say("report.only_stories", **counts)
    if report.HasField("telling_score"):
        yield phrases.say("report.telling")
    if disputed := sum(bool(mark.disputed_as) for turn in turns for mark in turn.grade.marks):
        yield phrases.say("report.disputed", count=disputed)
    if skipped := sum(turn.grade.skipped for turn in turns):
        yield phrases.say("report.skipped", count=skipped)
    if hints := sum(turn.grade.hints for turn in turns):
        yield phrases.say("report.hints", count=hints)


def _describe_score(
    report: InterviewReport, turns: Sequence[Turn], phrases: Phrasebook
) -> Iterator[str]:
    score = round(report.score)
    if report.HasField("previous_score"):
        gain = score - round(report.previous_score)
        way = "up" if gain > 0 else "down" if gain else "level"
        yield phrases.say(f"report.{way}", points=abs(gain))
    # A few good answers among skips, unjudged stories and disputes say little of a real interview.
    proven = sum(is_scored(turn) and is_proven(turn) and not is_in_doubt(turn) for turn in turns)
    is_disputed = any(turn.grade.HasField("undisputed_score") for turn in turns)
    is_high = score >= MASTERED_FROM and proven > len(turns) / 2 and not is_disputed
    if errors := sum(len(_errors(turn)) for turn in turns):
        yield phrases.say("report.errors", count=errors)
    if earlier_errors := sum(len(turn.grade.earlier_errors) for turn in turns):
        yield phrases.say("report.earlier_errors", count=earlier_errors)
    scored = [turn for turn in turns if is_scored(turn) and not turn.grade.telling_only]
    by_code = [turn for turn in scored if turn.grade.maker != Maker.MAKER_MODEL]
    # Code is judged by running it, whoever reads the other answers.
    if by_code == scored or any(turn.kind != TurnKind.TURN_KIND_CODE for turn in by_code):
        yield from _counts(scored, phrases)
    elif not (errors or earlier_errors):
        level = "high" if is_high else "middle" if score >= WEAK_BELOW else "low"
        yield phrases.say(f"report.{level}")


def _counts(scored: Sequence[Turn], phrases: Phrasebook) -> Iterator[str]:
    """In place of praise, which only a grader that sees every false claim could give."""
    worded = [turn for turn in scored if turn.kind != TurnKind.TURN_KIND_CODE]
    points = (mark for turn in worded for mark in turn.grade.marks if not mark.is_correction)
    if marks := list(map(outcome_of, points)):
        yield phrases.say("report.found", made=marks.count(MADE), count=len(marks))
    if low := sum(turn.grade.score < WEAK_BELOW for turn in scored):
        yield phrases.say("report.weak", count=low, score=WEAK_BELOW)
    if unchecked := sum(bool(turn.grade.unchecked) for turn in scored):
        yield phrases.say("report.unchecked", count=unchecked)
    yield phrases.say("report.unseen")


def _strength(turn: Turn, phrases: Phrasebook) -> str:
    """With no capable model, only a key point is praised, and never the candidate's own words."""
    grade, topic = turn.grade, capitalised(turn.topic.name)
    if turn.kind == TurnKind.TURN_KIND_CODE or not grade.points_hit:
        return phrases.say("strength.plain", topic=topic, score=round(grade.score))
    if grade.maker == Maker.MAKER_MODEL:
        values = {"topic": topic, "score": round(grade.score), "quote": excerpt(grade.quote)}
        return phrases.say("strength.topic", **values) or phrases.say("strength.plain", **values)
    return phrases.say("strength.point", topic=topic, point=mid_sentence(grade.points_hit[0]))


def _next_steps(turns: Sequence[Turn], habits: Habits, phrases: Phrasebook) -> Iterator[str]:
    wrong = sorted(filter(_errors, turns), key=lambda turn: turn.grade.score)
    for turn in wrong:
        for error in _errors(turn):
            values = {"topic": turn.topic.name, "point": mid_sentence(error.point)}
            quote = excerpt(error.quote) if error.is_correction else ""
            yield phrases.say("step.claim", **values, quote=quote) or phrases.say(
                "step.correct", **values
            )
    yield from _warnings(turns, phrases)
    lacking = [turn for turn in turns if turn.grade.points_missed and not _errors(turn)]
    lacking.sort(key=lambda turn: turn.grade.score)
    for turn in lacking[: max(0, _MOST_TO_REVISE - len(wrong))]:
        topic, missed = turn.topic.name, turn.grade.points_missed
        if turn.kind == TurnKind.TURN_KIND_CODE:
            yield phrases.say("step.recode", topic=topic)
        elif turn.rubric.traits and set(missed).isdisjoint(turn.rubric.key_points):
            yield phrases.say("step.retell", topic=topic, lack=phrases.series(missed))
        else:
            point = next((each for each in missed if each in turn.rubric.key_points), missed[0])
            point = (
                next((each.unsaid for each in turn.grade.marks if each.point == point), "") or point
            )
            yield phrases.say("step.revise", topic=topic, point=mid_sentence(point))
    skipped = list(dict.fromkeys(turn.topic.name for turn in turns if turn.grade.skipped))
    key = "step.many_skipped" if len(skipped) > _MOST_TO_REVISE else "step.skipped"
    yield phrases.say(key, count=len(skipped), topics=phrases.series(skipped[:_MOST_TO_REVISE]))
    if words := round(habits.words_per_answer):
        if not _FEWEST_WORDS <= words <= _MOST_WORDS:
            yield phrases.say("step.short" if words < _FEWEST_WORDS else "step.long", words=words)
        if habits.example_share < _LEAST_EXAMPLE_SHARE:
            yield phrases.say("step.examples")
    offered = [turn for turn in turns if turn.grade.HasField("offer")]
    topics = dict.fromkeys(turn.grade.offer.question.topic or turn.topic.name for turn in offered)
    yield phrases.say("step.evidence", topics=phrases.series(topics))


def _warnings(turns: Sequence[Turn], phrases: Phrasebook) -> Iterator[str]:
    """Steps for what cost no marks, and so might be taken as approved."""
    for turn in turns:
        for words in turn.grade.earlier_errors:
            yield phrases.fill("step.earlier_errors", topic=turn.topic.name, quote=excerpt(words))
        if is_speed_unchecked(turn, turn.grade):
            yield phrases.fill("step.speed", topic=turn.topic.name)
        if is_provisional(turn.grade):
            step = phrases.fill("step.provisional", topic=turn.topic.name)
            yield phrases.join(step, quote_unchecked(turn.grade, phrases))
    told = (turn for turn in turns if turn.grade.telling_only and turn.grade.points_hit)
    topics = dict.fromkeys(phrases.fill("grammar.quote", words=turn.topic.name) for turn in told)
    yield phrases.say("step.unjudged", topics=phrases.series(topics))


def _changes(scored: Sequence[Turn], memory: Sequence[Recollection]) -> Iterator[TopicChange]:
    results = [each for past in reversed(memory) for each in past.topics if each.HasField("score")]
    results = [each for each in results if not each.unproven]
    alike = likeness([turn.topic.name for turn in scored], [result.topic for result in results])
    for turn, is_same in zip(scored, alike >= SAME_TOPIC, strict=True):
        if is_same.any():
            before = results[is_same.argmax()].score
            yield TopicChange(topic=turn.topic.name, before=before, after=turn.grade.score)
