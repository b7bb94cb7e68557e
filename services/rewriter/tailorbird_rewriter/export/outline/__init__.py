"""A resume as a flat list of styled lines, from which every new document is written."""

from tailorbird.v1.resume_pb2 import Resume, Section, SectionKind
from tailorbird_common.resume.json_resume import SECTION_KEYS, section_title
from tailorbird_rewriter.export.outline.body import body_lines
from tailorbird_rewriter.export.outline.header import header_lines
from tailorbird_rewriter.export.outline.headings import HeadingLayout, heading_lines
from tailorbird_rewriter.export.outline.lines import LineKind, OutlineLine, Span, spans_of, text_of


def outline(resume: Resume, headings: HeadingLayout = "stacked") -> list[OutlineLine]:
    """Every line that has text, in reading order, but for the title of an empty section."""
    lines = header_lines(resume)
    for index, section in enumerate(resume.sections):
        content = []
        for entry in section.entries:
            content += heading_lines(section, entry, headings)
            content += body_lines(section, entry, resume.language)
        if not any(line.cells for line in content):
            lines += _misread_title(section)
        elif title := _title(resume, index):
            lines.append(OutlineLine(LineKind.TITLE, [title]))
        lines += content
    return [line for line in lines if line.cells]


def _misread_title(section: Section) -> list[OutlineLine]:
    """With nothing under it, a title of no known kind may be a fact, such as "CDL CLASS A"."""
    if section.title.text and section.kind == SectionKind.SECTION_KIND_OTHER:
        return [OutlineLine(LineKind.PARAGRAPH, [spans_of(section.title)], opens_entry=True)]
    return []


def _title(resume: Resume, index: int) -> list[Span]:
    sections = list(resume.sections)
    section = sections[index]
    title = spans_of(section.title)
    if not title and _needs_title(sections, index):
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
        above = sections[index - 1]
        has_lines = any(entry.heading or entry.body for entry in above.entries)
        return not (has_lines and _same_known_kind(section, above))
    return sum(_same_known_kind(section, other) for other in sections) == 1


def _same_known_kind(one: Section, other: Section) -> bool:
    return one.kind == other.kind != SectionKind.SECTION_KIND_OTHER
