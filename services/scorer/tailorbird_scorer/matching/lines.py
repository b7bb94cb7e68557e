"""The lines of a resume as the score sees them: without the person, and in no special order."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from tailorbird.v1.resume_pb2 import Entry, Person, Resume, Section, SectionKind
from tailorbird_common.caching import text_cache
from tailorbird_common.entailment.pairs import Source
from tailorbird_common.entailment.skills import SKILLS_HEADING
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.encoder import Encoder, Vector
from tailorbird_common.language.lists import ListLine, split_list
from tailorbird_common.language.vocabulary import Mention, TermKind, load_vocabulary
from tailorbird_common.language.words import (
    Span,
    fold,
    is_stop_word,
    split_sentences,
    split_words,
    stem,
)
from tailorbird_common.resume.walk import all_entries
from tailorbird_scorer.cues import cue
from tailorbird_scorer.matching.copies import Run, word_runs
from tailorbird_scorer.matching.meaning import LINE_FOCUS, meaning_of, read_meaning

_SKILL_SECTIONS = frozenset(
    {
        SectionKind.SECTION_KIND_UNSPECIFIED,
        SectionKind.SECTION_KIND_SKILLS,
        SectionKind.SECTION_KIND_LANGUAGES,
        SectionKind.SECTION_KIND_CERTIFICATES,
    }
)
_LISTING_SECTIONS = _SKILL_SECTIONS | {SectionKind.SECTION_KIND_SUMMARY}
# Brackets after an employer's name say what kind of place it is.
_DESCRIPTION = re.compile(r"[(（][^(（]*[)）]$")
_FEWEST_LIST_ITEMS = 3
_MOST_WORDS_PER_ITEM = 1.7
_MOST_USES_OF_A_WORD = 2.0
_MOST_WORDS_IN_A_LABEL = 3
_MOST_WORDS_IN_A_PART = 30


class Part(NamedTuple):
    """A sentence, an item of a list or a job's title, as the entailment model is to read it."""

    source: Source
    meaning: frozenset[int]


@dataclass(frozen=True, eq=False)
class ResumeLine:
    """One line. `text` is what is `written`, with spaces in place of all that must not count."""

    line_id: str
    written: str
    text: str
    section_kind: int
    entry_id: str
    role: str
    is_body: bool
    # Whether it tells of doing something, rather than listing or claiming it.
    shows_use: bool
    mentions: tuple[Mention, ...]
    # The content words of each item of a list, or of the whole line; a word's text is its stem.
    phrases: tuple[tuple[Span, ...], ...]
    meaning: frozenset[int]
    # Never empty. Each is compared alone, so that adding a sentence does not dilute the others.
    parts: tuple[Part, ...]
    part_vectors: Vector
    has_quantity: bool
    word_runs: frozenset[Run]
    held_instruction: bool

    @property
    def is_work(self) -> bool:
        """Whether it is a bullet or a sentence about something that was done."""
        return self.shows_use and self.is_body and not self.is_credential

    @property
    def is_credential(self) -> bool:
        """Whether it lists a licence, as a line under "Certificates" or "Education" may."""
        names_one = any(at.term.kind is TermKind.LICENCE for at in self.mentions)
        is_study = self.section_kind == SectionKind.SECTION_KIND_EDUCATION
        return self.section_kind == SectionKind.SECTION_KIND_CERTIFICATES or (
            is_study and names_one
        )

    def source(self, words: str = "") -> Source:
        """As the entailment model is to read it. Of a heading, the title may be enough."""
        # The cells of a grid are the items of a list.
        text = " ".join(self.text.strip().replace("\t", ", " if self.is_body else " ").split())
        # A title that is only the thing's name claims it, as an item of a list does.
        is_title = not self.is_body and bool(words) and words in self.role
        is_listed = self.section_kind in _SKILL_SECTIONS or (is_title and words == self.role)
        return Source(self.role if is_title else text, SKILLS_HEADING if is_listed else "")


class _Context(NamedTuple):
    """The section and the entry that a line stands in."""

    section_kind: int
    entry_id: str
    role: str
    is_body: bool


