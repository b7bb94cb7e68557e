"""The first step of a question: its area, topic, kind and difficulty, and the reason for it."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from tailorbird.v1.interview_pb2 import Topic, TopicOrigin, Turn, TurnKind
from tailorbird.v1.interviewer_pb2 import AskQuestionRequest
from tailorbird_common.resume.walk import all_lines
from tailorbird_interviewer.data_files import cue
from tailorbird_interviewer.dialogue.intake import read_profile
from tailorbird_interviewer.dialogue.turns import is_scored
from tailorbird_interviewer.memory import remembered_sources
from tailorbird_interviewer.questions.catalogue import Stock, stock_by_id, templates
from tailorbird_interviewer.questions.fingerprints import source_fingerprint
from tailorbird_interviewer.questions.similar_topics import SAME_TOPIC, bank_areas, key_of, likeness
from tailorbird_interviewer.questions.trade import title_of

_EASIEST, _HARDEST = 1, 3
_HARDER_FROM, _EASIER_BELOW = 75, 45
_EXPERIENCED_YEARS = 3
_SHORTLIST = 5
_SHARES = {
    TurnKind.TURN_KIND_KNOWLEDGE: 0.35,
    TurnKind.TURN_KIND_PROJECT: 0.3,
    TurnKind.TURN_KIND_BEHAVIOUR: 0.15,
    TurnKind.TURN_KIND_DESIGN: 0.1,
    TurnKind.TURN_KIND_CODE: 0.1,
}
_WEAK_SPOT = TopicOrigin.TOPIC_ORIGIN_WEAK_SPOT
_ORDER = itemgetter(0, 1)


class Choice(NamedTuple):
    """A topic, and the stock question that gives its kind and difficulty."""

    topic: Topic
    stock: Stock
    fingerprint: bytes


class _Rated(NamedTuple):
    breaches: tuple[bool, ...]
    cost: float
    choice: Choice


def shortlist(request: AskQuestionRequest, has_model: bool) -> list[Choice]:
    """The best choices, the best first, each on another topic and all within the rules."""
    ranker = _Ranker(request, has_model)
    lines = {line.id: line.text for line in all_lines(request.briefing.resume)}
    ranked = []
    for topic in request.interview.topics:
        subject = lines[topic.line_id] if topic.line_id else key_of(topic.name)
        # An interview outlives an upgrade, which may have withdrawn a question.
        stocks = filter(None, map(stock_by_id().get, topic.source_ids))
        choices = [
            Choice(topic, stock, source_fingerprint(stock.id, subject if stock.is_template else ""))
            for stock in stocks
        ]
        ranked += sorted(ranker.rate(topic, choices), key=_ORDER)[:1]
    ranked.sort(key=_ORDER)
    return [each.choice for each in ranked[:_SHORTLIST] if each.breaches == ranked[0].breaches]


def target_difficulty(request: AskQuestionRequest) -> int:
    """One step up after a good answer, and one down after a poor one or a skip."""
    if not request.interview.turns:
        is_experienced = read_profile(request.briefing.profile).years >= _EXPERIENCED_YEARS
        return _EASIEST + bool(is_experienced or cue("senior").search(title_of(request.briefing)))
    last = request.interview.turns[-1]
    is_poor = last.grade.skipped or (is_scored(last) and last.grade.score < _EASIER_BELOW)
    step = (last.grade.score >= _HARDER_FROM) - is_poor
    return min(_HARDEST, max(_EASIEST, last.difficulty + step))


class _Ranker:
    """Weighs choices against what has been asked."""

    def __init__(self, request: AskQuestionRequest, has_model: bool) -> None:
        interview = request.interview
        self._turns: Sequence[Turn] = interview.turns
        self._left = interview.question_count - len(self._turns)
        self._target = target_difficulty(request)
        self._random = random.Random(f"{interview.id} {len(self._turns)}")
        self._remembered = remembered_sources(request.memory)
        self._asked = {turn.rubric.source_mark for turn in self._turns}
        self._kinds = Counter(turn.kind for turn in self._turns)
        self._shortfalls = {kind: self._shortfall_of(kind) for kind in _SHARES}
        # With no model a story gets no score, so half the questions should be of other kinds.
        lead = sum(-1 if turn.rubric.traits else 1 for turn in self._turns)
        is_behind = bool(self._turns) and lead < interview.question_count % 2
        self._needs_score = is_behind and not has_model
        self._fallbacks = {*templates("revisit"), *templates("retell")}
        self._areas = Counter(turn.topic.area for turn in self._turns)
        self._stocks = Counter(turn.rubric.source_id for turn in self._turns)
        self._weak_spots = sum(turn.topic.origin == _WEAK_SPOT for turn in self._turns)
        self._last = self._turns[-1] if self._turns else Turn(difficulty=self._target)
        self._last_areas = bank_areas(self._last.topic.name)
        names = [topic.name for topic in interview.topics]
        alike = likeness(names, [turn.topic.name for turn in self._turns])
        self._nearness = dict(zip(names, alike.max(axis=1, initial=0).tolist(), strict=True))

    def rate(self, topic: Topic, choices: Sequence[Choice]) -> Iterator[_Rated]:
        """A rule is broken only when all choices break it. The most important comes first."""
        is_same_area, merit = topic.area == self._last.topic.area, self._merit_of(topic)
        is_own = bool(topic.line_id) or topic.origin == _WEAK_SPOT
        lesser_breaches = (
            self._nearness[topic.name] >= SAME_TOPIC,
            topic.priority < 0,
            not self._last_areas.isdisjoint(bank_areas(topic.name)),
            not self._turns and not is_own,
        )
        for rank, choice in enumerate(choices):
            breaches = (
                choice.fingerprint in self._asked,
                is_same_area,
                abs(choice.stock.level - self._last.difficulty) > 1,
                choice.fingerprint in self._remembered,
                *lesser_breaches,
                self._needs_score and bool(choice.stock.traits) and topic.origin != _WEAK_SPOT,
            )
            yield _Rated(breaches, 0.1 * rank - merit - self._fitness_of(choice.stock), choice)

    def _merit_of(self, topic: Topic) -> float:
        is_crowding = topic.origin == _WEAK_SPOT and self._weak_spots > self._left
        is_opener = not self._turns and bool(topic.line_id)
        # Questions on gaps are all alike, so a second one costs more.
        sameness = 0.8 if topic.origin == TopicOrigin.TOPIC_ORIGIN_GAP else 0.15
        return topic.priority + 3 * is_opener - 2 * is_crowding - sameness * self._areas[topic.area]

    def _fitness_of(self, stock: Stock) -> float:
        return (
            self._shortfalls[stock.kind]
            - 1.5 * (stock in self._fallbacks)
            - 0.8 * abs(stock.level - self._target)
            - 0.8 * self._stocks[stock.id]
            + 0.3 * self._random.random()
        )

    def _shortfall_of(self, kind: TurnKind.ValueType) -> float:
        """How far a kind is behind its share. One not yet asked grows urgent towards the end."""
        behind = _SHARES[kind] * (len(self._turns) + 1) - self._kinds[kind]
        unasked = len(_SHARES) - len(self._kinds)
        is_urgent = not self._kinds[kind] and len(self._turns) > 1 and self._left <= unasked + 2
        return behind + 3 * is_urgent
