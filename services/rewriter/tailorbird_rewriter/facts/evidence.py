"""What a resume gives in support of a summary or a list of skills."""

from datetime import date

from tailorbird.v1.resume_pb2 import Entry, Resume, SectionKind
from tailorbird_common.entailment.pairs import Source
from tailorbird_common.language.dates import month_span
from tailorbird_common.resume.walk import all_entries
from tailorbird_common.resume.years import jobs_of, months_worked

OVERVIEWS = (SectionKind.SECTION_KIND_SUMMARY, SectionKind.SECTION_KIND_SKILLS)
"""The sections that speak of the whole career, and so may draw on all of it."""
LISTS = (
    SectionKind.SECTION_KIND_SKILLS,
    SectionKind.SECTION_KIND_LANGUAGES,
    SectionKind.SECTION_KIND_CERTIFICATES,
)


def heading_of(entry: Entry) -> str:
    named = ", ".join(filter(None, (entry.role, entry.organization)))
    return named or " ".join(line.text for line in entry.heading)


def resume_evidence(resume: Resume, today: date) -> list[Source]:
    """Every line, under its job's heading, and the time worked in each job and in all."""
    sources = [Source(line.text) for line in resume.header]
    for _, entry in all_entries(resume):
        sources += [Source(line.text, heading_of(entry)) for line in [*entry.heading, *entry.body]]
    for job in jobs_of(resume):
        sources += [Source(text, heading_of(job)) for text in time_in_role(resume, today, job)]
    return sources + list(map(Source, time_worked(resume, today)))


def time_in_role(resume: Resume, today: date, job: Entry) -> list[str]:
    """Worded with the job's title, or else "4 years of payroll experience" would not follow."""
    return time_worked(resume, today, job, job.role)[:1]


def time_worked(resume: Resume, today: date, job: Entry | None = None, role: str = "") -> list[str]:
    """In one job or in all, in years and then in months."""
    months = len(month_span(job.period, today)) if job else months_worked(resume, today)
    years, remainder = divmod(months, 12)
    if resume.language == "zh":
        in_years, in_months, experience = "年", "个月", f"{role or '工作'}经验"
    else:
        in_years, in_months, experience = " years", " months", f" of {role or 'work'} experience"
    times = [f"{years}{'+' if remainder else ''}{in_years}"] if years else []
    times += [f"{months}{in_months}"] if remainder else []
    return [time + experience for time in times]
