"""Years of experience, overall and in one field."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import pairwise

from tailorbird.v1.resume_pb2 import Entry
from tailorbird_common.entailment.pairs import Source
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.words import fold, is_stop_word
from tailorbird_common.resume.years import running_months
from tailorbird_scorer.matching.meaning import ENTRY_TO_JOB
from tailorbird_scorer.matching.other_words import (
    MET,
    PERHAPS,
    find_in_other_words,
    weigh_by_nearness,
)
from tailorbird_scorer.matching.pair import Pair
from tailorbird_scorer.matching.prepared_job import Option
from tailorbird_scorer.matching.proofs import find_proofs, first_shown
from tailorbird_scorer.matching.skills import assess_skill
from tailorbird_scorer.matching.verdict import LISTED_CREDIT, SAME, Verdict

_RELATED_JOB, _LIKE_JOB = 0.4, 0.75
# What a month earns in a job that resembles the field but does not show it.
_NEAR_JOB = 0.35
_MOST_JOBS_ASKED_ABOUT = 4
_YEARS_OF_A_LEVEL = {
    "intern": 0,
    "junior": 0,
    "senior": 5,
    "lead": 5,
    "principal": 8,
    "executive": 10,
}
_USUAL_YEARS = 3


def assess_years(option: Option, pair: Pair) -> Verdict:
    """Only jobs that show the field count. With no field, those of the posting's trade do."""
    years = option.requirement.years
    if not pair.resume.months_worked:
        return _claimed_years(option, pair)
    if not option.subject:
        return related_years(years, pair)
    sure, unsure, resembling = [], [], []
    for job, chance, likeness in _jobs_in_field(option, pair):
        resembling += [job] * (likeness >= _RELATED_JOB)
        unsure += [job] * (chance >= PERHAPS or _is_titled_for(job, option, pair))
        sure += [job] * (chance >= MET)
        if (verdict := count_years(years, sure, pair)).is_met:
            return verdict
    verdict = count_years(years, sure, pair)
    near = count_years(years, [*unsure, *resembling], pair)
    credit = verdict.credit + _NEAR_JOB * (near.credit - verdict.credit)
    # A field may be the trade's own word for its work, if the vocabulary lacks it or if it is broad
    # and one job shows it. A speciality, as intensive care is within nursing, must be shown.
    is_speciality = option.term and (option.term.implies or not sure)
    can_tell = not (is_speciality or option.needs_naming or pair.is_another_trade)
    unsure += [job for fit, job in pair.jobs_by_fit if can_tell and fit >= _RELATED_JOB]
    # A summary or a list may claim the field without saying in which jobs.
    if count_years(years, unsure, pair).is_met or (
        near.is_met and assess_skill(option, pair).is_met
    ):
        # The candidate is asked about a job that is in doubt.
        doubtful = [job for job in (*unsure, *resembling) if job not in sure]
        index = count_years(years, doubtful, pair).line_index
        return Verdict(False, credit, near.closeness, index, verdict.words, perhaps=True)
    return verdict._replace(credit=credit)


def _is_titled_for(job: Entry, option: Option, pair: Pair) -> bool:
    """Whether a title in the posting's trade has half of the field's words, in the same form."""
    words = {at.text for at in analyse(fold(option.subject)).words if not is_stop_word(at.text)}
    shared = words & {at.text for at in analyse(fold(job.role)).words}
    can_tell = bool(shared) and not (option.needs_naming or pair.is_another_trade)
    return can_tell and 2 * len(shared) >= len(words)


def related_years(years: float, pair: Pair) -> Verdict:
    ranked = pair.jobs_by_fit
    verdict = count_years(years, [job for fit, job in ranked if fit >= _RELATED_JOB], pair)
    if not verdict.is_met and not pair.is_another_trade:
        overall = count_years(years, [job for _, job in ranked], pair)
        if overall.is_met:
            return verdict._replace(line_index=overall.line_index, perhaps=True)
    return verdict


