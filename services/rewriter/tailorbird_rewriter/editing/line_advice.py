"""Advice on lines that only their writer can mend. It changes nothing."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tailorbird.v1.edit_pb2 import Decision, Suggestion
from tailorbird.v1.resume_pb2 import Entry, Line
from tailorbird_common.entailment import pairs
from tailorbird_common.entailment.model import judge
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.lists import split_list
from tailorbird_common.language.verbs import first_word, is_past, is_present
from tailorbird_common.language.words import fold
from tailorbird_common.resume.edits import applied_edits
from tailorbird_common.resume.walk import EXPERIENCE, all_entries
from tailorbird_rewriter.editing.answers import short_hash
from tailorbird_rewriter.editing.keywords import keywords_in
from tailorbird_rewriter.editing.phrases import has_number, word_set
from tailorbird_rewriter.editing.rules.order import movable_runs
from tailorbird_rewriter.editing.skill_lists import is_short_item
from tailorbird_rewriter.editing.working_copy import JOBS, SKILLS, SUMMARY, WorkingCopy

_MOST_OF_A_KIND = 2
_LEAST_RELEVANCE = 0.3
_SURELY_NO_RESULT = 0.2
_WORDS_IN_A_BULLET = range(4, 35)
_MOST_SKILLS = 30
# Undecoded bytes, a symbol font's codes, and UTF-8 that was read as Latin-1.
_STRAY = re.compile(r"[\ufffd\ue000-\uf8ff]+|\(cid:\d+\)|â€\S?|ï¼\S?|Ã[\x80-\xbf]|Â(?![^\W\d])")


class _Fault(NamedTuple):
    entry: Entry
    line: Line
    span: str
    why: str


def advise_on_lines(working: WorkingCopy, asked_about: set[str]) -> Iterator[Suggestion]:
    """A few of each kind, and one for a line. Retyping a line does not bring on the next."""
    live = applied_edits(working.edits)
    retyped = {edit.line_id for edit in live if edit.decision == Decision.DECISION_RETYPED}
    taken: set[str] = set()
    for rule, faults in (
        ("stale_objective", _stale_objective(working)),
        ("stray_characters", _stray_characters(working)),
        ("weak_opener", _weak_openers(working)),
        ("mixed_tenses", _mixed_tenses(working)),
        ("long_skills_list", _long_skills_list(working)),
        ("no_result", _without_results(working, asked_about)),
    ):
        for entry, line, span, why in islice(faults, _MOST_OF_A_KIND):
            is_there = line.id in working.text and span in working.text[line.id]
            if is_there and line.id not in retyped and line.id not in taken:
                taken.add(line.id)
                yield Suggestion(
                    id=short_hash(rule, line.id),
                    entry_id=entry.id,
                    line_id=line.id,
                    where=working.where(entry.id, line.id),
                    span=span,
                    why=why,
                    how=working.phrases.say(f"how.{rule}"),
                    rule=rule,
                )


def _stray_characters(working: WorkingCopy) -> Iterator[_Fault]:
    for _, entry in all_entries(working.original):
        for line in entry.body:
            if found := _STRAY.search(line.text):
                yield _Fault(entry, line, found[0], working.phrases.say("why.stray_characters"))


def _stale_objective(working: WorkingCopy) -> Iterator[_Fault]:
    """An objective that has no word of this job's title."""
    title, aim = (
        working.tailoring.job.title,
        re.compile("|".join(working.phrases.words("objectives"))),
    )
    for section, entry in all_entries(working.original):
        if not (title and section.kind in SUMMARY):
            continue
        sentences = [(line, at.text) for line in entry.body for at in analyse(line.text).sentences]
        aims = [(line, text) for line, text in sentences if aim.search(fold(text))]
        if any(
            word in fold(section.title.text) for word in working.phrases.words("objective_titles")
        ):
            aims = aims or sentences
        if aims and all(analyse(title).stems.isdisjoint(analyse(at.text).stems) for at, _ in aims):
            yield _Fault(entry, *aims[0], working.phrases.say("why.stale_objective", job=title))
            return


