"""Years under a job title or in a field, which code counts better than the entailment model."""

import re
from collections.abc import Iterable

from tailorbird.v1.resume_pb2 import Entry, SectionKind
from tailorbird_common.entailment.pairs import Source, shows_skill, supports
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.words import fold, has_chinese
from tailorbird_common.loading import importing
from tailorbird_common.resume.years import jobs_of, running_months
from tailorbird_rewriter.facts import check_lookups, check_readable, heading_of
from tailorbird_rewriter.letters.evidence import Evidence, Jobs
from tailorbird_rewriter.letters.wording import say, words_of

_FIELD = re.compile(
    r"(?:(?: of)? experience)? (?:in|of) ([a-z -]+?)(?: experience)?|的?(\w+?)(?:工作)?经[验历]"
)
_AND = re.compile(r" and |[和及与]")
_I_AM = (
    r"(?:\bi(?: am|'m) (?:now |currently )?(?:an? |the )?"
    r"|我(?:目前|现在)?(?:是|现任)(?:一[名位个])?)"
)
_MOST_WORDS_IN_A_FIELD = 4
# Either wording alone takes a diner for a hotel's kitchen, or a cook for a manager.
_HAS_EXPERIENCE, _WORKED_IN = 0.7, 0.8


def years_as(role: str, jobs: Iterable[Entry], evidence: Evidence) -> int:
    """The whole years in those of the jobs that have this title."""
    return _months_as(role, jobs, evidence) // 12


def count_tenure(clause: str, jobs: Jobs, evidence: Evidence) -> Source | None:
    """The count, if the clause rightly gives years under a title or in a field, and no more.

    With `jobs`, only the time in those counts.
    """
    text = fold(clause)
    held = [at for at in jobs_of(evidence.sources.resume) if not jobs or at.id in jobs]
    titles = [(found, at.role) for at in held if at.role and (found := _title_in(text, at.role))]
    numbers = analyse(clause).numbers
    if [at.dimension for at in numbers] != ["time"]:
        return None
    if not titles:
        return _count_in_field(clause, held, evidence)
    title, role = max(titles, key=lambda at: len(at[0][0]))
    spans = [title.span(), (numbers[0].start, numbers[0].end)]
    spans += [(at.start, at.end) for at in evidence.named_jobs(clause)]
    rest = "".join(" " if any(a <= i < b for a, b in spans) else c for i, c in enumerate(text))
    if _says_more(rest):
        return None
    return _if_right(numbers[0].text, _months_as(role, held, evidence), role, evidence)


def ended_title(text: str, evidence: Evidence) -> str:
    """The words that claim as today's a title which only an earlier job had, if any.

    The latest job, a summary or a licence may give it as their trade.
    """
    sources, jobs = evidence.sources, jobs_of(evidence.sources.resume)
    trades = [at.role for at in jobs if at.period.ongoing or at is jobs[0]]
    trades += [sources.resume.person.headline, *(at.text for at in evidence.licences)]
    trades += sources.texts_of([SectionKind.SECTION_KIND_SUMMARY])
    titles = (fold(part).strip() for job in jobs for part in job.role.split("/"))
    for title in (at for at in titles if at not in fold("\n".join(trades))):
        if found := re.search(rf"{_I_AM}{re.escape(title)}(?![a-z]|出身)", fold(text)):
            return text[found.start() : found.end()]
    return ""


def _count_in_field(clause: str, jobs: list[Entry], evidence: Evidence) -> Source | None:
    """A job counts by its title and employer alone, for one line of it makes no years."""
    text, [years] = fold(clause), analyse(clause).numbers
    found = _FIELD.fullmatch(text[years.end :].rstrip(" ,.。"))
    if not found or _says_more(text[: years.start]) or evidence.named_jobs(clause):
        return None
    field = found[1] or found[2]
    if not _says_more(field) or len(analyse(field).words) > _MOST_WORDS_IN_A_FIELD:
        return None
    counted = _jobs_in(field, jobs)
    months = max(running_months(counted, evidence.sources.working.today), default=0)
    roles = ", ".join(dict.fromkeys(at.role for at in counted))
    return _if_right(years.text, months, roles, evidence) if months else None


def _jobs_in(field: str, jobs: list[Entry]) -> list[Entry]:
    """Of "A and B", those in either, as long as each has a job."""
    with importing:
        from tailorbird_common.entailment.model import judge

    def shows(job: Entry, name: str) -> bool:
        return judge([shows_skill(Source(heading_of(job)), name)])[0].entailed >= _HAS_EXPERIENCE

    parts = _AND.split(field)
    either = ("或" if has_chinese(field) else " or ").join(parts)
    claim = f"从事{either}工作" if has_chinese(field) else f"Worked in {either}"
    jobs = [at for at in jobs if at.role and shows(at, either)]
    said = judge([supports([Source(heading_of(at))], claim) for at in jobs]) if jobs else []
    jobs = [job for job, at in zip(jobs, said, strict=True) if at.entailed >= _WORKED_IN]
    return jobs if all(any(shows(job, part) for job in jobs) for part in parts) else []


def _says_more(text: str) -> bool:
    return re.search(r"\w", words_of("tenure").sub("", text)) is not None


def _if_right(said: str, months: int, role: str, evidence: Evidence) -> Source | None:
    years, language = f"{months // 12}{'+' * bool(months % 12)}", evidence.sources.working.language
    count = Source(say(language, "years_in_role", years=years, role=role))
    return None if any(check_lookups(Source(""), said, [count], check_readable)) else count


def _title_in(text: str, role: str) -> re.Match[str] | None:
    """Whole, for an assistant manager has no years as a manager. A 仓库管理员 does 仓库管理."""
    return re.search(re.sub("([员师])$", r"\1?", re.escape(fold(role))), text)


def _months_as(role: str, jobs: Iterable[Entry], evidence: Evidence) -> int:
    titled = (at for at in jobs if fold(at.role) == fold(role))
    return max(running_months(titled, evidence.sources.working.today), default=0)
