"""A resume, prepared once so that it can be scored against many jobs."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import numpy as np

from tailorbird.v1.resume_pb2 import Entry, Resume, SectionKind
from tailorbird_common.language.encoder import Encoder, Vector, normalize
from tailorbird_common.language.vocabulary import Term, load_vocabulary
from tailorbird_common.language.words import Span, fold, has_chinese
from tailorbird_common.resume.walk import EXPERIENCE, all_entries
from tailorbird_common.resume.years import jobs_of, months_worked, stated_years
from tailorbird_scorer.matching.copies import Run
from tailorbird_scorer.matching.lines import (
    LineReader,
    ResumeLine,
    without_instructions,
)
from tailorbird_scorer.matching.meaning import DOCUMENT_FOCUS, encode_titles
from tailorbird_scorer.matching.roles import practices_of

# How much job titles say of someone's trade, beside all their other words.
_TITLE_WEIGHT = 0.7
_OLDER_TITLE_DECAY = 0.7
# Half of the bullets with a number is plenty, and so are eight in a long resume.
_FEWEST_RESULTS, _MOST_RESULTS = 2, 8


class Occurrence(NamedTuple):
    """Words in a line that name a term, or else imply it."""

    line_index: int
    words: str
    term: Term
    # Whether the parser has already said what they are: a job's title, or a degree.
    is_certain: bool = False


class PreparedResume:
    """`index` always means an index into `lines`."""

    def __init__(self, resume: Resume, reader: LineReader, today: date) -> None:
        encoder = reader.encoder
        self.parsed, self.today = resume, today
        self.lines = reader.read(resume)
        self.index_of = {line.line_id: index for index, line in enumerate(self.lines)}
        self.bodies = [(at.line_id, index) for index, at in enumerate(self.lines) if at.is_body]
        self.instructed_lines = [at.line_id for at in self.lines if at.held_instruction]
        self.word_runs = frozenset[Run]().union(*(line.word_runs for line in self.lines))

        self.occurrences: dict[str, list[Occurrence]] = defaultdict(list)
        self.phrases: dict[str, list[tuple[int, tuple[Span, ...]]]] = defaultdict(list)
        for index, line in enumerate(self.lines):
            self._add_line(index, line)
        self.stems = frozenset(self.phrases)
        self.has_chinese = has_chinese("".join(self.stems))

        meanings = [line.meaning for line in self.lines]
        self.parts = [part for line in self.lines for part in line.parts]
        sizes = [len(line.parts) for line in self.lines]
        self.lines_of_parts = np.repeat(np.arange(len(sizes)), sizes)
        vectors = [line.part_vectors for line in self.lines]
        self._part_vectors = np.concatenate(vectors or [encoder.combine([])])
        self._first_parts = np.cumsum([0, *sizes])[:-1]
        self.has_meaning = np.array([bool(part.meaning) for part in self.parts], bool)
        self._parts_by_word: dict[int, list[int]] = defaultdict(list)
        for number, part in enumerate(self.parts):
            for word in part.meaning:
                self._parts_by_word[word].append(number)
        self.non_bullets = {index for index, at in enumerate(self.lines) if not at.is_work}
        self.credentials = {index for index, at in enumerate(self.lines) if at.is_credential}

        self.jobs = jobs_of(resume)
        self.months_worked = months_worked(resume, today)
        self.job_vectors = normalize(
            encoder.combine([self._meaning_of(job) for job in self.jobs], focus=DOCUMENT_FOCUS)
            + _TITLE_WEIGHT * encode_titles([self._title_of(job) for job in self.jobs], encoder)
        )
        [words] = encoder.combine([frozenset[int]().union(*meanings)], focus=DOCUMENT_FOCUS)
        self.trade_vector = normalize(words + _TITLE_WEIGHT * self._title_vector(encoder))

        self.studies = list(self._entries(SectionKind.SECTION_KIND_EDUCATION))
        self.major_vectors = encode_titles([study.major for study in self.studies], encoder)
        self._add_headings()
        self.quantified = _quantified_share(self.lines)
        self.claimed_years = max(self._claimed_years(), default=None)

    def likeness_to(self, vectors: Vector) -> Vector:
        """A row for each vector, and a column for each part of a line."""
        # `@` would wake a pool of threads, which for so small a product costs more than the work.
        likeness: Vector = np.matvec(self._part_vectors, vectors)
        return likeness

    def by_line(self, by_part: Vector) -> Vector:
        best: Vector = np.maximum.reduceat(by_part, self._first_parts, axis=-1)
        return best

    def share_of(self, meaning: frozenset[int]) -> Vector:
        """The share of those words that each part holds."""
        shares = np.zeros(len(self.parts), np.float32)
        for word in meaning:
            shares[self._parts_by_word.get(word, [])] += 1
        shares /= max(1, len(meaning))
        return shares

    def lines_of(self, entry: Entry) -> list[ResumeLine]:
        return [self.lines[self.index_of[line.id]] for line in (*entry.heading, *entry.body)]

    def heading_index(self, entry: Entry, words: str) -> int | None:
        """The line of an entry's heading that holds `words`, or else its first line."""
        lines = [*entry.heading, *sorted(entry.body, key=lambda line: line.text)]
        holding = [line for line in lines if words in line.text] or lines
        return self.index_of[holding[0].id] if holding else None

    def _entries(self, kind: int) -> Iterator[Entry]:
        return (entry for section, entry in all_entries(self.parsed) if section.kind == kind)

    def _title_of(self, job: Entry) -> str:
        """Where the parser found no role, it is somewhere in the heading."""
        return job.role or " ".join(self.lines[self.index_of[at.id]].text for at in job.heading)

    def _meaning_of(self, entry: Entry) -> frozenset[int]:
        return frozenset[int]().union(*(at.meaning for at in self.lines_of(entry) if at.shows_use))

    def _add_line(self, index: int, line: ResumeLine) -> None:
        for mention in line.mentions:
            self._add_occurrence(Occurrence(index, mention.words, mention.term))
        for phrase in line.phrases:
            for word in {word.text for word in phrase}:
                self.phrases[word].append((index, phrase))

    def _add_occurrence(self, occurrence: Occurrence) -> None:
        for term in (occurrence.term, *load_vocabulary().implied_by(occurrence.term)):
            self.occurrences[term.name].append(occurrence)

    def _add_headings(self) -> None:
        """A role proves its practice, and "MS" is a degree where the parser found one."""
        fields = [(at, at.degree, load_vocabulary().lookup(at.degree)) for at in self.studies]
        fields += [(job, job.role, term) for job in self.jobs for term in practices_of(job.role)]
        for entry, words, term in fields:
            if term and (index := self.heading_index(entry, words)) is not None:
                self._add_occurrence(Occurrence(index, words, term, is_certain=True))

    def _title_vector(self, encoder: Encoder) -> Vector:
        written = [self.parsed.person.headline, *map(self._title_of, self.jobs)]
        titles = list(dict.fromkeys(filter(None, map(without_instructions, written))))
        weights = _OLDER_TITLE_DECAY ** np.arange(len(titles), dtype=np.float32)
        return normalize(weights @ encode_titles(titles, encoder))

    def _claimed_years(self) -> Iterator[tuple[int, int]]:
        """The number and the line of each "8 years" in the summary."""
        for index, line in enumerate(self.lines):
            is_summary = line.section_kind == SectionKind.SECTION_KIND_SUMMARY
            if is_summary and (years := stated_years(line.text)):
                yield years, index


def _quantified_share(lines: list[ResumeLine]) -> float:
    bullets = {
        fold(line.text).strip(): line.has_quantity
        for line in lines
        if line.is_body and line.shows_use and line.section_kind in EXPERIENCE
    }
    results = sum(bullets.values())
    return min(1.0, results / min(_MOST_RESULTS, max(_FEWEST_RESULTS, len(bullets) // 2)))
