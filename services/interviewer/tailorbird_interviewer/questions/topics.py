"""The pool of topics: from the resume's claims, the posting, the gaps and the weak spots."""

import random
from collections.abc import Iterable, Sequence
from datetime import datetime

from tailorbird.v1.interview_pb2 import Briefing, Interview, Recollection, Topic, TopicOrigin
from tailorbird.v1.job_pb2 import Requirement
from tailorbird.v1.match_pb2 import GapNature
from tailorbird_common.requirements import is_skill, name_for_reader, subject_of
from tailorbird_interviewer.dialogue.intake import read_profile
from tailorbird_interviewer.dialogue.phrases import Phrasebook, excerpt, is_tool
from tailorbird_interviewer.dialogue.tone import is_professional
from tailorbird_interviewer.memory import TopicHistory, recall
from tailorbird_interviewer.questions.catalogue import (
    CODE_AREA,
    Stock,
    Subject,
    load_abilities,
    load_subjects,
    templates,
)
from tailorbird_interviewer.questions.claims import find_claims
from tailorbird_interviewer.questions.requirements import (
    FAMILIES,
    LONGEST_NAME,
    is_askable,
    is_known,
    is_office_tool,
)
from tailorbird_interviewer.questions.similar_topics import (
    SAME_TOPIC,
    find_keys,
    find_subjects,
    key_of,
    likeness,
    translate,
)
from tailorbird_interviewer.questions.trade import suited_areas

_LEAST_TOPICS = 20
_TOPICS_TO_SPARE = 10
_SUBJECTS_PER_SKILL = 3
_PRIORITY = {
    TopicOrigin.TOPIC_ORIGIN_WEAK_SPOT: 4.0,
    TopicOrigin.TOPIC_ORIGIN_RESUME: 2.0,
    TopicOrigin.TOPIC_ORIGIN_GAP: 2.4,
    TopicOrigin.TOPIC_ORIGIN_POSTING: 1.8,
    TopicOrigin.TOPIC_ORIGIN_ROLE: 1.0,
}
_RESTING = -2.0


