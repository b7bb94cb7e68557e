"""A resume as a flat list of styled lines, from which every new document is written."""

from tailorbird.v1.resume_pb2 import Resume, Section, SectionKind
from tailorbird_common.resume.json_resume import SECTION_KEYS, section_title
from tailorbird_rewriter.export.outline.body import body_lines
from tailorbird_rewriter.export.outline.header import header_lines
from tailorbird_rewriter.export.outline.headings import HeadingLayout, heading_lines
from tailorbird_rewriter.export.outline.lines import LineKind, OutlineLine, Span, spans_of, text_of


def outline(resume: Resume, headings: HeadingLayout = "stacked") -> list[OutlineLine]:
    """Every line that has text, in reading order."""
    lines = header_lines(resume)
    for index, section in enumerate(resume.sections):
        if title := _title(resume, index):
            lines.append(OutlineLine(LineKind.TITLE, [title]))
        for entry in section.entries:
            lines += heading_lines(section, entry, headings)
            lines += body_lines(section, entry, resume.language)
    return [line for line in lines if line.cells]


def _title(resume: Resume, index: int) -> list[Span]:
    sections = list(resume.sections)
    section = sections[index]
    is_bare = not any(entry.heading or entry.body for entry in section.entries)
    if is_bare and any(map(_same_known_kind, [section], sections[index + 1 :])):
        return []
    title = spans_of(section.title)
    if not title and not is_bare and _needs_title(sections, index):
        title = [Span(section_title(SECTION_KEYS.get(section.kind, ""), resume.language))]
    text = text_of(title).replace("\t", " ").rstrip(":： ")
    capitals = sum(each.title.text.isupper() for each in sections)
    if 2 * capitals > len(sections):
        text = text.upper()
    return [Span(text, url=title[0].url)] if text else []


def _needs_title(sections: list[Section], index: int) -> bool:
    """Without one, it would read as a part of the header or of the section before it."""
    section = sections[index]
    if index:
        return not _same_known_kind(section, sections[index - 1])
    return sum(_same_known_kind(section, other) for other in sections) == 1


def _same_known_kind(one: Section, other: Section) -> bool:
    return one.kind == other.kind != SectionKind.SECTION_KIND_OTHER
