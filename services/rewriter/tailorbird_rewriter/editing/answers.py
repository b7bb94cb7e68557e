"""Reads the candidate's answers that bear on this resume and posting."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from tailorbird.v1.edit_pb2 import Answer, Reply
from tailorbird.v1.job_pb2 import Job, Requirement
from tailorbird.v1.resume_pb2 import Entry
from tailorbird.v1.rewriter_pb2 import Tailoring
from tailorbird_common.entailment.skills import read_reply
from tailorbird_common.entailment.topics import (
    are_probably_same,
    bears_on,
    denied_beside,
    is_named_in,
    no_holds_for,
    yes_holds_for,
)
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.vocabulary import TermKind, load_vocabulary
from tailorbird_common.language.words import detect_language, fold, has_chinese, is_stop_word
from tailorbird_common.requirements import are_same_words, name_for_reader, name_key, subject_of
from tailorbird_common.resume.walk import EXPERIENCE, all_entries
from tailorbird_rewriter.editing.keywords import (
    CREDENTIAL_KINDS,
    has_credential_word,
    is_tool,
    name_of,
    names_credential,
    names_term,
)
from tailorbird_rewriter.editing.own_words import without_denials, without_speaker
from tailorbird_rewriter.editing.phrases import capitalised, has_number

_ID_CHARACTERS = 12
# Beside the skill's name. "Yes, I have used it" has two such words.
_FEWEST_WORDS_TO_OFFER = 3
_NOT = r"(?:\b(?:not|never) |不是|没有?|不)"
_LONGEST_BARE_YES = 4


@dataclass(frozen=True)
class ReadAnswer:
    """It is about a requirement, whose name is `skill`, or else gives a figure for a line."""

    answer: Answer
    reply: Reply.ValueType
    entry_id: str
    line_id: str = ""
    requirement_id: str = ""
    skill: str = ""
    is_credential: bool = False
    """Whether it is a licence or a language, which belongs to no job."""
    keys: frozenset[str] = frozenset()
    """What it is about: the chosen alternative, or with none chosen, all that were asked."""
    needs_choice: bool = False

    @property
    def is_yes(self) -> bool:
        return self.reply == Reply.REPLY_YES

    @property
    def words(self) -> str:
        return " ".join(self.answer.text.split())

    @property
    def words_after_yes(self) -> str:
        """Without an opening such as "Yeah," or "用过，", which is no part of a resume's line."""
        clauses = analyse(self.words).clauses
        if not self.skill or len(clauses) < 2 or len(clauses[0].text) > _LONGEST_BARE_YES:
            return self.words
        first = clauses[0].text
        is_yes = not analyse(first).terms and read_reply(first, self.skill) == Reply.REPLY_YES
        return capitalised(self.words[clauses[1].start :]) if is_yes else self.words

    @property
    def line(self) -> str:
        """The words as a resume would have them; empty if they only deny other skills."""
        if not self.skill:
            return self.words
        return without_speaker(without_denials(self.words_after_yes, self.skill))

    @property
    def says_more_than_yes(self) -> bool:
        if not self.skill:
            return bool(self.words)
        # Of a licence, words alone may say that it has lapsed, so they need a chosen yes.
        if (self.is_credential and not self.answer.reply) or not self.line:
            return False
        more = analyse(self.words).stems - analyse(self.skill).stems
        # Where the yes was chosen, no word is spent on it.
        return len(more) + bool(self.answer.reply) >= _FEWEST_WORDS_TO_OFFER


def short_hash(*parts: str) -> str:
    return hashlib.sha256(fold("\n".join(parts)).encode()).hexdigest()[:_ID_CHARACTERS]


def topic_question_id(*topics: str) -> str:
    terms = ((load_vocabulary().lookup(topic), topic) for topic in topics)
    return short_hash("topic", *sorted(term.name if term else topic for term, topic in terms))


def count_question_id(line: str) -> str:
    return short_hash("count", line)


