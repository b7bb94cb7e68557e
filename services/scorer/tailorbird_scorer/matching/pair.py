"""How alike the parts of one resume and one job are."""

from collections.abc import Collection

import numpy as np

from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.words import fold
from tailorbird_scorer.matching.entailment import EntailmentBatch
from tailorbird_scorer.matching.lines import Part
from tailorbird_scorer.matching.meaning import (
    ENTRY_TO_JOB,
    LINE_TO_JOB,
    LINE_TO_REQUIREMENT,
    RESUME_TO_JOB,
    key_words,
    read_meaning,
)
from tailorbird_scorer.matching.prepared_job import DUTY, SKILL, Option, PreparedJob
from tailorbird_scorer.matching.prepared_resume import PreparedResume

# What it adds to a line's likeness to hold all of a requirement's words.
_SHARED_WORDS = 0.5
# A posting that asks for fewer things says too little to tell its trade by.
_FEWEST_NEEDS_OF_A_TRADE = 5
_OTHER_TRADE = 0.3
_NEAREST_KEPT = 8


class Pair:
    def __init__(self, resume: PreparedResume, job: PreparedJob) -> None:
        self.resume, self.job = resume, job
        self.entailment = EntailmentBatch()
        # The lines that hold a skill's words and were found not to show it, by option.
        self.mere_mentions: dict[Option, set[int]] = {}
        self.trade_fit = float(RESUME_TO_JOB.credits(resume.trade_vector @ job.trade_vector))
        self.job_fits = ENTRY_TO_JOB.credits(resume.job_vectors @ job.trade_vector)
        jobs = zip(self.job_fits.tolist(), resume.jobs, strict=True)
        self.jobs_by_fit = sorted(jobs, key=lambda at: -at[0])
        self.is_another_trade = (
            len(job.needs) >= _FEWEST_NEEDS_OF_A_TRADE and self.trade_fit < _OTHER_TRADE
        )
        # A row for each option. A column for each part of a line, and for each whole line.
        self._nearness = resume.likeness_to(job.option_vectors)
        self.likeness = resume.by_line(self._nearness)
        for row, meanings in enumerate(zip(job.meanings, job.own_words, strict=True)):
            self._nearness[row] += _SHARED_WORDS * np.maximum(*map(resume.share_of, meanings))

    def nearest_parts(
        self, option: Option, without: Collection[int] = ()
    ) -> list[tuple[float, int, Part]]:
        """The sentences and list items that are nearest in meaning and words, with their lines."""
        resume = self.resume
        is_open = np.ones(len(resume.lines), bool)
        is_open[list(without)] = False
        if option.kind == DUTY:
            is_open[list(resume.non_bullets)] = False
        elif option.kind == SKILL:
            # A licence is near in meaning to all of its trade's skills, and shows only its own.
            lines = ((at, analyse(resume.lines[at].text)) for at in resume.credentials)
            is_open[[at for at, line in lines if option.stems.isdisjoint(line.stems)]] = False
        is_open = is_open[resume.lines_of_parts] & resume.has_meaning
        nearness = np.where(is_open, self._nearness[option.row], -np.inf)
        nearest = np.argsort(-nearness, kind="stable")[:_NEAREST_KEPT].tolist()
        # What a resume says twice is worth one question.
        firsts = {fold(resume.parts[at].source.text): at for at in nearest[::-1] if is_open[at]}
        return [
            (float(nearness[at]), int(resume.lines_of_parts[at]), resume.parts[at])
            for at in nearest
            if at in firsts.values()
        ]

    def nearest(self, option: Option, without: Collection[int] = ()) -> tuple[float, int | None]:
        """How close the resume comes to it, from 0 to 1, and where."""
        for nearness, index, _ in self.nearest_parts(option, without)[:1]:
            if closeness := float(LINE_TO_REQUIREMENT.credits(np.array(nearness))):
                return closeness, index
        return 0, None

    def sharing_key_words(self, option: Option) -> int | None:
        """The nearest line with a key word or a term of it, other than a mere mention."""
        encoder, terms = self.job.encoder, analyse(option.subject).terms
        keys = [*key_words(option.subject, encoder), *(at.words for at in terms)]
        meanings = [encoder.find_words(key) for key in keys]
        meanings += (read_meaning(at.words, encoder) for at in terms)
        for _, index, part in self.nearest_parts(option, self.mere_mentions.get(option, ())):
            if any(meaning and meaning <= part.meaning for meaning in meanings):
                return index
        return None

    def relevance(self) -> dict[str, float]:
        """How much each line of a body bears on the job, by its id."""
        resume, job = self.resume, self.job
        names_a_need = np.zeros(len(resume.lines))
        wanted = job.term_names & resume.occurrences.keys()
        mere = {
            (option.term.name, index)
            for option, indexes in self.mere_mentions.items()
            if option.term
            for index in indexes
        }
        named = {
            (name, occurrence.line_index)
            for name in wanted
            for occurrence in resume.occurrences[name]
        }
        names_a_need[[index for _, index in named - mere]] = 1
        signs = (
            LINE_TO_JOB.credits(resume.by_line(resume.likeness_to(job.trade_vector))),
            self.likeness.max(0, initial=0),
            names_a_need,
        )
        relevance = np.mean(signs, axis=0).round(3).tolist()
        return {line_id: relevance[index] for line_id, index in resume.bodies}
