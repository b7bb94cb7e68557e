"""What is remembered of an interview, and what that means for the next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise, takewhile
from statistics import fmean, median

from tailorbird.v1.interview_pb2 import Habits, Recollection, TopicResult, Turn, TurnKind
from tailorbird_common.language.words import split_words
from tailorbird_interviewer.data_files import cue
from tailorbird_interviewer.dialogue.turns import (
    answer_of,
    is_in_doubt,
    is_proven,
    is_scored,
    question_of,
    replies_of,
)
from tailorbird_interviewer.grading import Trait, grade_telling
from tailorbird_interviewer.questions.fingerprints import source_of, wording_fingerprint
from tailorbird_interviewer.questions.similar_topics import SAME_TOPIC, likeness

WEAK_BELOW = 60
MASTERED_FROM = 80

_FIRST_REST = timedelta(days=7)
_MOST_DOUBLINGS = 4
_LEAST_ORDER_WORDS = 2


@dataclass(frozen=True)
class TopicHistory:
    """How a topic has gone: its score in each interview that had it, the latest first."""

    topic: str
    area: str
    time: datetime
    scores: list[float]

    @property
    def is_weak(self) -> bool:
        return self.scores[0] < WEAK_BELOW

    def is_resting(self, now: datetime) -> bool:
        """A mastered topic rests for a week, and twice as long each time it is mastered again."""
        streak = len(list(takewhile(lambda score: score >= MASTERED_FROM, self.scores)))
        rest = _FIRST_REST * (1 << min(streak, _MOST_DOUBLINGS + 1)) / 2
        return streak > 0 and now < self.time + rest


def recall(memory: Sequence[Recollection]) -> list[TopicHistory]:
    """Each remembered topic once, under its latest name. A skipped question counts as 0."""
    results = [
        (recollection.time.ToDatetime(), result)
        for recollection in reversed(memory)
        for result in sorted(recollection.topics, key=lambda result: result.score)
        if result.skipped or result.HasField("score")
    ]
    names = list(dict.fromkeys(result.topic for _, result in results))
    firsts = (likeness(names, names) >= SAME_TOPIC).argmax(axis=1) if names else []
    latest_name = {name: names[first] for name, first in zip(names, firsts, strict=True)}
    histories: dict[str, TopicHistory] = {}
    counted = set()
    for time, result in results:
        name = latest_name[result.topic]
        if (name, time) not in counted:
            counted.add((name, time))
            history = histories.setdefault(name, TopicHistory(name, result.area, time, []))
            most = MASTERED_FROM - 1 if result.unproven or result.unchecked else 100
            history.scores.append(min(result.score, most))
    return list(histories.values())


def remembered_fingerprints(memory: Sequence[Recollection]) -> list[bytes]:
    return [result.question_mark for recollection in memory for result in recollection.topics]


def remembered_sources(memory: Sequence[Recollection]) -> set[bytes]:
    return set(map(source_of, remembered_fingerprints(memory)))


def remember(turns: Sequence[Turn], score: float | None) -> Recollection | None:
    if not any(is_scored(turn) or turn.grade.skipped for turn in turns):
        return None
    results = [
        TopicResult(
            topic=turn.topic.name,
            area=turn.topic.area,
            score=turn.grade.score if is_scored(turn) else None,
            skipped=turn.grade.skipped,
            unproven=not is_proven(turn),
            unchecked=is_in_doubt(turn),
            difficulty=turn.difficulty,
            question_mark=turn.rubric.source_mark + wording_fingerprint(question_of(turn)),
        )
        for turn in turns
    ]
    return Recollection(score=score, topics=results, habits=find_habits(turns))


def find_habits(turns: Sequence[Turn]) -> Habits:
    spoken = [turn for turn in turns if turn.kind != TurnKind.TURN_KIND_CODE and answer_of(turn)]
    if not spoken:
        return Habits()
    answers = [answer_of(turn) for turn in spoken]
    return Habits(
        seconds_per_answer=median(wait for turn in spoken for wait in _seconds_taken(turn)),
        words_per_answer=median(len(split_words(answer)) for answer in answers),
        structured_share=fmean(
            len(list(cue("ordered").finditer(answer))) >= _LEAST_ORDER_WORDS for answer in answers
        ),
        example_share=fmean(
            Trait.EXAMPLE in grade_telling(question_of(turn), answer).traits
            for turn, answer in zip(spoken, answers, strict=True)
        ),
    )


def _seconds_taken(turn: Turn) -> Iterator[float]:
    replies = replies_of(turn)
    for before, remark in pairwise(turn.remarks):
        if remark in replies:
            yield (remark.time.ToDatetime() - before.time.ToDatetime()).total_seconds()