def read_answers(tailoring: Tailoring, language: str) -> Iterator[ReadAnswer]:
    """The latest answer to each question. Words without a reply cost a call of the model."""
    if not tailoring.answers:
        return
    jobs = [entry for at, entry in all_entries(tailoring.resume) if at.kind in EXPERIENCE]
    lines = {count_question_id(line.text): (job.id, line.id) for job in jobs for line in job.body}
    job = tailoring.job
    by_key = {name_key(subject_of(each)): each for each in reversed(job.requirements)}
    for answer in {each.question.id: each for each in tailoring.answers}.values():
        question = answer.question
        if question.topic:
            yield from _about_skill(answer, by_key, job, language, _job_of(answer, jobs))
            yield from _denials(answer, by_key)
        elif question.id in lines:
            yield ReadAnswer(answer, _reply_about_count(answer), *lines[question.id])


def _about_skill(
    answer: Answer, by_key: dict[str, Requirement], job: Job, language: str, entry_id: str
) -> Iterator[ReadAnswer]:
    """Nothing, unless what the answer is about bears on this posting, in whatever words."""
    topics = list(answer.question.alternatives) or [answer.question.topic]
    if not (_related(topics, by_key) or _answered(topics, by_key, is_no=True)):
        return
    if choice := answer.choice or _choice_in_words(answer):
        topics = [choice]
    denied, is_one = _answered(topics, by_key, is_no=True), len(topics) == 1
    asked = topics[0] if is_one else answer.question.topic
    nearest = denied or _related(topics, by_key)
    is_credential = names_credential(asked) or any(
        each.kind in CREDENTIAL_KINDS for each in nearest[:1]
    )
    reply = _reply_about_skill(answer, asked, is_credential=is_credential)
    settled = denied if reply == Reply.REPLY_NO else _answered(topics, by_key, is_no=False)
    # A confirmed skill belongs on the resume even where the posting asks for more.
    found = settled or (_related(topics, by_key) if reply == Reply.REPLY_YES and is_one else [])
    if not found:
        return
    skill = _name_to_write(asked, found[0], job, language) if is_one else asked
    if reply == Reply.REPLY_YES and is_one and not (is_credential or is_tool(asked)):
        skill = _tool_in_words(answer, asked) or skill
    needs_choice = reply == Reply.REPLY_YES and not is_one
    yield ReadAnswer(
        answer,
        Reply.REPLY_NOT_SURE if needs_choice else reply,
        entry_id,
        requirement_id=found[0].id,
        skill=skill,
        is_credential=is_credential,
        keys=frozenset(map(name_key, [*topics, *map(subject_of, settled)])),
        needs_choice=needs_choice,
    )


def _denials(answer: Answer, by_key: dict[str, Requirement]) -> Iterator[ReadAnswer]:
    """To choose one alternative and deny another in words is a no to that other."""
    for name in answer.question.alternatives:
        if found := _answered([name], by_key, is_no=True):
            choice = answer.choice or _choice_in_words(answer)
            if name in denied_beside(answer, choice):
                keys = frozenset(map(name_key, [name, *map(subject_of, found)]))
                yield ReadAnswer(answer, Reply.REPLY_NO, "", "", found[0].id, name, keys=keys)


def _answered(
    topics: list[str], by_key: dict[str, Requirement], *, is_no: bool
) -> list[Requirement]:
    """The requirements that an answer holds for, those of the very names first."""
    asked = by_key.values()
    same = [at for topic in topics for at in asked if are_same_words(topic, subject_of(at))]
    others = (at for at in asked if at not in same)
    return same + [at for at in others if any(_holds(topic, at, is_no=is_no) for topic in topics)]


def _holds(topic: str, asked: Requirement, *, is_no: bool) -> bool:
    name = subject_of(asked)
    if is_no:
        return no_holds_for(topic, name)
    if asked.kind not in CREDENTIAL_KINDS:
        return yes_holds_for(topic, name)
    # To have done something is not to hold its licence, but to hold a higher grade of it is.
    vocabulary = load_vocabulary()
    held = (at.term for at in analyse(topic).terms if at.term.kind is TermKind.LICENCE)
    plain = vocabulary.lookup(name)
    grades = [term for term in held if term != plain and plain in vocabulary.implied_by(term)]
    return any(yes_holds_for(topic, term.name) for term in grades)


def _related(topics: list[str], by_key: dict[str, Requirement]) -> list[Requirement]:
    """The requirements that make a yes worth listing, under the name that it was given for."""
    return [at for at in by_key.values() if any(_is_related(topic, at) for topic in topics)]


