"""Which of the bank's areas, and which of a resume's jobs, suit a job."""

import re
from collections import Counter
from statistics import fmean

from tailorbird.v1.interview_pb2 import Briefing
from tailorbird.v1.resume_pb2 import Entry
from tailorbird_common.language.vocabulary import comparable
from tailorbird_common.language.words import has_chinese, split_words
from tailorbird_common.resume.walk import EXPERIENCE, all_entries, all_lines
from tailorbird_common.resume.years import jobs_of
from tailorbird_interviewer.bank import BankArea, load_areas
from tailorbird_interviewer.data_files import cue, load_table
from tailorbird_interviewer.dialogue.phrases import is_tool
from tailorbird_interviewer.questions.catalogue import CODE_AREA
from tailorbird_interviewer.questions.similar_topics import find_keys, subjects_by_key

# One term, such as "triage" or "scheduling", may belong to another trade.
_LEAST_TERMS = 3
# A long posting has a few words of every trade.
_LEAST_SHARE = 0.2
_SAME_TRADE_BONUS = 0.7
_COST_OF_AGE = 0.08
_OLDEST = 4
_SHARE_OF_THE_BEST = 0.55


def title_of(briefing: Briefing) -> str:
    return briefing.job.title or briefing.profile.role


def suited_areas(briefing: Briefing) -> set[str]:
    """The ids of the areas that the job's title names, or that several of its terms point to."""
    title = _as_usual(title_of(briefing) or _own_title(briefing))
    titled = _titled_areas(title)
    wanted = [briefing.job.text, briefing.profile.role, *briefing.profile.stack]
    text = "\n".join(wanted).strip() or "\n".join(line.text for line in all_lines(briefing.resume))
    keys = find_keys(text)
    votes = Counter(
        area
        for key in keys
        for area in {subject.area for subject in subjects_by_key().get(key, ())}
        if area.for_programmers or not is_tool(key)
    )
    least = max(_LEAST_TERMS if titled else _LEAST_TERMS - 1, _LEAST_SHARE * len(keys))
    areas = [*titled, *(area for area, count in votes.items() if count >= least and area.titles)]
    # An analyst shares an area with engineers, but is asked for code only if the job names Python.
    builds = cue("builder").search(title) or "python" in keys
    is_technical = any(area.for_programmers for area in titled or areas)
    is_programmer = (is_technical and builds) or cue("programmer").search(title)
    return {area.id for area in areas} | ({CODE_AREA.id} if is_programmer else set())


def work_in_trade(briefing: Briefing) -> list[Entry]:
    """The jobs and projects that bear on this job, by title and by their best lines, best first."""
    jobs, relevance = jobs_of(briefing.resume), briefing.match.relevance
    parts = all_entries(briefing.resume)
    work = jobs + [entry for part, entry in parts if part.kind in EXPERIENCE and entry not in jobs]
    work = [entry for entry in work if entry.role or entry.organization] or work
    areas = set(_titled_areas(_as_usual(title_of(briefing))))

    def fit(entry: Entry) -> float:
        lines = sorted(relevance.get(line.id, 0) for line in entry.body)[-2:]
        is_same = not areas.isdisjoint(_titled_areas(_as_usual(entry.role)))
        return fmean(lines or [0]) + _SAME_TRADE_BONUS * is_same

    fits = [fit(entry) for entry in work]
    ranked = sorted(range(len(work)), key=lambda at: _COST_OF_AGE * min(at, _OLDEST) - fits[at])
    return [work[at] for at in ranked if fits[at] >= _SHARE_OF_THE_BEST * max(fits)]


def _titled_areas(title: str) -> list[BankArea]:
    return [area for area in load_areas().values() if _is_titled(area, title)]


def _as_usual(title: str) -> str:
    for pattern, usual in load_table("cues")["usual_titles"].items():
        title = re.sub(pattern, f" {usual} ", title, flags=re.IGNORECASE)
    return title.strip()


def _own_title(briefing: Briefing) -> str:
    roles = (entry.role for part, entry in all_entries(briefing.resume) if part.kind in EXPERIENCE)
    return briefing.resume.person.headline or next(filter(None, roles), "")


def _is_titled(area: BankArea, title: str) -> bool:
    words, unspaced = _words(title), comparable(title).replace(" ", "")
    return any(
        _is_chinese_title(comparable(name), unspaced)
        if has_chinese(name)
        else _words(name) <= words
        for name in area.titles
    )


def _is_chinese_title(name: str, title: str) -> bool:
    """运维 is short for 运维工程师."""
    return name in title or (len(title) > 1 and name.startswith(title))


def _words(title: str) -> set[str]:
    """Not stems, by which a nursing assistant would be a nurse."""
    return {word.text.removesuffix("s") for word in split_words(comparable(title))}
