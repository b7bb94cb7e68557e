"""Going through a Resume in reading order."""

from collections.abc import Iterator

from tailorbird.v1.resume_pb2 import Entry, Line, Resume, Section, SectionKind

# The sections whose entries tell of work that the candidate has done.
EXPERIENCE = (
    SectionKind.SECTION_KIND_WORK,
    SectionKind.SECTION_KIND_PROJECTS,
    SectionKind.SECTION_KIND_VOLUNTEER,
)


def all_entries(resume: Resume) -> Iterator[tuple[Section, Entry]]:
    for section in resume.sections:
        for entry in section.entries:
            yield section, entry


def all_lines(resume: Resume) -> Iterator[Line]:
    yield from resume.header
    for section in resume.sections:
        yield from section_lines(section)


def section_lines(section: Section) -> list[Line]:
    title = [section.title] if section.HasField("title") else []
    return title + entry_lines(section)


def entry_lines(section: Section) -> list[Line]:
    return [line for entry in section.entries for line in (*entry.heading, *entry.body)]


def entry_label(section: Section, entry: Entry) -> str:
    """What people call an entry: its employer, its role, or else its section."""
    return entry.organization or entry.role or section.title.text or "Summary"
