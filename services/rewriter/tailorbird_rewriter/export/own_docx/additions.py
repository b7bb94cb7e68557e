"""Lines that have no neighbour to be set like: an entry's first, and those of a new section."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass

from docx.shared import Length

from tailorbird.v1.resume_pb2 import Entry, Line, Resume, Section
from tailorbird_common.documents.docx_anchors import Element, W
from tailorbird_common.resume.walk import all_entries
from tailorbird_rewriter.export.own_docx.editor import (
    Editor,
    lead_letters,
    paragraph_like,
)
from tailorbird_rewriter.export.own_docx.places import Place, Places, Stretch
from tailorbird_rewriter.export.own_docx.rewording import spell_like
from tailorbird_rewriter.export.word.elements import (
    child_of,
    is_blank,
    without_identity,
    written_paragraphs,
)

_FLOATING = ("{*}anchor", f"{W}pict")


@dataclass(frozen=True)
class Site:
    """Where new lines go, and the user's own lines that they are modelled on."""

    near: Stretch
    beside: Element
    before: bool
    body: Place
    title: Place | None = None

    def write(self, title: Line | None, lines: Sequence[Line], editor: Editor) -> list[Element]:
        is_plain = self.title is not None
        blocks = [self._body_block(line, is_plain=is_plain) for line in lines]
        if self.title and title:
            blocks[:0] = self._title_blocks(self.title, title.text)
        if self.title and (gap := _blank_before(self._level_of(self.title))) is not None:
            blocks.insert(len(blocks) if self.before else 0, _copy(gap))
        editor.touch(self.near)
        editor.add_blocks(blocks, self.beside, before=self.before)
        return blocks

    def _level_of(self, place: Place) -> Element:
        return child_of(self.beside.getparent(), place.elements[0])

    def _title_blocks(self, model: Place, text: str) -> list[Element]:
        text = text.upper() if model.line.text.isupper() else text
        paragraph = paragraph_like(model.first, spell_like(model, text))
        for page_break in paragraph.findall(f"{W}pPr/{W}pageBreakBefore"):
            page_break.getparent().remove(page_break)
        block = self._level_of(model)
        rule = block.getnext()
        is_ruled = is_blank(rule) and rule.find(f"{W}pPr/{W}pBdr") is not None
        return [in_frame_of(block, model, paragraph), *([_copy(rule)] if is_ruled else [])]

    def _body_block(self, line: Line, *, is_plain: bool) -> Element:
        model = self.body
        lead = [] if is_plain else lead_letters(model, line.marker)
        paragraph = paragraph_like(model.first, lead + spell_like(model, line.text))
        if is_plain and model.line.marker:
            without_bullet(paragraph)
        if self.title is None or self.beside.tag != f"{W}tr":
            return paragraph
        # Within a table, the text goes in a row as wide as the title's, but unadorned.
        row = in_frame_of(self._level_of(self.title), self.title, paragraph)
        for node in list(row.iterfind(f"{W}tc/{W}tcPr/*")):
            if node.tag in (f"{W}shd", f"{W}tcBorders"):
                node.getparent().remove(node)
        return row


def without_bullet(paragraph: Element) -> None:
    for node in paragraph.xpath("w:pPr/*[self::w:pStyle or self::w:numPr or self::w:ind]"):
        node.getparent().remove(node)


def site_in_entry(section: Section, entry: Entry, resume: Resume, places: Places) -> Site | None:
    """Under the heading of an entry that has no body, set like a bullet from elsewhere."""
    heading = places.find(entry.heading[-1] if entry.heading else section.title)
    if heading is None or not heading.last.is_last:
        return None
    nearest_first = [*_body_places(resume, places, section), *_body_places(resume, places)]
    models = [place for place in nearest_first if not any(map(str.isalnum, place.line.marker))]
    beside = heading.elements[-1]
    row = next(beside.iterancestors(f"{W}tr"), None)
    if row is not None and len(heading.stretches) > 1:
        is_last_row = next(row.itersiblings(f"{W}tr"), None) is None
        beside = row.getparent() if is_last_row else heading.elements[0]
    return Site(heading.last, beside, False, models[0] if models else heading)


