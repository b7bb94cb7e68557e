"""Lines with no neighbour to copy a style from: an entry's first, and those of a new section."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass

from docx.shared import Length

from tailorbird.v1.resume_pb2 import Entry, Line, Resume, Section
from tailorbird_common.documents.docx_anchors import Element, W
from tailorbird_common.resume.walk import all_entries, entry_lines
from tailorbird_rewriter.export.own_docx.text.line_positions import Location, Locations, Segment
from tailorbird_rewriter.export.own_docx.text.rewording import chars_like
from tailorbird_rewriter.export.own_docx.writing.editor import Editor, marker_chars, paragraph_like
from tailorbird_rewriter.export.word.elements import (
    child_of,
    is_blank,
    is_rule,
    remove_all,
    without_identity,
    written_paragraphs,
)

_FLOATING = ("{*}anchor", f"{W}pict")


@dataclass(frozen=True)
class InsertionSite:
    """Where new lines go, and the user's own lines that are their templates."""

    near: Segment
    beside: Element
    before: bool
    body: Location
    title: Location | None = None

    def write(self, title: Line | None, lines: Sequence[Line], editor: Editor) -> list[Element]:
        is_plain = self.title is not None
        blocks = [self._body_block(line, is_plain=is_plain) for line in lines]
        if self.title and title:
            blocks[:0] = self._title_blocks(self.title, title.text)
        if self.title and (gap := _blank_before(self._level_of(self.title))) is not None:
            blocks.insert(len(blocks) if self.before else 0, _copy(gap))
        editor.prepare(self.near)
        editor.add_blocks(blocks, self.beside, before=self.before)
        return blocks

    def _level_of(self, location: Location) -> Element:
        return child_of(self.beside.getparent(), location.elements[0])

    def _title_blocks(self, template: Location, text: str) -> list[Element]:
        text = text.upper() if template.line.text.isupper() else text
        paragraph = paragraph_like(template.first, chars_like(template, text))
        remove_all(paragraph.findall(f"{W}pPr/{W}pageBreakBefore"))
        block = self._level_of(template)
        rule = block.getnext()
        return [in_frame_of(block, template, paragraph), *([_copy(rule)] if is_rule(rule) else [])]

    def _body_block(self, line: Line, *, is_plain: bool) -> Element:
        template = self.body
        lead = [] if is_plain else marker_chars(template, line.marker)
        paragraph = paragraph_like(template.first, lead + chars_like(template, line.text))
        if is_plain and template.line.marker:
            without_bullet(paragraph)
        if self.title is None or self.beside.tag != f"{W}tr":
            return paragraph
        # Within a table, the text goes in a row like the title's, without shading or borders.
        row = in_frame_of(self._level_of(self.title), self.title, paragraph)
        remove_all(row.iterfind(f"{W}tc/{W}tcPr/{W}shd"))
        remove_all(row.iterfind(f"{W}tc/{W}tcPr/{W}tcBorders"))
        return row


def without_bullet(paragraph: Element) -> None:
    remove_all(paragraph.xpath("w:pPr/*[self::w:pStyle or self::w:numPr or self::w:ind]"))


def site_in_entry(
    section: Section, entry: Entry, resume: Resume, locations: Locations
) -> InsertionSite | None:
    """Under the heading of an entry that has no body, styled like a bullet from elsewhere."""
    heading = locations.find(entry.heading[-1] if entry.heading else section.title)
    if heading is None or not heading.last.is_last:
        return None
    nearest_first = [
        *_bodies(resume, locations, section),
        *_bodies(resume, locations),
    ]
    templates = [each for each in nearest_first if not any(map(str.isalnum, each.line.marker))]
    beside = heading.elements[-1]
    row = next(beside.iterancestors(f"{W}tr"), None)
    if row is not None and len(heading.segments) > 1:
        is_last_row = next(row.itersiblings(f"{W}tr"), None) is None
        beside = row.getparent() if is_last_row else heading.elements[0]
    return InsertionSite(heading.last, beside, False, templates[0] if templates else heading)