def _is_related(topic: str, asked: Requirement) -> bool:
    name = asked.name
    if asked.kind not in CREDENTIAL_KINDS:
        return bears_on(topic, name) or yes_holds_for(topic, name) or is_named_in(topic, name)
    # To have done something is not to hold its licence.
    is_credential = names_credential(topic) or has_credential_word(topic)
    return is_credential and (is_named_in(topic, name) or are_probably_same(topic, name))


def _tool_in_words(answer: Answer, category: str) -> str:
    """What the words say was used: a tool of that kind, or the posting's own example of one."""
    text, vocabulary = answer.text, load_vocabulary()
    whole = vocabulary.lookup(category)
    kinds = {whole} if whole else {at.term for at in analyse(category).terms}
    names = [
        at.term.name if fold(at.words) == fold(at.term.name) else at.words
        for at in analyse(text).terms
        if is_tool(at.words) and kinds & vocabulary.implied_by(at.term)
    ]
    if fold(category) not in fold(text):
        names += [name for name in answer.question.alternatives if names_term(text, name)]
    return next((name for name in names if read_reply(text, name) == Reply.REPLY_YES), "")


def _name_to_write(asked: str, requirement: Requirement, job: Job, language: str) -> str:
    """A yes is about the very name that was asked, which may be one product of a family."""
    if (
        is_tool(asked)
        or names_credential(asked)
        or name_key(asked) != name_key(subject_of(requirement))
    ):
        return name_for_reader(asked, detect_language(asked), language)
    return name_of(requirement, job, language)


def _choice_in_words(answer: Answer) -> str:
    """The first alternative that the words both name and say yes to."""
    if answer.reply in (Reply.REPLY_NO, Reply.REPLY_NOT_SURE):
        return ""
    text, alternatives = answer.text, answer.question.alternatives
    for name in alternatives:
        if name_key(text.strip(" .。")) == name_key(name):
            return name
    named = (name for name in alternatives if names_term(text, name))
    return next((name for name in named if read_reply(text, name) == Reply.REPLY_YES), "")


def _reply_about_skill(answer: Answer, topic: str, *, is_credential: bool) -> Reply.ValueType:
    if answer.reply or not answer.text.strip():
        return answer.reply or Reply.REPLY_NOT_SURE
    if answer.question.alternatives and name_key(answer.text.strip(" .。")) == name_key(topic):
        return Reply.REPLY_YES
    reply = read_reply(answer.text, topic)
    # The model tells whether something was used, and so takes "it lapsed in 2022" for a yes.
    is_bare = len(answer.text.strip(" .。!！")) <= _LONGEST_BARE_YES
    return (
        Reply.REPLY_NOT_SURE
        if reply == Reply.REPLY_YES and is_credential and not is_bare
        else reply
    )


def _reply_about_count(answer: Answer) -> Reply.ValueType:
    """Only a figure is a yes to "how many?"."""
    if answer.reply in (Reply.REPLY_NO, Reply.REPLY_NOT_SURE):
        return answer.reply
    if has_number(answer.text):
        return Reply.REPLY_YES
    is_no = not answer.reply and read_reply(answer.text, "figures") == Reply.REPLY_NO
    return Reply.REPLY_NO if is_no else Reply.REPLY_NOT_SURE


def _job_of(answer: Answer, jobs: list[Entry]) -> str:
    """The one that it was given for, unless it says "not at" that, or freely names another."""
    denied = {job.id for job in jobs if _names_employer(answer.text, job, after=_NOT)}
    named = [job.id for job in jobs if job.id not in denied and _names_employer(answer.text, job)]
    given = next((job.id for job in jobs if job.id == answer.question.entry_id), "")
    if len(named) == 1 and (given in denied or not answer.reply):
        return named[0]
    return "" if given in denied else given


def _names_employer(text: str, job: Entry, after: str = "") -> bool:
    """As in "at Acme" or "在云杉". A Chinese name may open with its city."""
    words = [word.text for word in analyse(job.organization).words if not is_stop_word(word.text)]
    names = [word for word in words[: 2 if has_chinese(job.organization) else 1] if len(word) > 1]
    pattern = rf"{after}(?:\bat (?:the )?|在)(?:{'|'.join(map(re.escape, names))})(?![a-z])"
    return bool(names) and re.search(pattern, text, re.IGNORECASE) is not None
