"""Ask, don't invent: what only the candidate can supply becomes a question."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tailorbird.v1.edit_pb2 import Question, Reply, Suggestion
from tailorbird.v1.job_pb2 import Requirement, RequirementKind
from tailorbird.v1.match_pb2 import Gap, GapCategory
from tailorbird.v1.resume_pb2 import Entry
from tailorbird_common.language.vocabulary import load_vocabulary
from tailorbird_common.language.words import Span, fold, split_words
from tailorbird_common.requirements import (
    Row,
    either,
    is_skill,
    keys_of,
    name_key,
    rows_by_id,
    rows_of,
    subject_of,
)
from tailorbird_common.resume.walk import EXPERIENCE
from tailorbird_rewriter.editing.answers import count_question_id, short_hash, topic_question_id
from tailorbird_rewriter.editing.keywords import is_tool
from tailorbird_rewriter.editing.phrases import Phrases, has_number, split_stop, word_set
from tailorbird_rewriter.editing.working_copy import JOBS, WorkingCopy

_MOST_ABOUT_NUMBERS = 2
_LEAST_RELEVANCE = 0.2
# A longer line says several things, and one count would not tell its scale.
_MOST_WORDS = 24
_END_OF_PHRASE = r" (?:and|for|to|in|on|with|by|from|of|at|through|using)\b|[.,;，。；]|$"
_ASKED_AS = {
    RequirementKind.REQUIREMENT_KIND_SKILL: "skill",
    RequirementKind.REQUIREMENT_KIND_LICENCE: "licence",
    RequirementKind.REQUIREMENT_KIND_LANGUAGE: "language",
}


class OpenQuestion(NamedTuple):
    """Something missing, as a question and as a suggestion that the resume does not support."""

    question: Question
    suggestion: Suggestion
    similar: Gap | None = None
    """Its gap, if an earlier answer is probably about the same thing."""


def find_questions(working: WorkingCopy) -> list[OpenQuestion]:
    """What has not been answered yet, the most valuable first."""
    answered = {
        each.answer.question.id for each in working.answers if each.reply != Reply.REPLY_NOT_SURE
    }
    found = {each.question.id: each for each in [*_missing(working), *_without_figures(working)]}
    # A "not sure" is an answer of its own, and keeps the question open.
    unsure = {each.answer.question.id for each in working.answers} - answered
    unanswered = (
        each._replace(similar=None) if id in unsure else each
        for id, each in found.items()
        if id not in answered
    )
    return sorted(unanswered, key=lambda each: -each.question.points_at_stake)


def _missing(working: WorkingCopy) -> Iterator[OpenQuestion]:
    """The requirements that are missing."""
    say, rows = working.phrases.say, rows_by_id(working.tailoring.job.requirements)
    # A perhaps is a question of its own.
    for gap in (gap for gap in working.match.gaps if not (gap.perhaps or gap.denied)):
        row = rows.get(gap.requirement_id, ())
        has_too_few_years = bool(gap.shown_instead) and any(each.years for each in row)
        if not has_too_few_years and (asked := _left_to_ask(working, row)):
            term = either((working.name_of(each.id) for each in asked), working.language)
            how = "how.gap_near" if gap.shown_instead else "how.gap"
            advice = Suggestion(
                rule="gap",
                requirement_ids=[gap.requirement_id],
                why=say("why.gap", term=term),
                how=say(how, term=term, instead=gap.shown_instead),
            )
            for each in _about_requirement(working, asked, gap, advice):
                yield each._replace(similar=gap if gap.similar_to else None)


def _left_to_ask(working: WorkingCopy, row: Row) -> Row:
    """The alternatives that have had no answer, unless one of them has had a yes."""
    confirmed = {key for each in working.answers if each.is_yes for key in each.keys}
    denied = {key for each in working.answers if each.reply == Reply.REPLY_NO for key in each.keys}
    keys = [name_key(subject_of(each)) for each in row]
    if not confirmed.isdisjoint(keys):
        return ()
    rows = rows_of(working.tailoring.job.requirements)
    tools = [at for each in rows if keys_of(each) <= denied for at in each]
    return [
        at
        for at, key in zip(row, keys, strict=True)
        if _is_askable(at) and key not in denied
        if not any(_is_done_with(at, tool, working.tailoring.job.language) for tool in tools)
    ]


def _is_done_with(work: Requirement, tool: Requirement, language: str) -> bool:
    """Whether the posting asks for the work only in that tool, as in "dashboards in Power BI"."""
    names = {"work": re.escape(fold(work.name)), "tool": re.escape(fold(tool.name))}
    pattern = Phrases("zh" if language == "zh" else "en").say("grammar.done_with", **names)
    return re.search(pattern, fold(work.sentence)) is not None


def _is_askable(requirement: Requirement) -> bool:
    term = load_vocabulary().lookup(subject_of(requirement))
    is_vague = (term.name if term else requirement.name) in word_set("too_vague")
    return (requirement.kind in _ASKED_AS or is_skill(requirement)) and not is_vague


def _about_requirement(
    working: WorkingCopy, row: Row, gap: Gap, advice: Suggestion
) -> Iterator[OpenQuestion]:
    lines = working.lines(EXPERIENCE) if gap.nearest_line_id else ()
    entries = [entry for entry, line in lines if line.id == gap.nearest_line_id]
    entries = entries or working.entries(JOBS) or working.entries(EXPERIENCE)
    if not entries:
        return
    names = list(dict.fromkeys(working.name_of(each.id) for each in row))
    topic, has_choice = either(names, working.language), len(names) > 1
    form = _ASKED_AS.get(row[0].kind, "skill")
    if form == "skill" and all(map(is_tool, names)):
        form = "tool"
    key = f"ask.which_{form}" if has_choice else f"ask.{form}"
    say = working.phrases.say
    text = say(key, topic=topic, entry=working.label(entries[0].id))
    if gap.earlier_no:
        text += say("grammar.space") + say("ask.earlier_no", earlier=gap.earlier_no)
    question = Question(
        id=topic_question_id(*names),
        text=text,
        earlier_no=gap.earlier_no,
        is_licence=form == "licence",
        entry_id=entries[0].id,
        topic=topic,
        alternatives=names if has_choice else (),
        points_at_stake=working.points(advice.requirement_ids),
    )
    yield _with_suggestion(working, question, advice)


def _without_figures(working: WorkingCopy) -> Iterator[OpenQuestion]:
    """The most relevant lines that name countable things and give no figure."""
    say = working.phrases.say
    points = sum(
        gap.points_at_stake
        for gap in working.match.gaps
        if gap.category == GapCategory.GAP_CATEGORY_ACHIEVEMENT
    )
    candidates: list[tuple[float, Entry, str, str, Span]] = []
    for entry, line in working.lines(JOBS):
        text = working.original_text.get(line.id, "")
        is_short = len(split_words(text)) <= _MOST_WORDS
        things = is_short and not has_number(line.text) and _find_countable(working, text)
        if things and working.relevance(line) >= _LEAST_RELEVANCE:
            candidates.append((working.relevance(line), entry, line.id, text, things))
    candidates.sort(key=lambda candidate: -candidate[0])
    for _, entry, line_id, text, things in candidates[:_MOST_ABOUT_NUMBERS]:
        question = Question(
            id=count_question_id(text),
            text=say("ask.count", line=split_stop(text)[0], things=things.text),
            entry_id=entry.id,
            line_id=line_id,
            points_at_stake=points / _MOST_ABOUT_NUMBERS,
        )
        how = say("how.number", things=things.text)
        yield _with_suggestion(
            working, question, Suggestion(rule="number", why=say("why.number"), how=how)
        )


def _find_countable(working: WorkingCopy, text: str) -> Span | None:
    """The first word for things that can be counted, such as "tickets"."""
    things = "|".join(working.phrases.words("countable"))
    found = re.search(rf"(?<![\w-](?=[a-z]))(?:{things})(?={_END_OF_PHRASE})", text)
    return Span(found[0], *found.span()) if found else None


def _with_suggestion(working: WorkingCopy, question: Question, advice: Suggestion) -> OpenQuestion:
    advice.id = short_hash(advice.rule, question.id)
    advice.entry_id, advice.line_id = question.entry_id, question.line_id
    advice.where = working.where(question.entry_id, question.line_id)
    advice.points_at_stake = question.points_at_stake
    return OpenQuestion(question, advice)