def plan_topics(
    briefing: Briefing, memory: Sequence[Recollection], interview: Interview
) -> list[Topic]:
    """At least 20 topics, and twice as many as there are questions where that many exist."""
    profile, histories = read_profile(briefing.profile), recall(memory)
    size = max(_LEAST_TOPICS, 2 * interview.question_count)
    pool = _Pool(briefing, random.Random(interview.id))
    pool.add_claims(size // 2)
    askable = filter(is_askable, briefing.job.requirements)
    for requirement in sorted(askable, key=lambda each: not each.required)[:size]:
        pool.add_requirement(requirement)
    for skill in profile.stack[:size]:
        local = translate(skill, Phrasebook(briefing.language).language)
        pool.add_skill(local, "skill", TopicOrigin.TOPIC_ORIGIN_ROLE, bonus=0.6)
    pool.add_usual(size)
    for name in profile.weak_spots[:size]:
        pool.add_named_weak_spot(name)
    weak = [history for history in histories if history.is_weak]
    pool.add_remembered(weak, size // 2, max(1, interview.question_count // 10))
    topics = sorted(pool.topics.values(), key=lambda topic: -topic.priority)
    is_scant = len(topics) < _TOPICS_TO_SPARE + interview.question_count
    for topic in topics:
        if topic.origin == TopicOrigin.TOPIC_ORIGIN_WEAK_SPOT or is_scant:
            _allow_revisits(topic)
    _rest_mastered(topics, histories, interview.create_time.ToDatetime())
    for number, topic in enumerate(topics, 1):
        topic.id = f"t{number}"
    return topics


class _Pool:
    """Gathers topics, one to a name."""

    def __init__(self, briefing: Briefing, generator: random.Random) -> None:
        self.topics: dict[str, Topic] = {}
        self._briefing = briefing
        self._generator = generator
        self._voice = Phrasebook(briefing.language)
        self._language = self._voice.language
        self._areas = suited_areas(briefing)
        # What the resume says in other words is not missing from it.
        too_few = {each.id for each in briefing.job.requirements if each.years}
        gaps = (gap for gap in briefing.match.gaps if gap.nature != GapNature.GAP_NATURE_WORDING)
        # A skill that is shown, only for too few years, is no gap.
        gaps = (gap for gap in gaps if not (gap.requirement_id in too_few and gap.shown_instead))
        self._gaps = {gap.requirement_id for gap in gaps}

    def add_claims(self, most: int) -> None:
        origin = TopicOrigin.TOPIC_ORIGIN_RESUME
        for claim in find_claims(self._briefing)[:most]:
            names = [*claim.skills(self._language), claim.ability.name[self._language]]
            name = next((name for name in names if name not in self.topics), names[0])
            if topic := self._add(name, self._area("resume"), origin, claim.questions, claim.worth):
                topic.line_id = claim.line.id
            for skill in names[:-1]:
                self._add_subjects_for(skill, origin, bonus=-0.4)

    def add_requirement(self, requirement: Requirement) -> None:
        if not (family := "skill" if is_skill(requirement) else FAMILIES.get(requirement.kind)):
            return
        known = set(self.topics)
        name = name_for_reader(subject_of(requirement), self._briefing.job.language, self._language)
        origin = TopicOrigin.TOPIC_ORIGIN_POSTING
        is_sure = family == "duty" or (is_known(name) and not is_office_tool(name))
        bonus = -0.4 * (not requirement.required) - 1.2 * (not is_sure)
        if family == "duty":
            self._add(name, self._area("duty"), origin, templates("duty"), bonus - 0.3)
        elif family == "skill" and requirement.id in self._gaps:
            gap = TopicOrigin.TOPIC_ORIGIN_GAP
            self._add(name, self._area("gap"), gap, templates("gap"), bonus)
            self._add_subjects_for(name, origin, bonus)
        else:
            self.add_skill(name, family, origin, bonus)
        for new in self.topics.keys() - known:
            self.topics[new].requirement_id = requirement.id

    def add_skill(
        self, name: str, family: str, origin: TopicOrigin.ValueType, bonus: float
    ) -> None:
        """The bank's finer topics on a skill, or else the skill itself."""
        if not self._add_subjects_for(name, origin, bonus):
            questions = templates("tool" if is_tool(name) else family)
            self._add(name, self._area(family), origin, questions, bonus - 0.4)

    def add_usual(self, size: int) -> None:
        """What is commonly asked in the trade, and then in any job, until the pool is full."""
        subjects = self._generator.sample(load_subjects(), len(load_subjects()))
        code = [each for each in subjects if each.area is CODE_AREA and each.area.id in self._areas]
        trade = [each for each in subjects if each.area.titles and each.area.id in self._areas]
        anyone = [each for each in subjects if _suits_anyone(each)]
        origin = TopicOrigin.TOPIC_ORIGIN_ROLE
        for subject in [*trade[: size // 2], *code[: size // 4]]:
            # With no resume, most questions must come from the trade.
            self._add_subject(subject, origin, bonus=0.3 if self._briefing.resume.sections else 1.0)
        # One of each kind and level, so that any kind can be asked at any point.
        spread = {(stock.kind, stock.level): each for each in anyone for stock in each.questions}
        for count, subject in enumerate([*spread.values(), *anyone]):
            if count < max(len(spread), size // 2) or len(self.topics) < size:
                self._add_subject(subject, origin, bonus=-0.3)

    def add_named_weak_spot(self, name: str) -> None:
        """A broad one, such as "Redis", stands for the bank's finer topics."""
        subjects = self._subjects_for(name)[:2]
        for rank, subject in enumerate(subjects):
            self._add_subject(subject, TopicOrigin.TOPIC_ORIGIN_ROLE, name)
            self._add_weak_spot(subject.name[self._language], bonus=0.2 - rank)
        if not subjects:
            self._add_weak_spot(self._known_as(name) or translate(name, self._language), bonus=0.2)

    def add_remembered(self, weak: Sequence[TopicHistory], most: int, most_general: int) -> None:
        """Those that bear on this job. The ones that suit any job must not crowd out its trade."""
        general: list[tuple[str, float]] = []
        particular: list[tuple[str, float]] = []
        for history in weak:
            if name := self._known_as(history.topic):
                topic = self._find(name)
                is_general = _is_about_oneself(name) and not (topic and topic.line_id)
                (general if is_general else particular).append((name, history.scores[0]))
        for name, score in [*particular[:most], *general[:most_general]]:
            self._add_weak_spot(name, bonus=-score / 100)

    def _known_as(self, name: str) -> str:
        """The topic of the pool, or of the bank for this job, that means the same; else nothing."""
        name = translate(name, self._language)
        names = [*self.topics, *self._suited_subjects(name)]
        if name in names:
            return name
        scores = likeness([name], names)[0]
        return names[scores.argmax()] if scores.max() >= SAME_TOPIC else ""

    def _suited_subjects(self, name: str) -> dict[str, Subject]:
        subjects = filter(self._suits, find_subjects(name))
        return {subject.name[self._language]: subject for subject in subjects}

    def _suits(self, subject: Subject) -> bool:
        return subject.area.id in self._areas or _suits_anyone(subject)

    def _add_weak_spot(self, name: str, bonus: float) -> None:
        """Put the topic first, adding it if the pool lacks it."""
        origin = TopicOrigin.TOPIC_ORIGIN_WEAK_SPOT
        if subject := self._suited_subjects(name).get(name):
            self._add_subject(subject, origin)
        if topic := self._find(name) or self._add(name, self._area("weak"), origin, []):
            topic.origin, topic.priority = origin, _PRIORITY[origin] + bonus

    def _add_subjects_for(self, skill: str, origin: TopicOrigin.ValueType, bonus: float) -> bool:
        subjects = self._subjects_for(skill)
        for rank, subject in enumerate(subjects):
            self._add_subject(subject, origin, skill, bonus - rank / 10)
        return bool(subjects)

    def _subjects_for(self, name: str) -> list[Subject]:
        """Redis is Redis in any job, but Excel or "triage" brings no other trade's questions."""
        weights = {
            subject: weight + self._generator.random() / 100
            for subject, weight in find_subjects(name).items()
            if self._suits(subject)
            or (is_tool(name) and subject.area.for_programmers and subject.area is not CODE_AREA)
        }
        return sorted(weights, key=lambda subject: -weights[subject])[:_SUBJECTS_PER_SKILL]

    def _add_subject(
        self, subject: Subject, origin: TopicOrigin.ValueType, skill: str = "", bonus: float = 0
    ) -> None:
        keys = find_keys(skill) | {key_of(skill)}
        questions = sorted(
            subject.questions, key=lambda stock: keys.isdisjoint(map(key_of, stock.terms))
        )
        name, area = subject.name[self._language], subject.area.name[self._language]
        self._add(name, area, origin, questions, bonus)

    def _add(
        self,
        name: str,
        area: str,
        origin: TopicOrigin.ValueType,
        questions: Iterable[Stock],
        bonus: float = 0,
    ) -> Topic | None:
        """The new topic; None if the name is taken, or is not fit to be asked about."""
        name, priority = excerpt(name, LONGEST_NAME), _PRIORITY[origin] + bonus
        ids = [stock.id for stock in questions]
        if known := self._find(name):
            known.priority = max(priority, known.priority)
            if not known.line_id:
                known.source_ids.extend([each for each in ids if each not in known.source_ids])
        if known or not name or not is_professional(name):
            return None
        topic = Topic(name=name, area=area, origin=origin, source_ids=ids, priority=priority)
        return self.topics.setdefault(name, topic)

    def _find(self, name: str) -> Topic | None:
        return next((t for known, t in self.topics.items() if known.lower() == name.lower()), None)

    def _area(self, key: str) -> str:
        return self._voice.say(f"area.{key}")


def _suits_anyone(subject: Subject) -> bool:
    return not subject.area.titles and not subject.area.for_programmers


def _is_about_oneself(name: str) -> bool:
    """Whether a topic, such as "Proudest work", is a story to tell, with nothing to explain."""
    personal = [each.name for each in load_subjects() if _suits_anyone(each)]
    personal += [each.name for each in load_abilities()]
    return any(name in names.values() for names in personal)


def _allow_revisits(topic: Topic) -> None:
    """Keep a topic from running out of questions. A resume's line has enough of its own."""
    if not topic.line_id:
        family = "retell" if _is_about_oneself(topic.name) else "revisit"
        topic.source_ids.extend(stock.id for stock in templates(family))


def _rest_mastered(
    topics: Sequence[Topic], histories: Sequence[TopicHistory], now: datetime
) -> None:
    resting = [history.topic for history in histories if history.is_resting(now)]
    for topic, scores in zip(topics, likeness([t.name for t in topics], resting), strict=True):
        if topic.origin != TopicOrigin.TOPIC_ORIGIN_WEAK_SPOT and (scores >= SAME_TOPIC).any():
            topic.priority = _RESTING