def level_fit(pair: Pair) -> float:
    """How much of the experience that the job's level takes is there, in jobs like this one."""
    posting, resume = pair.job.parsed, pair.resume
    asked = [requirement.years for requirement in posting.requirements if requirement.required]
    wanted = 12 * max(_YEARS_OF_A_LEVEL.get(posting.level, _USUAL_YEARS), *asked, 0)
    if not wanted or not resume.months_worked:
        return pair.trade_fit * (1 if not wanted else _NEAR_JOB)
    ranked = pair.jobs_by_fit
    totals = [min(wanted, at) for at in running_months((job for _, job in ranked), resume.today)]
    added = (total - before for before, total in pairwise([0, *totals]))
    return float(sum(fit * months for (fit, _), months in zip(ranked, added, strict=True)) / wanted)


def count_years(years: float, jobs: Collection[Entry], pair: Pair) -> Verdict:
    """A month in two jobs counts once. The first job is cited."""
    resume, wanted = pair.resume, max(1, round(12 * years))
    if not (months := max(running_months(jobs, resume.today), default=0)):
        return Verdict()
    first = next(iter(jobs))
    index = resume.heading_index(first, first.role or first.period.text)
    share, length = min(1.0, months / wanted), _length(months, pair.job.parsed.language)
    return Verdict(months >= wanted, share, share, index, length, SAME)


def _jobs_in_field(option: Option, pair: Pair) -> Iterator[tuple[Entry, float, float]]:
    """Each job, the likeliest first, with the chance that it shows the field, and its likeness."""
    resume, named = pair.resume, defaultdict(list)
    for proof in find_proofs(option, resume):
        if proof.line_index is not None:
            named[resume.lines[proof.line_index].entry_id].append(proof)
    likeness = ENTRY_TO_JOB.credits(resume.job_vectors @ pair.job.option_vectors[option.row])
    likeness = (likeness * pair.job_fits) ** 0.5 * (not option.needs_naming)
    jobs = zip(resume.jobs, likeness.tolist(), strict=True)
    ranked = sorted(jobs, key=lambda at: (at[0].id not in named, -at[1]))
    for rank, (job, alike) in enumerate(ranked):
        if first_shown(named[job.id], option, pair):
            yield job, 1.0, alike
        elif option.needs_naming or pair.is_another_trade or rank >= _MOST_JOBS_ASKED_ABOUT:
            yield job, 0.0, alike
        else:
            mere = {proof.line_index for proof in named[job.id] if proof.line_index is not None}
            # A job that only mentions the thing owes its likeness to that mention.
            alike *= not mere
            yield job, _chance_in_other_words(job, alike, option, pair, mere), alike


def _chance_in_other_words(
    job: Entry, likeness: float, option: Option, pair: Pair, mere: set[int]
) -> float:
    by_title = pair.entailment.ask(Source(job.role), option.subject).chance if job.role else 0.0
    if by_title >= MET:
        return by_title
    lines = enumerate(pair.resume.lines)
    others = {index for index, at in lines if at.entry_id != job.id or not at.is_body}
    found = find_in_other_words(option, pair, others | mere, 1 + (likeness >= _LIKE_JOB))
    # One line makes no years of a job that is otherwise unlike the field.
    return max(by_title, weigh_by_nearness(found.chance, likeness) if found else 0.0)


def _claimed_years(option: Option, pair: Pair) -> Verdict:
    """With no dates to count, the summary's word is taken, as a listed skill is."""
    shown = assess_skill(option, pair) if option.subject else Verdict(not pair.is_another_trade)
    if not shown.is_met:
        return Verdict()
    if not pair.resume.claimed_years:
        return Verdict(False, 0, _NEAR_JOB, shown.line_index, perhaps=shown.line_index is not None)
    claimed, index = pair.resume.claimed_years
    share = min(1.0, claimed / (option.requirement.years or claimed))
    length = _length(12 * claimed, pair.job.parsed.language)
    return Verdict(share == 1, LISTED_CREDIT * share, share, index, length, SAME)


def _length(months: int, language: str) -> str:
    years, months = divmod(months, 12)
    if language == "zh":
        return f"{years}年" * bool(years) + f"{months}个月" * bool(months)
    parts = ((years, "year"), (months, "month"))
    return " ".join(f"{count} {unit}{'s' * (count > 1)}" for count, unit in parts if count)