def site_of_section(resume: Resume, locations: Locations, *, first: bool) -> InsertionSite | None:
    """Before the first section or after the last. None where titles float apart from their text."""
    titled = [section for section in resume.sections if section.title.text and section.entries]
    if not titled:
        return None
    section = titled[0 if first else -1]
    lines = entry_lines(section)
    title, end = locations.find(section.title), locations.find(lines[-1]) if lines else None
    if title is None or end is None or not title.fills_paragraphs:
        return None
    parent = _common_parent(title.elements[0], end.elements[-1])
    block = None if parent is None else child_of(parent, title.elements[0])
    if block is None or not _is_only_text(block, title) or len(block.findall(f"{W}tc")) > 1:
        return None
    bodies = _bodies(resume, locations)
    templates = [each for each in bodies if child_of(parent, each.elements[0]) is not None]
    if not templates:
        return None
    body = min(templates, key=_unlikeness_to_prose)
    near = title.first if first else end.last
    return InsertionSite(near, child_of(parent, near.paragraph.element), first, body, title)


def _unlikeness_to_prose(location: Location) -> tuple[int, bool, int]:
    return len(location.segments), bool(location.line.marker), -len(location.line.text)


def _bodies(
    resume: Resume, locations: Locations, within: Section | None = None
) -> Iterator[Location]:
    for section, entry in all_entries(resume):
        if within is None or section == within:
            yield from filter(None, map(locations.find, entry.body))


def _common_parent(one: Element, other: Element) -> Element | None:
    """The body, cell, box or table in which one follows the other."""
    shared = next((node for node in one.iterancestors() if node in other.iterancestors()), None)
    if shared is None or child_of(shared, one) is None or child_of(shared, other) is None:
        return None
    return shared


def _is_only_text(block: Element, location: Location) -> bool:
    has_shapes = next(block.iter(*_FLOATING), None) is not None
    return not has_shapes and written_paragraphs(block) == set(location.elements)


def in_frame_of(block: Element, template: Location, paragraph: Element) -> Element:
    """The paragraph, inside a copy of the row or table that its template stands in."""
    if block.tag not in (f"{W}tr", f"{W}tbl"):
        return paragraph
    frame = deepcopy(block)
    index = list(block.iter(f"{W}p")).index(template.elements[0])
    _fill(list(frame.iter(f"{W}p"))[index].getparent(), paragraph)
    return _as_new(frame)


def _blank_before(block: Element) -> Element | None:
    return block.getprevious() if is_blank(block.getprevious()) else None


def row_like(template: Location, text: str, sources: Sequence[Location]) -> Element:
    """A row with the template's cells or, if the text has other columns, one wide cell."""
    original = template.cells[0].getparent()
    row = _copy(original)
    copies = dict(zip(original.findall(f"{W}tc"), row.findall(f"{W}tc"), strict=True))
    parts = text.split("\t")
    if len(parts) == len(template.cells):
        for cell, segment, part in zip(template.cells, template.segments, parts, strict=True):
            chars = chars_like(Location(Line(), [segment]), part, sources)
            _fill(copies[cell], paragraph_like(segment, chars))
        return row
    first, *rest = copies.values()
    width = sum(cell.width or 0 for cell in copies.values())
    first.grid_span = sum(cell.grid_span for cell in copies.values())
    first.get_or_add_tcPr()._remove_tcW()
    if width:
        first.width = Length(width)
    for cell in rest:
        row.remove(cell)
    _fill(first, paragraph_like(template.first, chars_like(template, text, sources)))
    return row


def _fill(cell: Element, paragraph: Element) -> None:
    cell[:] = [*cell.findall(f"{W}tcPr"), paragraph]


def _copy(block: Element) -> Element:
    return _as_new(deepcopy(block))


def _as_new(copy: Element) -> Element:
    """Strip a copy of its pictures and its fixed height, which suit only the original."""
    remove_all(copy.iter(f"{W}drawing", f"{W}trHeight"))
    return without_identity(copy)