class LineReader:
    """Remembers the lines that it has read, as versions of a resume share nearly all of them."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        # Unbounded for the length of one call, so that no resume is too long to be remembered.
        self._read = cache(_read_line)

    def read(self, resume: Resume) -> list[ResumeLine]:
        """Sorted by their text, so that no tie and no rounding depends on the order of lines."""
        read = []
        details: dict[str, list[str]] = defaultdict(list)
        for detail in resume.person.details:
            details[detail.line_id].append(detail.value)
        for section, entry in [(Section(), Entry(heading=resume.header)), *all_entries(resume)]:
            is_about_others = cue("referees").search(fold(section.title.text)) is not None
            for lines, is_body in ((entry.heading, False), (entry.body, True)):
                context = _Context(section.kind, entry.id, entry.role, is_body)
                private = _private_words(entry, context, resume.person)
                for line in lines:
                    text = _without_person(line.text, details[line.id], private, context)
                    text = "" if is_about_others else text
                    read.append(self._read(line.text, line.id, text, context, self.encoder))
        return sorted(read, key=lambda line: (line.text, line.line_id))


def without_instructions(text: str) -> str:
    """The text up to the first sentence that tells the scorer what to do."""
    if not (found := cue("instructions").search(fold(text))):
        return text
    starts = (sentence.start for sentence in split_sentences(text))
    return text[: max((start for start in starts if start <= found.start()), default=0)]


def _private_words(entry: Entry, context: _Context, person: Person) -> list[str]:
    private = [] if context.is_body else [entry.location]
    # An employer's name, such as "Harbor Grill", proves nothing.
    if context.section_kind == SectionKind.SECTION_KIND_WORK and not context.is_body:
        name = _DESCRIPTION.sub("", entry.organization)
        private += [name] if entry.role and entry.organization not in entry.role else []
    # Below the header, a one-word name could as well be an ordinary word.
    if not entry.id or " " in person.name or not person.name.isascii():
        private.append(person.name)
    return private


def _without_person(text: str, details: list[str], private: list[str], context: _Context) -> str:
    for value in sorted(details + private, key=len, reverse=True):
        text = text.replace(value, " " * len(value))
    if (
        details
        and context.entry_id
        and len(split_words(text)) <= _MOST_WORDS_IN_A_LABEL * len(details)
    ):
        return ""
    return text


@text_cache(4_000)
def _read_line(
    written: str, line_id: str, text: str, context: _Context, encoder: Encoder
) -> ResumeLine:
    """It is remembered, as a run and its review score the same lines again and again."""
    section_kind, entry_id, role, is_body = context
    kept = without_instructions(text)
    held_instruction, text = kept != text, kept
    analysis = analyse(text)
    all_words = analysis.words
    words = [
        Span(stem(word), start, end) for word, start, end in all_words if not is_stop_word(word)
    ]
    listing = split_list(text)
    items = [Span(item.text, item.start, item.end) for item in listing.items]
    mentions = list(analysis.terms)
    is_list = section_kind == SectionKind.SECTION_KIND_SKILLS or _is_list(items, words, mentions)
    phrases = [words]
    if is_list:
        mentions += _whole_item_mentions(items, mentions)
        phrases = [
            [word for word in words if part.start <= word.start < part.end]
            for part in (Span(listing.label, 0, len(listing.label)), *items)
        ]
    is_bare = is_body and (is_list or _is_only_keywords(words, mentions))
    # The header may hold a personal detail that nobody recognised.
    meaning = meaning_of(all_words, mentions, encoder) if entry_id else frozenset[int]()
    sources = _list_items(listing) if is_list else _sentences(text, context)
    parts = [Part(at, read_meaning(at.text, encoder)) for at in sources] if meaning else []
    parts = sorted(parts, key=lambda part: part.source) or [Part(Source(""), frozenset())]
    return ResumeLine(
        line_id=line_id,
        written=written,
        text=text,
        section_kind=section_kind,
        entry_id=entry_id,
        role=role,
        is_body=is_body,
        shows_use=section_kind not in _LISTING_SECTIONS and not is_bare,
        mentions=tuple(mentions),
        phrases=tuple(map(tuple, phrases)),
        meaning=meaning,
        parts=tuple(parts),
        part_vectors=encoder.combine([part.meaning for part in parts], focus=LINE_FOCUS),
        has_quantity=is_body and not all(number.is_year for number in analysis.numbers),
        word_runs=word_runs(all_words),
        held_instruction=held_instruction,
    )


def _list_items(listing: ListLine) -> Iterator[Source]:
    """Each with the list's label, which may be "Yet to learn"."""
    for item in listing.items:
        yield Source(
            f"{listing.label}: {item.text}" if listing.label else item.text, SKILLS_HEADING
        )


def _sentences(text: str, context: _Context) -> Iterator[Source]:
    """A long sentence is cut between its clauses. Of a job's heading, only the title counts."""
    is_schools = context.section_kind == SectionKind.SECTION_KIND_EDUCATION
    if not context.is_body and (context.role or is_schools):
        yield from [Source(context.role)] * bool(context.role and context.role in text)
        return
    for sentence in analyse(text).sentences:
        start = count = 0
        for clause in analyse(sentence.text).clauses:
            count += (words := len(split_words(clause.text)))
            if count > _MOST_WORDS_IN_A_PART and count > words:
                yield Source(sentence.text[start : clause.start].rstrip(" ,;，；("))
                start, count = clause.start, words
        yield Source(sentence.text[start:])


def _whole_item_mentions(items: list[Span], found: list[Mention]) -> Iterator[Mention]:
    """An everyday word that is a whole item of a list is a name, whatever stands beside it."""
    starts = {mention.start for mention in found}
    for item in items:
        if item.start not in starts and (term := load_vocabulary().lookup(item.text)):
            yield Mention(term, *item)


def _is_list(items: list[Span], words: list[Span], mentions: list[Mention]) -> bool:
    """Several short items, which unlike "Designed, built, and ran APIs" open with no verb."""
    if len(items) < _FEWEST_LIST_ITEMS:
        return False
    opening = items[0]
    is_term = any(mention.start == opening.start for mention in mentions)
    if opening.text.split()[0].endswith("ed") and not is_term:
        return False
    return sum(word.start >= opening.start for word in words) <= _MOST_WORDS_PER_ITEM * len(items)


def _is_only_keywords(words: list[Span], mentions: list[Mention]) -> bool:
    """A lone word, a few words over and over, or a row of terms with nothing between them."""
    in_a_row = sum(one.end + 1 == other.start for one, other in pairwise(mentions))
    if in_a_row + 1 >= max(_FEWEST_LIST_ITEMS, len(words) / 2):
        return True
    distinct = len({word.text for word in words})
    return distinct <= 1 or len(words) >= _MOST_USES_OF_A_WORD * distinct
