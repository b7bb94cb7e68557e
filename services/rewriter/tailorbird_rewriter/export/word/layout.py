"""Estimates how tall text is in a DOCX, which stores no positions. Lengths are in points."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache

from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from lxml import etree

from tailorbird_common.caching import cached_property
from tailorbird_common.documents.docx_anchors import Element, W, index_paragraphs
from tailorbird_common.documents.docx_boxes import Area, Sheet, locate_text_box
from tailorbird_common.documents.docx_styles import (
    EMU_PER_POINT,
    TWIPS_PER_POINT,
    Styles,
    grid_pitch,
    list_levels,
    number,
)
from tailorbird_common.language.words import has_chinese
from tailorbird_rewriter.export.word.wrapping import Font, count_lines, find_font

_CELL_PADDING = 10.8
_BOX_PADDING = {"l": 7.2, "r": 7.2, "t": 3.6, "b": 3.6}
_THEME_FONT = re.compile(r'(major|minor)Font>\s*<\w+:latin typeface="([^"]*)"')
_ON = ("on", "1", "true")


@dataclass(frozen=True)
class ParagraphMetrics:
    """What decides a paragraph's height. `room` and `tracking` are in ems."""

    font: Font
    room: float
    tracking: float
    line_height: float
    space_around: float

    def height(self, text: str, widening: float = 0) -> float:
        lines = count_lines(text, self.room, self.font.width * (1 + widening), self.tracking)
        return lines * self.line_height + self.space_around


