"""A first resume, from the answers to a few questions."""

from tailorbird.v1 import resume_pb2 as pb
from tailorbird.v1.resume_pb2 import Correction, Entry, EntryAnswers, Period, Resume, ResumeAnswers
from tailorbird_common.language.markers import without_marker
from tailorbird_common.language.writing import language_by_script, writing
from tailorbird_common.resume.corrections import correct_resume
from tailorbird_common.resume.date_style import write_period
from tailorbird_common.resume.fields import changed_period
from tailorbird_common.resume.json_resume import SECTION_KINDS, section_title
from tailorbird_common.resume.lines import new_id, new_line
from tailorbird_common.resume.parts import PERSON, bad_request

_MOST_BYTES = 50_000


def compose(answers: ResumeAnswers) -> Resume:
    if answers.ByteSize() > _MOST_BYTES:
        raise bad_request(f"The answers can have at most {_MOST_BYTES:,} bytes.")
    if not answers.name.strip():
        raise bad_request("A resume needs a name.")
    names = [answers.name, *(at.organization + at.role for at in (*answers.jobs, *answers.schools))]
    person = [
        Correction(target_id=PERSON, field=field, value=getattr(answers, field))
        for field in ("name", "email", "phone", "location")
    ]
    resume = correct_resume(Resume(language=language_by_script("".join(names))), person)
    skills = [EntryAnswers(lines=answers.skills)]
    for kind, given in (("work", answers.jobs), ("education", answers.schools), ("skills", skills)):
        entries = [_entry(resume, one, "" if kind == "skills" else "•") for one in given]
        if entries := [entry for entry in entries if entry.heading or entry.body]:
            title = new_line(resume, section_title(kind, resume.language))
            section = pb.Section(id=new_id(resume, "s"), kind=SECTION_KINDS[kind], title=title)
            section.entries.extend(entries)
            resume.sections.append(section)
    return resume


def _entry(resume: Resume, given: EntryAnswers, marker: str) -> Entry:
    entry = Entry(id=new_id(resume, "e"))
    for name in ("organization", "role", "degree", "major"):
        setattr(entry, name, _tidy(getattr(given, name)))
    start, end = _tidy(given.start), _tidy(given.end)
    if start or end:
        # A start alone would be read as going on until today.
        period = changed_period(Period(), {"start": start, "end": end} if end else {"end": start})
        period.text = write_period(period, Period(), [], resume.language)
        entry.period.CopyFrom(period)
    separator = writing(resume.language).degree_separator
    what = separator.join(filter(None, [entry.role, entry.degree, entry.major]))
    heading = [entry.organization, "\t".join(filter(None, [what, entry.period.text]))]
    entry.heading.extend(new_line(resume, text) for text in heading if text)
    for text in filter(None, map(_tidy, given.lines)):
        entry.body.append(new_line(resume, without_marker(text)))
        entry.body[-1].marker = marker
    return entry


def _tidy(text: str) -> str:
    return " ".join(text.split())
