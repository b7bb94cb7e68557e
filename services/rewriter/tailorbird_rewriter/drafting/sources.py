"""What a draft may rest on: the resume with the user's own lines, and the confirmed facts."""

from collections.abc import Iterable
from typing import NamedTuple

from tailorbird.v1.edit_pb2 import Answer, Decision, EditKind
from tailorbird.v1.resume_pb2 import Entry, Line, Section, SectionKind
from tailorbird_common.caching import cached_property
from tailorbird_common.entailment.pairs import Source
from tailorbird_common.language.lists import split_list
from tailorbird_common.language.words import fold
from tailorbird_common.resume.edits import (
    HEADLINE_ID,
    NEW_SKILLS_ID,
    NEW_SUMMARY_ID,
    apply_edits,
    users_own_edits,
)
from tailorbird_common.resume.walk import EXPERIENCE, all_entries
from tailorbird_rewriter.editing.working_copy import SKILLS, SUMMARY, WorkingCopy
from tailorbird_rewriter.facts import OVERVIEWS, heading_of, is_skills_list, resume_evidence

# A draft's names for the parts that may gather several entries, or that a resume may lack.
SUMMARY_PART, SKILLS_PART = "summary", "skills"
_FACT_ID_CHARACTERS = 4
_MOST_OF_PROFILE = 60


class Fact(NamedTuple):
    """What a yes, or a line of the candidate's profile, lets a line of its entry say."""

    text: str
    entry_id: str
    answer: Answer


class Sources:
    """With `may_change_own`, a draft may also reword what the user typed or confirmed."""

    def __init__(self, working: WorkingCopy, *, may_change_own: bool = False) -> None:
        self.working = working
        own = users_own_edits(working.edits)
        self.own = {edit.line_id: edit for edit in own if edit.kind != EditKind.EDIT_KIND_ADD_ITEM}
        self.locked_ids = set() if may_change_own else set(self.own)
        self.resume = apply_edits(working.original, self.own.values())
        self.places = {entry.id: (section, entry) for section, entry in all_entries(self.resume)}
        self.entry_id_of = {
            line.id: entry.id for _, entry in self.places.values() for line in entry.body
        }

    @cached_property
    def facts(self) -> dict[str, Fact]:
        facts = {}
        for each in (each for each in self.working.answers if each.is_yes):
            text = " ".join(self.working.facts_in(each, each.line_id))
            if each.line_id:
                text = f"{each.answer.question.text} {text}"
            id = f"f{each.answer.question.id[:_FACT_ID_CHARACTERS]}"
            facts[id] = Fact(text, each.entry_id, each.answer)
        return facts | self._of_profile()

    def _of_profile(self) -> dict[str, Fact]:
        """Those that were drawn for this posting come first, and none that the user turned down."""
        decisions = {edit.fact_id: edit.decision for edit in self.working.edits if edit.fact_id}
        given = [
            each
            for each in reversed(self.working.tailoring.answers)
            if each.is_fact and each.question.id not in self.own
            if decisions.get(each.question.id) != Decision.DECISION_REJECTED
        ]
        given.sort(key=lambda each: each.question.id not in decisions)
        return {
            each.question.id: Fact(each.text, each.question.entry_id, each)
            for each in given[:_MOST_OF_PROFILE]
        }

    def place(self, entry_id: str) -> tuple[Section, Entry]:
        return self.places.get(entry_id) or self.working.place(entry_id)

    def entries(self, part: str) -> list[Entry]:
        """The entries whose lines a part of a draft replaces. It is written into the first."""
        if part not in (SUMMARY_PART, SKILLS_PART):
            return [self.place(part)[1]]
        found = [entry for at, entry in self.places.values() if self.part_of(at, entry) == part]
        return found or [Entry(id=NEW_SUMMARY_ID if part == SUMMARY_PART else NEW_SKILLS_ID)]

    def part_of(self, section: Section, entry: Entry) -> str:
        if entry.heading:
            return entry.id
        if section.kind in SUMMARY:
            return SUMMARY_PART
        return SKILLS_PART if self.is_skills(section) else entry.id

    def is_skills(self, section: Section) -> bool:
        title = fold(section.title.text).strip(" :：")
        return section.kind in SKILLS and title not in self.working.phrases.words("language_titles")

    def lines(self, part: str) -> list[Line]:
        return [line for entry in self.entries(part) for line in entry.body]

    @cached_property
    def has_skill_headings(self) -> bool:
        """Skills under subheadings are rewritten entry by entry, and not regrouped."""
        return any(entry.heading for at, entry in self.places.values() if self.is_skills(at))

    def is_writable(self, part: str) -> bool:
        """A headline, summary or skills are written whole, so not over the user's own words."""
        if part == HEADLINE_ID:
            return all(self.own[id].entry_id != HEADLINE_ID for id in self.locked_ids)
        if part == SKILLS_PART and self.has_skill_headings:
            return False
        is_whole = part in (SUMMARY_PART, SKILLS_PART)
        return not is_whole or self.locked_ids.isdisjoint(line.id for line in self.lines(part))

    def citable(self, part: str) -> dict[str, str]:
        """The texts of a part's own lines and facts, by id."""
        facts = {id: fact.text for id, fact in self.facts.items() if fact.entry_id == part}
        return {line.id: line.text for line in self.lines(part)} | facts

    @cached_property
    def headless_lines(self) -> dict[str, str]:
        """Those under no heading, such as achievements, which may be about any one job."""
        return {
            line.id: line.text
            for section, entry in self.places.values()
            if not (entry.heading or self.is_experience(entry.id))
            for line in entry.body
            # A summary's short clauses can look like a list of skills.
            if section.kind in SUMMARY
            or not is_skills_list(line.text)
            or len(split_list(line.text).items) == 1
        }

    def is_overview(self, entry_id: str) -> bool:
        """Whether it speaks of the whole career, and so may draw on all of it."""
        return entry_id == HEADLINE_ID or self.place(entry_id)[0].kind in OVERVIEWS

    def is_experience(self, entry_id: str) -> bool:
        return self.place(entry_id)[0].kind in EXPERIENCE

    @cached_property
    def of_resume(self) -> list[Source]:
        return resume_evidence(self.resume, self.working.today)

    @cached_property
    def everything(self) -> list[Source]:
        return self.of_resume + [
            Source(fact.text, heading_of(self.place(fact.entry_id)[1]) if fact.entry_id else "")
            for fact in self.facts.values()
        ]

    def texts_of(self, kinds: Iterable[SectionKind.ValueType]) -> list[str]:
        entries = (entry for section, entry in self.places.values() if section.kind in kinds)
        return [line.text for entry in entries for line in [*entry.heading, *entry.body]]