def _weak_openers(working: WorkingCopy) -> Iterator[_Fault]:
    opener = re.compile(f"(?:{'|'.join(working.phrases.words('weak_openers'))})(?![a-z])", re.I)
    for entry, line in _by_relevance(working):
        if (found := opener.match(line.text)) and not line.text.endswith((":", "：")):
            why = working.phrases.say(
                "why.weak_opener", words=found[0], line=_subject(working, line)
            )
            yield _Fault(entry, line, found[0], why)


def _mixed_tenses(working: WorkingCopy) -> Iterator[_Fault]:
    """Only in a job that has ended: a present one rightly has duties and past results."""
    for section, entry in all_entries(working.original):
        if section.kind not in JOBS or entry.period.ongoing or not entry.period.end:
            continue
        openers = [(line, first_word(line.text)) for line in entry.body if line.text[:1].isupper()]
        now = [first_word(working.text.get(line.id, "")) for line, _ in openers]
        past = next((word for word in now if is_past(word) and word.endswith("ed")), "")
        for line, word in openers if past else ():
            if is_present(word) and word.lower() not in word_set("also_nouns"):
                why = working.phrases.say("why.mixed_tenses", present=word, past=past)
                yield _Fault(entry, line, word, why)
                break


def _long_skills_list(working: WorkingCopy) -> Iterator[_Fault]:
    lists = [
        (entry, line, [item for item in items if is_short_item(item)])
        for section, entry in all_entries(working.original)
        for line in (entry.body if section.kind in SKILLS else ())
        if (items := [item.text for item in split_list(line.text).items])
    ]
    skills = [item for _, _, items in lists for item in items]
    if len(skills) > _MOST_SKILLS:
        entry, line, _ = max(lists, key=lambda each: len(each[2]))
        key = (
            "long_skills_list" if keywords_in(", ".join(skills), working.keywords) else "long_list"
        )
        yield _Fault(entry, line, "", working.phrases.say(f"why.{key}", count=len(skills)))


def _without_results(working: WorkingCopy, asked_about: set[str]) -> Iterator[_Fault]:
    """The model reads only the most relevant proofs that have no figure."""
    bullets = {
        line.id
        for entry in working.entries(JOBS)
        for run in movable_runs(working, entry)
        for line in run
    }
    plain = [
        (entry, line)
        for entry, line in _by_relevance(working)
        if line.id in bullets and working.proved_by(line)
        if len(analyse(line.text).words) in _WORDS_IN_A_BULLET and not has_number(line.text)
    ][:_MOST_OF_A_KIND]
    plain = [(entry, line) for entry, line in plain if line.id not in asked_about]
    judgements = judge([pairs.states_result(line.text) for _, line in plain])
    for (entry, line), judgement in zip(plain, judgements, strict=True):
        if judgement.entailed < _SURELY_NO_RESULT and not has_number(working.text[line.id]):
            why = working.phrases.say("why.no_result", line=_subject(working, line))
            yield _Fault(entry, line, "", why)


def _by_relevance(working: WorkingCopy) -> list[tuple[Entry, Line]]:
    """The original lines of experience, the most relevant first."""
    entries = (entry for at, entry in all_entries(working.original) if at.kind in EXPERIENCE)
    lines = [(entry, line) for entry in entries for line in entry.body]
    return sorted(lines, key=lambda pair: -working.relevance(pair[1]))


def _subject(working: WorkingCopy, line: Line) -> str:
    """ "This line", with what it does for this posting."""
    say = working.phrases.say
    if names := list(working.proved_by(line).values()):
        return say("subject.proof", terms=working.phrases.series(names))
    return say("subject.relevant" if working.relevance(line) >= _LEAST_RELEVANCE else "subject.any")
