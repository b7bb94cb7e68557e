"""Estimates how tall text is in a DOCX, which stores no positions. Lengths are in points."""

import math
import re
import tomllib
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from docx.document import Document

from tailorbird_common.docx_anchors import Element, W, walk_paragraphs
from tailorbird_common.docx_boxes import Area, Sheet, locate_text_box
from tailorbird_common.docx_styles import TWIPS_PER_POINT, Styles, number
from tailorbird_common.language.words import has_chinese

EMU_PER_POINT = 12_700

_UNBREAKABLE = re.compile(r"[^\s\-\u2e80-\uffef]*(?:.|$) *")
_USUAL_WIDTH = 0.56
_SINGLE_SPACING = 240
_CELL_PADDING = 10.8
_BOX_PADDING = {"l": 7.2, "r": 7.2, "t": 3.6, "b": 3.6}
_BULLET_INDENT = 28


@dataclass(frozen=True)
class _Font:
    width: float
    spacing: float


class Ruler:
    """Measures the document as it is now, with tracked changes accepted."""

    def __init__(self, document: Document) -> None:
        self._body = document.element.body
        self._styles = Styles(document)
        self._paragraphs = {each.element: each for each in walk_paragraphs(document)}
        section = self._body.find(f"{W}sectPr")
        self.sheet = Sheet.of(section)
        grid = self._body.find(f"{W}sectPr/{W}docGrid[@{W}type]")
        is_ruled = grid is not None and grid.get(f"{W}type") != "default"
        self._grid = _points(grid, "linePitch") if is_ruled else 0.0

    def pages(self) -> int:
        return max((page for page, _ in self._positions.values()), default=1)

    def area_of(self, floating: Element) -> tuple[int, Area] | None:
        """The page and the place of a text box or a picture; None if it stands in a line."""
        block = next((node for node in floating.iterancestors() if node in self._positions), None)
        page, top = self._positions.get(block, (1, 0))
        area = locate_text_box(
            floating, self.sheet, replace(self.sheet.text, top=self.sheet.text.top + top)
        )
        return (page, area) if area else None

    def height(self, node: Element) -> float:
        """Of a paragraph, a table, a row, or what a cell or a box holds."""
        if node.tag == f"{W}p":
            paragraph = self._paragraphs.get(node)
            is_gone = paragraph is None or node.find(f"{W}pPr/{W}rPr/{W}del") is not None
            return 0 if is_gone or not paragraph else self.height_with(node, paragraph.text)
        if node.tag == f"{W}tr":
            cells = max(map(self.height, node.iterchildren(f"{W}tc")), default=0)
            return exact_height(node) or max(
                cells, _points(node.find(f"{W}trPr/{W}trHeight"), "val")
            )
        return sum(map(self.height, _blocks(node)))

    def height_with(self, paragraph: Element, text: str) -> float:
        """Of the paragraph, were this its text."""
        styles = self._styles
        pieces = self._paragraphs[paragraph].pieces
        run = max(pieces, key=lambda piece: len(piece.text)).run if pieces else None
        size = styles.size(run, paragraph)
        font = _font(
            styles.of_run(run, paragraph, "rFonts", "eastAsia" if has_chinese(text) else "ascii")
        )
        tracking = number(styles.of_run(run, paragraph, "spacing")) / TWIPS_PER_POINT / size
        room = max(self._width_for(paragraph) - self._indent(paragraph), size) / size
        lines = sum(_count_lines(line, room, font.width, tracking) for line in text.split("\n"))
        height = lines * self._line_height(paragraph, size * font.spacing)
        pictures = paragraph.iterfind(f"{W}r/{W}drawing/{{*}}inline/{{*}}extent")
        height = max([height, *(number(each.get("cy")) / EMU_PER_POINT for each in pictures)])
        return height + self._space_around(paragraph)

    @cached_property
    def _positions(self) -> dict[Element, tuple[int, float]]:
        """Each block's last page, and how far below the top margin it starts."""
        positions = {}
        page, top, full = 1, 0.0, self.sheet.text.height
        for block in _blocks(self._body):
            if top and block.tag == f"{W}p" and self._starts_page(block):
                page, top = page + 1, 0
            start, top = top, top + self.height(block) / self._columns.get(block, 1)
            if top > full and (block.tag != f"{W}p" or block.text.strip()):
                page, top = page + int(top // full), top % full
            positions[block] = (page, start)
        return positions

    def _starts_page(self, paragraph: Element) -> bool:
        if self._styles.of_paragraph(paragraph, "pageBreakBefore") in ("on", "1", "true"):
            return True
        return paragraph.find(f"{W}r/{W}br[@{W}type='page']") is not None

    def _width_for(self, paragraph: Element) -> float:
        holder = next(paragraph.iterancestors(f"{W}tc", f"{W}txbxContent"), None)
        if holder is None:
            return self.sheet.text.width / self._columns.get(paragraph, 1)
        if holder.tag == f"{W}tc":
            return (_cell_width(holder) or self.sheet.text.width) - _CELL_PADDING
        return (box_size(holder, self.sheet)[0]) - box_padding(holder, "l", "r")

    @cached_property
    def _columns(self) -> dict[Element, float]:
        """How many columns each block is set in. A section's settings stand at its end."""
        columns, count = {}, 1.0
        for block in reversed(self._body):
            section = block if block.tag == f"{W}sectPr" else block.find(f"{W}pPr/{W}sectPr")
            if section is not None:
                stated = section.find(f"{W}cols")
                count = 1 if stated is None else max(number(stated.get(f"{W}num")), 1)
            columns[block] = count
        return columns

    def _indent(self, paragraph: Element) -> float:
        styles = self._styles
        is_listed = styles.of_paragraph(paragraph, "numPr/numId") not in (None, "0")
        left = styles.points(paragraph, "ind", "left") or (_BULLET_INDENT if is_listed else 0)
        return left + styles.points(paragraph, "ind", "right")

    def _line_height(self, paragraph: Element, natural: float) -> float:
        styles = self._styles
        spacing = number(styles.of_paragraph(paragraph, "spacing", "line"), _SINGLE_SPACING)
        rule = styles.of_paragraph(paragraph, "spacing", "lineRule")
        if rule == "exact":
            return spacing / TWIPS_PER_POINT
        if self._grid and styles.of_paragraph(paragraph, "snapToGrid") not in ("0", "false"):
            natural = self._grid * math.ceil(natural / self._grid)
        if rule == "atLeast":
            return max(natural, spacing / TWIPS_PER_POINT)
        return natural * spacing / _SINGLE_SPACING

    def _space_around(self, paragraph: Element) -> float:
        styles, following = self._styles, paragraph.getnext()
        is_packed = (
            styles.of_paragraph(paragraph, "contextualSpacing") in ("on", "1", "true")
            and following is not None
            and styles.of_paragraph(following, "pStyle") == styles.of_paragraph(paragraph, "pStyle")
        )
        return (
            0
            if is_packed
            else sum(styles.points(paragraph, "spacing", side) for side in ("before", "after"))
        )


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


def _count_lines(text: str, room: float, font_width: float, tracking: float) -> int:
    """Lengths here are in ems."""
    lines, used = 1, 0.0
    for word in _UNBREAKABLE.findall(text.rstrip()):
        inked = word.rstrip()
        width = sum(_width(character, font_width) + tracking for character in inked)
        if used and used + width > room:
            lines, used = lines + 1, 0
        used += width + (len(word) - len(inked)) * (_width(" ", font_width) + tracking)
    return lines


@lru_cache(maxsize=8192)
def _width(character: str, font_width: float) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    widths = (float(width) for width, group in _metrics()["widths"].items() if character in group)
    return font_width * next(widths, _USUAL_WIDTH)


def _font(name: str | None) -> _Font:
    fonts = _metrics()["fonts"]
    return _Font(**fonts.get(name, fonts["default"]))


@cache
def _metrics() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "fonts.toml").read_text(encoding="utf-8"))