class LayoutEstimate:
    """Measures a document before it is changed."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.body = document.element.body
        self._styles = Styles(document)
        self.paragraphs = index_paragraphs(document)
        self._by_element = {each.element: each for each in self.paragraphs.values()}
        self._known_metrics: dict[tuple[object, ...], ParagraphMetrics] = {}
        self.metrics = cache(self._find_metrics)
        self._own_height = cache(self._paragraph_height)
        self.sheet = Sheet.of(self.body.find(f"{W}sectPr"))
        self._grid = grid_pitch(self.body.find(f"{W}sectPr"))

    def pages(self, growth: Mapping[Element, float] = {}, stretch: float = 1) -> int:
        """`growth` adds to the height of some paragraphs, and `stretch` multiplies that of all."""
        return max((page for page, _ in self._flow(growth, stretch).values()), default=1)

    def top_of(self, node: Element) -> tuple[int, float]:
        """The page of the body's paragraph or table that holds the node, and its top there."""
        holders = (each for each in (node, *node.iterancestors()) if each in self._positions)
        page, top = self._positions.get(next(holders, None), (1, 0))
        return page, self.sheet.text.top + top

    def area_of(self, floating: Element) -> tuple[int, Area] | None:
        """The page and the place of a text box or a picture; None if it stands in a line."""
        page, top = self.top_of(floating)
        area = locate_text_box(floating, self.sheet, replace(self.sheet.text, top=top))
        return (page, area) if area else None

    def height(self, node: Element, growth: Mapping[Element, float] = {}) -> float:
        """Of a paragraph, a table, a row, or what a cell or a box holds."""
        if node.tag == f"{W}p":
            return self._own_height(node) + growth.get(node, 0)
        if node.tag == f"{W}tr":
            cells = [
                self.height(cell, growth)
                for cell in node.iterchildren(f"{W}tc")
                if not _is_merged(cell)
            ]
            least = _points(node.find(f"{W}trPr/{W}trHeight"), "val")
            return exact_height(node) or max([least, *cells])
        return sum(self.height(block, growth) for block in _blocks(node))

    def _find_metrics(self, paragraph: Element) -> ParagraphMetrics:
        anchored = self._by_element[paragraph]
        run = (
            max(anchored.pieces, key=lambda piece: len(piece.text)).run if anchored.pieces else None
        )
        script = "eastAsia" if has_chinese(anchored.text) else "ascii"
        # Styles are slow to look up, and most paragraphs are styled like some other.
        sources = (paragraph, paragraph.getnext(), run)
        key = (
            paragraph.getparent(),
            self._columns.get(paragraph),
            script,
            *map(_properties, sources),
        )
        if key not in self._known_metrics:
            self._known_metrics[key] = self._read_metrics(paragraph, run, script)
        return self._known_metrics[key]

    def _paragraph_height(self, paragraph: Element) -> float:
        if paragraph not in self._by_element:
            return 0
        pictures = paragraph.iterfind(f"{W}r/{W}drawing/{{*}}inline/{{*}}extent")
        heights = (number(picture.get("cy")) / EMU_PER_POINT for picture in pictures)
        return max([self.metrics(paragraph).height(self._by_element[paragraph].text), *heights])

    def _read_metrics(
        self, paragraph: Element, run: Element | None, script: str
    ) -> ParagraphMetrics:
        styles = self._styles
        size = styles.size(run, paragraph)
        name = styles.of_run(run, paragraph, "rFonts", script)
        themed = styles.of_run(run, paragraph, "rFonts", f"{script}Theme") or ""
        font = find_font(name or self._theme_fonts.get(themed.removesuffix("HAnsi")))
        return ParagraphMetrics(
            font,
            room=max(self._width_for(paragraph) - self._indent(paragraph), size) / size,
            tracking=number(styles.of_run(run, paragraph, "spacing")) / TWIPS_PER_POINT / size,
            line_height=max(styles.line_height(paragraph, size * font.spacing, self._grid), 1),
            space_around=self._space_around(paragraph),
        )

    @cached_property
    def _theme_fonts(self) -> dict[str, str]:
        """The fonts that Word calls "major", for headings, and "minor"."""
        relations = (each for each in self._document.part.rels.values() if not each.is_external)
        themes = (each.target_part for each in relations if each.reltype == RELATIONSHIP_TYPE.THEME)
        theme = next(themes, None)
        return dict(_THEME_FONT.findall(theme.blob.decode(errors="replace"))) if theme else {}

    @cached_property
    def _positions(self) -> dict[Element, tuple[int, float]]:
        return self._flow({})

    def _flow(
        self, growth: Mapping[Element, float], stretch: float = 1
    ) -> dict[Element, tuple[int, float]]:
        """Each block's last page, and how far below the top margin it starts."""
        positions = {}
        page, top, full = 1, 0.0, self.sheet.text.height / stretch
        for block in _blocks(self.body):
            paragraph = self._by_element.get(block)
            if top and paragraph and self._starts_page(block):
                page, top = page + 1, 0
            start, top = top, top + self.height(block, growth) / self._columns.get(block, 1)
            if top > full and (not paragraph or paragraph.text.strip()):
                page, top = page + int(top // full), top % full
            positions[block] = (page, start)
        return positions

    def _starts_page(self, paragraph: Element) -> bool:
        if self._styles.of_paragraph(paragraph, "pageBreakBefore") in _ON:
            return True
        return paragraph.find(f"{W}r/{W}br[@{W}type='page']") is not None

    def _width_for(self, paragraph: Element) -> float:
        holder = next(paragraph.iterancestors(f"{W}tc", f"{W}txbxContent"), None)
        if holder is None:
            return self.sheet.text.width / self._columns.get(paragraph, 1)
        if holder.tag == f"{W}tc":
            return (_cell_width(holder) or self.sheet.text.width) - _CELL_PADDING
        return box_size(holder, self.sheet)[0] - box_padding(holder, "l", "r")

    @cached_property
    def _columns(self) -> dict[Element, float]:
        """How many columns each block is set in. A section's settings stand at its end."""
        columns, count = {}, 1.0
        for block in reversed(self.body):
            section = block if block.tag == f"{W}sectPr" else block.find(f"{W}pPr/{W}sectPr")
            if section is not None:
                stated = section.find(f"{W}cols")
                count = 1 if stated is None else max(number(stated.get(f"{W}num")), 1)
            columns[block] = count
        return columns

    def _indent(self, paragraph: Element) -> float:
        styles = self._styles
        left = styles.points(paragraph, "ind", "left")
        if not left and (list_id := styles.of_paragraph(paragraph, "numPr/numId")):
            level = styles.of_paragraph(paragraph, "numPr/ilvl") or "0"
            left = self._list_indents.get((list_id, level), 0)
        return left + styles.points(paragraph, "ind", "right")

    @cached_property
    def _list_indents(self) -> dict[tuple[str | None, str], float]:
        levels = list_levels(self._document).items()
        return {key: _points(level.find(f"{W}pPr/{W}ind"), "left") for key, level in levels}

    def _space_around(self, paragraph: Element) -> float:
        """Where the space under one paragraph meets that above the next, Word uses the larger."""
        styles, following = self._styles, paragraph.getnext()
        before, after = (styles.points(paragraph, "spacing", side) for side in ("before", "after"))
        if following is None or following.tag != f"{W}p":
            return before + after
        is_packed = styles.of_paragraph(paragraph, "contextualSpacing") in _ON
        if is_packed and paragraph.style == following.style:
            return 0
        return before + max(after - styles.points(following, "spacing", "before"), 0)


def exact_height(row: Element) -> float:
    """0 for a row that grows with its text."""
    return _points(row.find(f"{W}trPr/{W}trHeight[@{W}hRule='exact']"), "val")


def box_size(box: Element, sheet: Sheet) -> tuple[float, float]:
    if area := locate_text_box(box, sheet, sheet.text):
        return area.width, area.height
    extent = box.getparent().getparent().find("{*}spPr/{*}xfrm/{*}ext")
    if extent is None:
        return sheet.text.width, sheet.text.height
    return number(extent.get("cx")) / EMU_PER_POINT, number(extent.get("cy")) / EMU_PER_POINT


def box_padding(box: Element, *sides: str) -> float:
    settings = box.getparent().getparent().find("{*}bodyPr")
    stated = {} if settings is None else settings.attrib
    return sum(
        number(stated.get(f"{side}Ins"), _BOX_PADDING[side] * EMU_PER_POINT) / EMU_PER_POINT
        for side in sides
    )


def _properties(node: Element | None) -> bytes:
    found = None if node is None else next(node.iterchildren(f"{W}pPr", f"{W}rPr"), None)
    return b"" if found is None else bytes(etree.tostring(found))


def _blocks(parent: Element) -> Iterator[Element]:
    for child in parent:
        if child.tag in (f"{W}sdt", f"{W}sdtContent", f"{W}customXml"):
            yield from _blocks(child)
        elif child.tag in (f"{W}p", f"{W}tbl", f"{W}tr"):
            yield child


def _cell_width(cell: Element) -> float:
    if stated := _points(cell.find(f"{W}tcPr/{W}tcW[@{W}type='dxa']"), "w"):
        return stated
    first = sum(each.grid_span for each in cell.itersiblings(f"{W}tc", preceding=True))
    columns = next(cell.iterancestors(f"{W}tbl")).findall(f"{W}tblGrid/{W}gridCol")
    return sum(_points(column, "w") for column in columns[first : first + cell.grid_span])


def _points(node: Element | None, attribute: str) -> float:
    return 0 if node is None else number(node.get(f"{W}{attribute}")) / TWIPS_PER_POINT


def _is_merged(cell: Element) -> bool:
    """Such a cell's text spreads over several rows, so it says little about any one."""
    return cell.find(f"{W}tcPr/{W}vMerge") is not None
