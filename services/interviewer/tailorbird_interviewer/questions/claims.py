"""The lines of a resume that an interviewer would ask about."""

import re
from dataclasses import dataclass

from tailorbird.v1.interview_pb2 import Briefing
from tailorbird.v1.resume_pb2 import Entry, Line, Resume, SectionKind
from tailorbird_common.language.verbs import opens_with_verb
from tailorbird_common.language.vocabulary import TermKind, load_vocabulary
from tailorbird_common.language.words import has_chinese, split_sentences, split_words
from tailorbird_common.resume.walk import EXPERIENCE, all_entries
from tailorbird_interviewer.data_files import cue
from tailorbird_interviewer.dialogue.phrases import excerpt
from tailorbird_interviewer.dialogue.tone import is_professional
from tailorbird_interviewer.questions.catalogue import (
    Ability,
    Stock,
    find_ability,
    load_abilities,
    templates,
)

_FEWEST_WORDS = 3
_MOST_WORDS_TO_SAY = 30
_LONGEST_QUOTE = 240
_UNKNOWN_RELEVANCE = 0.5
_RESULT_BONUS = 0.6
_COST_OF_AGE = 0.3
_COST_OF_AN_AWKWARD_LINE = 0.4
_OLDEST = 3
# Text from a PDF may lack the space after a full stop.
_RUN_ON = re.compile(r"(?<=[a-z]{3})\.(?=[A-Z][a-z]+ )")
_PROSE = (SectionKind.SECTION_KIND_SUMMARY, SectionKind.SECTION_KIND_OTHER)


@dataclass(frozen=True)
class Claim:
    """`worth`, mostly from 0 to 1, is higher for a recent result that bears on the job."""

    entry: Entry
    line: Line
    ability: Ability
    worth: float

    @property
    def questions(self) -> list[Stock]:
        return [*self.ability.questions, *templates("line")]

    def skills(self, language: str) -> list[str]:
        """The vocabulary's names for what the line mentions, and never the line's own words."""
        terms = [mention.term for mention in load_vocabulary().find(as_quoted(self.line))]
        kinds = (TermKind.SKILL, TermKind.TOOL)
        return [term.name_in(language) for term in terms if term.kind in kinds]


def find_claims(briefing: Briefing) -> list[Claim]:
    """The best first. A resume that tells of no job or project is asked about its other prose."""
    claims = []
    entries = _entries(briefing.resume, EXPERIENCE) or _entries(briefing.resume, _PROSE)
    for age, entry in enumerate(entries):
        for line in filter(_is_claim, entry.body):
            ability = find_ability(as_quoted(line))
            relevance = briefing.match.relevance.get(line.id, _UNKNOWN_RELEVANCE)
            bonus = _RESULT_BONUS if ability is load_abilities()[0] else 0
            worth = relevance + bonus - min(age, _OLDEST) * _COST_OF_AGE
            worth -= _COST_OF_AN_AWKWARD_LINE * (not is_sayable(as_quoted(line)))
            claims.append(Claim(entry, line, ability, worth))
    return sorted(claims, key=lambda claim: -claim.worth)


def as_quoted(line: Line) -> str:
    """What is read out. A question must fit this, and not the rest of a long paragraph."""
    first, *_ = split_sentences(_RUN_ON.sub(". ", line.text))
    is_enough = len(split_words(first.text)) >= _FEWEST_WORDS
    return excerpt(first.text if is_enough else line.text, _LONGEST_QUOTE)


def is_sayable(quote: str) -> bool:
    """Whether it is one whole statement of something done, short enough to say."""
    is_deed = has_chinese(quote) or opens_with_verb(quote) or cue("own_work").match(quote)
    is_whole = not quote.endswith("…") and "://" not in quote
    return bool(is_deed) and is_whole and len(split_words(quote)) <= _MOST_WORDS_TO_SAY


def locate(resume: Resume, line_id: str) -> tuple[Entry, Line]:
    entries = (entry for _, entry in all_entries(resume))
    return next((entry, line) for entry in entries for line in entry.body if line.id == line_id)


def _entries(resume: Resume, kinds: tuple[SectionKind.ValueType, ...]) -> list[Entry]:
    return [entry for section, entry in all_entries(resume) if section.kind in kinds and entry.body]


def _is_claim(line: Line) -> bool:
    is_statement = len(split_words(line.text)) >= _FEWEST_WORDS and not cue("label").match(
        line.text
    )
    return is_statement and is_professional(line.text)
