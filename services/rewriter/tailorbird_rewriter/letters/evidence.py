"""The sources for a letter's claims, grouped by job, and how to find names in its text."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from tailorbird.v1.letters_pb2 import Letter, LetterOptions
from tailorbird.v1.resume_pb2 import Entry
from tailorbird.v1.rewriter_pb2 import Tailoring
from tailorbird_common.caching import cached_property
from tailorbird_common.entailment.pairs import Source
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.words import Span, fold, has_chinese, is_stop_word
from tailorbird_common.resume.years import jobs_of
from tailorbird_rewriter.drafting.sources import Sources
from tailorbird_rewriter.editing.working_copy import CERTIFICATES, WorkingCopy
from tailorbird_rewriter.facts import heading_of, time_worked
from tailorbird_rewriter.facts.evidence import time_in_role
from tailorbird_rewriter.letters.wording import say, words_of

Jobs = frozenset[str]
"""The ids of entries: jobs, and also projects and schools."""

_ASIDE = re.compile(r"[(（].*?[)）]|,.*| - .*")
_LEGAL_FORM = re.compile(r"(?:股份)?有限(?:责任)?公司$|,? (?:inc|llc|ltd|corp|co|gmbh|plc)\.?$")
_BEFORE_A_POST = "(?:(?<=position of )|(?<=role of )|(?<=应聘|在招|招聘))"
_SHORTEST_ACRONYM = 3
_SHORTEST_WITHOUT_CITY = 4


class JobMention(NamedTuple):
    jobs: Jobs
    start: int
    end: int


class Evidence:
    def __init__(self, sources: Sources, options: LetterOptions) -> None:
        self.sources, self.options = sources, options
        self.job = sources.working.tailoring.job
        self.entries = {id: entry for id, (_, entry) in sources.places.items()}
        self.posting = [Source(at.text) for at in analyse(self.job.text).sentences]
        self.own_words = [Source(options.why)] if options.why else []
        self.earlier: Sequence[Letter] = ()
        self.current = frozenset(job.id for job in jobs_of(sources.resume) if job.period.ongoing)

    def of_jobs(self, jobs: Collection[str]) -> list[Source]:
        """Their own lines, the facts that were confirmed for them, and the time in each."""
        sources, found = self.sources, []
        for entry in (entry for id, entry in self.entries.items() if id in jobs):
            texts = [*(line.text for line in entry.heading), *sources.citable(entry.id).values()]
            found += [Source(text, heading_of(entry)) for text in texts] + self.time_in([entry.id])
        return found

    def time_in(self, jobs: Collection[str]) -> list[Source]:
        resume, today = self.sources.resume, self.sources.working.today
        return [
            Source(text, heading_of(job))
            for job in jobs_of(resume)
            if job.id in jobs
            for text in time_worked(resume, today, job)[:1]
        ]

    @cached_property
    def years(self) -> list[Source]:
        """If every job has had one word in its title, the years worked are years as that."""
        resume, working = self.sources.resume, self.sources.working
        first, *others = [fold(job.role) for job in jobs_of(resume)] or [""]
        shared = (at.text for at in analyse(first).words if all(at.text in role for role in others))
        years = time_worked(resume, working.today)[:1]
        if trade := (" " * (working.language == "en")).join(shared):
            years = [say(working.language, "years_as", years=at, trade=trade) for at in years]
        return list(map(Source, years))

    @cached_property
    def of_candidate(self) -> list[Source]:
        """A job's time is worded without its title, or a career's years would seem miscounted."""
        resume, today = self.sources.resume, self.sources.working.today
        titled = {text for job in jobs_of(resume) for text in time_in_role(resume, today, job)}
        lines = (each for each in self.sources.everything if each.text not in titled)
        return list(
            dict.fromkeys([*lines, *self.licences, *self.time_in(self.entries), *self.years])
        )

    @cached_property
    def licences(self) -> list[Source]:
        """They are the candidate's in every job."""
        working = self.sources.working
        confirmed = (at for at in working.answers if at.is_yes and working.is_licence(at))
        facts = (text for at in confirmed for text in working.facts_in(at))
        return list(map(Source, [*self.sources.texts_of(CERTIFICATES), *facts]))

    @cached_property
    def of_no_job(self) -> list[Source]:
        """All that is true of the candidate and belongs to no job or project."""
        jobs = {heading_of(at) for id, at in self.entries.items() if self.sources.is_experience(id)}
        return [each for each in self.of_candidate if each.heading not in jobs - {""}]

    def named_jobs(self, text: str) -> list[JobMention]:
        """Where the text names an employer, in full or by a word that is its alone."""
        words, found = analyse(text).words, []
        for name, (jobs, distinctive) in self._organizations.items():
            own = {fold(word.text) for word in analyse(name).words} | distinctive
            for run in _runs_of(words, own):
                start, end = run[0].start, run[-1].end
                is_told = any(_bare(at.text) in distinctive and not at.text.islower() for at in run)
                if is_told or re.search(
                    _any_of(fold(without_legal_form(name))), fold(text[start:end])
                ):
                    found.append(JobMention(jobs, start, end))
        return sorted(found, key=lambda mention: mention.start)

    def held_as(self, text: str) -> Jobs:
        """The jobs whose title the text gives as the candidate's, as in "as a nurse"."""
        return frozenset(id for id in self.entries if self.find_role(id, text))

    def find_role(self, entry_id: str, text: str) -> re.Match[str] | None:
        role = _any_of(fold(self.entries[entry_id].role))
        return re.search(rf"(?:\bas (?:an? |the )?|担?任|作为){role}", fold(text))

    @cached_property
    def texts(self) -> list[str]:
        return [each.text for each in (*self.of_candidate, *self.posting, *self.own_words)]

    @cached_property
    def reader_pattern(self) -> str:
        """In a folded text: the employer, the recipient, and the job where it is theirs."""
        title, post = self.title_pattern, words_of("post").pattern
        job = rf"{_BEFORE_A_POST}{title}|{title}(?= ?(?:{post}))"
        return f"{job}|{self.company_pattern}|{_any_of(fold(self.options.recipient))}"

    @cached_property
    def title_pattern(self) -> str:
        """The posting's title in a folded text, with or without what qualifies it."""
        title = fold(self.job.title)
        return _any_of(title, _ASIDE.sub("", title), re.sub("[()]", "", title))

    @cached_property
    def company_pattern(self) -> str:
        """The employer's name in a folded text, or the start of it that no job of theirs has."""
        name = fold(without_legal_form(self.job.company))
        own = fold(" ".join(each.text + each.heading for each in self.sources.of_resume))
        ends = [at.end for at in analyse(name).words if not is_stop_word(at.text)]
        starts = [name[:end] for end in (range(len(name)) if has_chinese(name) else ends)]
        # A Chinese firm's name often opens with its city, which people leave out.
        rest = name[ends[0] :] if ends and has_chinese(name) else ""
        starts += [rest[:end] for end in range(_SHORTEST_WITHOUT_CITY, len(rest) + 1)]
        short = (start for start in starts if len(start) > 1 and start not in own)
        return _any_of(fold(self.job.company), name, *short)

    @cached_property
    def _organizations(self) -> dict[str, tuple[Jobs, set[str]]]:
        found = {}
        for name in dict.fromkeys(entry.organization for entry in self.entries.values()):
            jobs = frozenset(id for id, at in self.entries.items() if at.organization == name)
            others = (entry for id, entry in self.entries.items() if id not in jobs)
            texts = [self.job.title, self.job.company, *_texts(others)]
            common = {fold(word.text) for text in texts for word in analyse(text).words}
            words = [fold(at.text) for at in analyse(name).words if not is_stop_word(at.text)]
            initials = "".join(word[0] for word in words if word.isascii())
            # A word of their own title names the trade, and not the firm.
            roles = fold(" ".join(self.entries[id].role for id in jobs))
            words = [word for word in words if word not in roles]
            words += [initials] * (len(initials) >= _SHORTEST_ACRONYM)
            if name:
                found[name] = (jobs, {word for word in words if len(word) > 1} - common)
        return found


def gather(tailoring: Tailoring, options: LetterOptions) -> Evidence:
    return Evidence(Sources(WorkingCopy(tailoring)), options)


def _runs_of(words: list[Span], own: set[str]) -> Iterator[list[Span]]:
    for is_own, group in groupby(words, lambda at: _bare(at.text) in own):
        if is_own and (run := [at for at in group if not is_stop_word(at.text)]):
            yield run


def _texts(entries: Iterator[Entry]) -> Iterator[str]:
    return (line.text for entry in entries for line in [*entry.heading, *entry.body])


def _bare(word: str) -> str:
    return fold(word).removesuffix("'s")


def without_legal_form(name: str) -> str:
    return name[: len(_LEGAL_FORM.sub("", fold(name)))]


def _any_of(*names: str) -> str:
    """Whatever their spacing and punctuation. With no name, it matches nothing."""
    spelt = {tuple(re.findall(r"[a-z\d+#]+|\w", name)) for name in names} - {()}
    patterns = (r"\W{0,3}".join(map(re.escape, parts)) for parts in sorted(spelt, key=len)[::-1])
    return rf"(?<![a-z])(?:{'|'.join(patterns) or '(?!)'})(?![a-z])\)?(?:'s)?"