def site_of_section(resume: Resume, places: Places, *, first: bool) -> Site | None:
    """Before the first section or after the last. None where titles float apart from their text."""
    titled = [section for section in resume.sections if section.title.text and section.entries]
    if not titled:
        return None
    section = titled[0 if first else -1]
    lines = [line for entry in section.entries for line in (*entry.heading, *entry.body)]
    title, end = places.find(section.title), places.find(lines[-1]) if lines else None
    if title is None or end is None or not title.fills_paragraphs:
        return None
    parent = _common_parent(title.elements[0], end.elements[-1])
    block = None if parent is None else child_of(parent, title.elements[0])
    if block is None or not _is_only_text(block, title) or len(block.findall(f"{W}tc")) > 1:
        return None
    models = [
        place
        for place in _body_places(resume, places)
        if child_of(parent, place.elements[0]) is not None
    ]
    if not models:
        return None
    body = min(models, key=_unlikeness_to_prose)
    near = title.first if first else end.last
    return Site(near, child_of(parent, near.paragraph.element), first, body, title)


def _unlikeness_to_prose(place: Place) -> tuple[int, bool, int]:
    return len(place.stretches), bool(place.line.marker), -len(place.line.text)


def _body_places(resume: Resume, places: Places, within: Section | None = None) -> Iterator[Place]:
    for section, entry in all_entries(resume):
        if within is None or section == within:
            yield from filter(None, map(places.find, entry.body))


def _common_parent(one: Element, other: Element) -> Element | None:
    """The body, cell, box or table in which one follows the other."""
    shared = next((node for node in one.iterancestors() if node in other.iterancestors()), None)
    if shared is None or child_of(shared, one) is None or child_of(shared, other) is None:
        return None
    return shared


def _is_only_text(block: Element, place: Place) -> bool:
    has_shapes = next(block.iter(*_FLOATING), None) is not None
    return not has_shapes and written_paragraphs(block) == set(place.elements)


def in_frame_of(block: Element, model: Place, paragraph: Element) -> Element:
    """The paragraph, inside a copy of the row or table that its model stands in."""
    if block.tag not in (f"{W}tr", f"{W}tbl"):
        return paragraph
    frame = deepcopy(block)
    place = list(block.iter(f"{W}p")).index(model.elements[0])
    _fill(list(frame.iter(f"{W}p"))[place].getparent(), paragraph)
    return _as_new(frame)


def _blank_before(block: Element) -> Element | None:
    return block.getprevious() if is_blank(block.getprevious()) else None


def row_like(model: Place, text: str, sources: Sequence[Place]) -> Element:
    """A table row with the model's cells or, if the text has other columns, one across them all."""
    original = model.cells[0].getparent()
    row = _copy(original)
    twins = dict(zip(original.findall(f"{W}tc"), row.findall(f"{W}tc"), strict=True))
    parts = text.split("\t")
    if len(parts) == len(model.cells):
        for cell, stretch, part in zip(model.cells, model.stretches, parts, strict=True):
            letters = spell_like(Place(Line(), [stretch]), part, sources)
            _fill(twins[cell], paragraph_like(stretch, letters))
        return row
    first, *rest = twins.values()
    width = sum(cell.width or 0 for cell in twins.values())
    first.grid_span = sum(cell.grid_span for cell in twins.values())
    first.get_or_add_tcPr()._remove_tcW()
    if width:
        first.width = Length(width)
    for cell in rest:
        row.remove(cell)
    _fill(first, paragraph_like(model.first, spell_like(model, text, sources)))
    return row


def _fill(cell: Element, paragraph: Element) -> None:
    cell[:] = [*cell.findall(f"{W}tcPr"), paragraph]


def _copy(block: Element) -> Element:
    return _as_new(deepcopy(block))


def _as_new(copy: Element) -> Element:
    """Pictures and a fixed height suit the original alone."""
    for node in list(copy.iter(f"{W}drawing", f"{W}trHeight")):
        node.getparent().remove(node)
    return without_identity(copy)
