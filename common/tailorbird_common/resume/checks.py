"""Signs that a resume was misread or mistyped. Each is a notice, and nothing is dropped for one."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

from tailorbird.v1 import resume_pb2 as pb
from tailorbird.v1.progress_pb2 import Notice
from tailorbird.v1.resume_pb2 import Entry, Resume
from tailorbird_common.language.dates import EARLIEST_YEAR, ends_before_it_starts, find_periods
from tailorbird_common.language.words import fold, has_chinese
from tailorbird_common.resume.walk import all_entries

_MESSAGES = {
    "NAME_NOT_FOUND": "No name was found.",
    "HISTORY_NOT_FOUND": "No job, project or school was found; check that this is a resume.",
    "SCHOOL_UNNAMED": "An education entry names no school.",
    "END_BEFORE_START": "An entry ends before it starts.",
    "ENTRY_REPEATED": "An entry appears under both work and projects.",
    "NO_JOBS_FOUND": (
        "No job was found. If the resume has jobs, put them under a title such as Experience, "
        "each with its role, employer and dates on a line above its bullets."
    ),
    "BROKEN_LINES": (
        "Sentences seem to be split where each printed line ended. Join each bullet into one "
        "line, or give the Word file or PDF that the text was copied from."
    ),
    "DATES_UNLIKELY": "An entry has a year that looks mistyped; check its dates and correct them.",
}
_HISTORY = (
    pb.SECTION_KIND_WORK,
    pb.SECTION_KIND_PROJECTS,
    pb.SECTION_KIND_EDUCATION,
    pb.SECTION_KIND_VOLUNTEER,
)
# In years. A degree may be due long after any contract would end.
_FURTHEST_AHEAD, _FURTHEST_GRADUATION, _RECENT_GRADUATION = 3, 8, 2
_FEWEST_BREAKS = 3
_SHORTEST_FULL_LINE = 40  # bytes, so that Chinese counts for more
_ENDINGS = tuple(".!?;:。！？；：")


def update_notices(resume: Resume) -> None:
    kept = [notice for notice in resume.notices if notice.code not in _MESSAGES]
    found = [
        Notice(code=code, message=_MESSAGES[code], target_id=target)
        for code, target in (*_wrong_fields(resume), *_misreadings(resume, date.today().year))
    ]
    del resume.notices[:]
    resume.notices.extend([*kept, *found])


def _wrong_fields(resume: Resume) -> Iterator[tuple[str, str]]:
    if not resume.person.name:
        yield "NAME_NOT_FOUND", ""
    entries = list(all_entries(resume))
    if not any(section.kind in _HISTORY for section, _ in entries):
        yield "HISTORY_NOT_FOUND", ""
    jobs = {
        identity
        for section, entry in entries
        if section.kind == pb.SECTION_KIND_WORK
        for identity in _identities(entry)
    }
    for section, entry in entries:
        if section.kind == pb.SECTION_KIND_EDUCATION and not entry.organization:
            yield "SCHOOL_UNNAMED", entry.id
        if ends_before_it_starts(entry.period):
            yield "END_BEFORE_START", entry.id
        if section.kind == pb.SECTION_KIND_PROJECTS and not jobs.isdisjoint(_identities(entry)):
            yield "ENTRY_REPEATED", entry.id


def _identities(entry: Entry) -> Iterator[tuple[str, ...]]:
    """Two entries are the same if they share a name and dates, or all of their text."""
    if entry.organization:
        yield fold(entry.organization), entry.period.start, entry.period.end
    if entry.body:
        yield tuple(fold(line.text) for line in entry.body)


def _misreadings(resume: Resume, this_year: int) -> Iterator[tuple[str, str]]:
    if _has_lost_its_jobs(resume, this_year):
        yield "NO_JOBS_FOUND", ""
    if _has_broken_lines([entry for _, entry in all_entries(resume)]):
        yield "BROKEN_LINES", ""
    for section, entry in all_entries(resume):
        is_study = section.kind == pb.SECTION_KIND_EDUCATION
        latest = this_year + (_FURTHEST_GRADUATION if is_study else _FURTHEST_AHEAD)
        if not all(EARLIEST_YEAR <= year <= latest for year in _years(entry)):
            yield "DATES_UNLIKELY", entry.id


def _years(entry: Entry) -> list[int]:
    return [int(each[:4]) for each in (entry.period.start, entry.period.end) if each[:4].isdigit()]


def _has_lost_its_jobs(resume: Resume, this_year: int) -> bool:
    """A student may have had none, so there must be a sign that there were some."""
    entries = list(all_entries(resume))
    work = [entry for section, entry in entries if section.kind == pb.SECTION_KIND_WORK]
    if any(entry.role or entry.organization for entry in work):
        return False
    # One line there may only say "None yet".
    if sum(len(entry.heading) + len(entry.body) for entry in work) > 1:
        return True
    schools = [entry for section, entry in entries if section.kind == pb.SECTION_KIND_EDUCATION]
    if any(school.period.ongoing for school in schools):
        return False
    if years := [year for school in schools for year in _years(school)]:
        return max(years) < this_year - _RECENT_GRADUATION
    lines = (line for _, entry in entries for line in entry.body)
    return any(dates.is_range for line in lines for dates in find_periods(line.text))


def _has_broken_lines(entries: Sequence[Entry]) -> bool:
    bodies = [[line.text for line in entry.body if line.text] for entry in entries]
    width = max((len(text.encode()) for body in bodies for text in body), default=0)
    breaks = sum(_runs_on(*pair, width) for body in bodies for pair in pairwise(body))
    return breaks >= _FEWEST_BREAKS


def _runs_on(above: str, text: str, width: int) -> bool:
    """Whether a sentence stops short on one line and goes on in the next."""
    length = len(above.encode())
    if length < _SHORTEST_FULL_LINE or above.endswith(_ENDINGS):
        return False
    if has_chinese(above):
        # With no capitals to go by, the line must be as full as any, and the next must end it.
        return length > 0.9 * width and text.endswith(_ENDINGS)
    return above[0].isupper() and text.partition(" ")[0].islower() and text[0].islower()
