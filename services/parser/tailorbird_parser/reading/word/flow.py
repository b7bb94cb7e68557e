"""Estimates where Word would place a DOCX's paragraphs and tables.

A DOCX stores no positions, but its text boxes are placed relative to the text, and stored in any
order. An estimate of where each line falls is enough to tell which comes first.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from tailorbird_common.documents.docx_anchors import AnchoredParagraph, Element, W, walk_paragraphs
from tailorbird_common.documents.docx_boxes import Area, Sheet, locate_table, locate_text_box
from tailorbird_common.documents.docx_styles import TWIPS_PER_POINT, grid_pitch, number
from tailorbird_parser.reading.characters import is_cjk
from tailorbird_parser.reading.layout.boxes import Box
from tailorbird_parser.reading.runs import Run
from tailorbird_parser.reading.word.paragraphs import ParagraphReader
from tailorbird_parser.reading.word.tables import TableRow, order_table

if TYPE_CHECKING:
    from docx.document import Document

_WRAPPERS = (f"{W}sdt", f"{W}sdtContent", f"{W}customXml", f"{W}ins", f"{W}moveTo")
_BOX_PADDING = 4.0
_LINE_HEIGHT, _TALL_LINE_HEIGHT = 1.2, 1.7
_TALL_FONTS = ("微软雅黑", "Microsoft YaHei")


# Some lines, and how far down the page they end.
_Lines = tuple[list[Box], float]


class FlowEstimator:
    def __init__(self, document: "Document") -> None:
        self.reader = ParagraphReader(document)
        self.paragraphs = {each.element: each for each in walk_paragraphs(document)}
        section = next(document.element.body.iter(f"{W}sectPr"), None)
        self.sheet = Sheet.of(section)
        self._grid_pitch = grid_pitch(section)
        self._floating: list[tuple[Area, list[Box]]] = []
        self._space_above = 0.0

    def lay_out_part(self, root: Element) -> tuple[list[Box], list[tuple[Area, list[Box]]]]:
        """The lines that flow, in reading order; and each floating text box with its lines."""
        self._floating = []
        boxes, _ = self._lay_out(root, self.sheet.text, is_paged=True)
        return boxes, self._floating

    def _lay_out(self, parent: Element, area: Area, is_paged: bool = False) -> _Lines:

        boxes: list[Box] = []
        top = area.top
        for child in _children(parent, f"{W}p", f"{W}tbl"):
            if is_paged:
                top = self._turn_page(top, child)
            lay_out = self._lay_out_paragraph if child.tag == f"{W}p" else self._lay_out_table
            more, top = lay_out(child, replace(area, top=top))
            boxes += more
        return boxes, top

    def _turn_page(self, top: float, block: Element) -> float:
        page, text = self.sheet.page, self.sheet.text
        previous = block.getprevious()
        is_forced = previous is not None and _ends_page(previous)
        if is_forced or top % page.height > text.top + text.height:
            return (top // page.height + 1) * page.height + text.top
        return top

    def _lay_out_paragraph(self, element: Element, area: Area) -> _Lines:
        if element not in self.paragraphs:
            return [], area.top
        paragraph, styles = self.paragraphs[element], self.reader.styles
        boxes, top = self._lay_out_text_boxes(paragraph, area)
        before = styles.points(element, "spacing", "before")
        indent = styles.points(element, "ind", "left")
        room = max(area.width - indent - styles.points(element, "ind", "right"), 12)
        share_before = {"center": 0.5, "right": 1, "end": 1}.get(
            styles.of_paragraph(element, "jc") or "", 0
        )
        top += before
        self._space_above += before
        for runs, line in self.reader.lines(paragraph):
            width, lead = _measure(runs)
            height = self._line_height(element, runs)
            if line:
                line.space_above, self._space_above = self._space_above, 0
                left = area.left + indent + share_before * max(room - width, 0)
                baseline = top + height / 2 + 0.3 * line.style.size
                right = left + min(width, room - _BOX_PADDING)
                boxes.append(Box(line, min(left + lead, right - 1), right, baseline, line.style))
            else:
                self._space_above += height
            top += height * max(1, math.ceil(width / room))
        after = styles.points(element, "spacing", "after")
        self._space_above += after
        return boxes, top + after

    def _line_height(self, paragraph: Element, runs: list[Run]) -> float:
        styles = self.reader.styles
        size = max((run.style.size for run in runs), default=0) or styles.size(None, paragraph)
        font = runs[0].style.font if runs else styles.of_run(None, paragraph, "rFonts", "ascii")
        height = size * (_TALL_LINE_HEIGHT if font in _TALL_FONTS else _LINE_HEIGHT)
        return styles.line_height(paragraph, height, self._grid_pitch)

    def _lay_out_text_boxes(self, paragraph: AnchoredParagraph, area: Area) -> _Lines:
        """Those that stand in the line are returned; those that float are kept aside."""
        inline: list[Box] = []
        top, height = area.top, self.sheet.page.height
        page_top = area.top // height * height
        on_page = replace(area, top=area.top - page_top, height=0)
        for content in paragraph.element.iter(f"{W}txbxContent"):
            if next(content.iterancestors(f"{W}p")) is not paragraph.element:
                continue
            place = locate_text_box(content, self.sheet, on_page)
            if place is None:
                boxes, top = self._lay_out(content, replace(area, top=top))
                inline += boxes
            elif boxes := self._fill(content, place := replace(place, top=place.top + page_top)):
                self._floating.append((place, boxes))
        return inline, top

    def _fill(self, content: Element, place: Area) -> list[Box]:
        space_above, self._space_above = self._space_above, 2 * _BOX_PADDING
        inner = replace(place, left=place.left + _BOX_PADDING, width=place.width - 2 * _BOX_PADDING)
        boxes, bottom = self._lay_out(content, inner)
        self._space_above = space_above
        settings = content.getparent().getparent().find("{*}bodyPr")
        is_centred = settings is not None and settings.get("anchor") == "ctr"
        drop = max(place.top + place.height - bottom, 0) / 2 if is_centred else 0
        # The box is known to hold its text, so an estimate that overflows it is too tall.
        needed = max((box.bottom for box in boxes), default=0) - place.top
        squeeze = place.height / needed if 0 < place.height < needed else 1
        for box in boxes:
            box.baseline = place.top + drop + (box.baseline - place.top) * squeeze
        return boxes

    def _lay_out_table(self, table: Element, area: Area) -> _Lines:
        widths = [
            number(column.get(f"{W}w")) / TWIPS_PER_POINT
            for column in table.iterfind(f"{W}tblGrid/{W}gridCol")
        ]
        page_top = area.top - area.top % self.sheet.page.height
        place = locate_table(table, self.sheet, replace(area, top=area.top - page_top))
        if place is None:
            return self._lay_out_rows(table, widths, area)
        boxes, bottom = self._lay_out_rows(table, widths, replace(place, top=place.top + page_top))
        leaves_room = sum(widths) < 0.85 * area.width or place.top + page_top > area.top + 20
        return boxes, area.top if leaves_room else bottom

    def _lay_out_rows(self, table: Element, widths: list[float], area: Area) -> _Lines:
        rows: list[TableRow] = []
        top = area.top
        for row in _children(table, f"{W}tr"):
            if row.find(f"{W}trPr/{W}del") is not None:
                continue
            rows.append({})
            column, left = 0, area.left
            bottom = top + _setting(row, f"{W}trPr/{W}trHeight") / TWIPS_PER_POINT
            cells = list(_children(row, f"{W}tc"))
            for cell in cells:
                span = max(1, int(_setting(cell, f"{W}tcPr/{W}gridSpan")))
                width = sum(widths[column : column + span]) or area.width / len(cells)
                inner = Area(left + _BOX_PADDING, top, width - 2 * _BOX_PADDING, 0)
                rows[-1][column], end = self._lay_out(cell, inner)
                if cell.find(f"{W}tcPr/{W}vMerge") is None:
                    bottom = max(bottom, end)
                column, left = column + span, left + width
            top = bottom
        return order_table(rows), top


def _children(parent: Element, *tags: str) -> Iterator[Element]:
    """Those inside content controls and tracked insertions too."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag in _WRAPPERS:
            yield from _children(child, *tags)


def _setting(element: Element, path: str) -> float:
    found = element.find(path)
    return 0 if found is None else number(found.get(f"{W}val"))


def _ends_page(block: Element) -> bool:
    section = block.find(f"{W}pPr/{W}sectPr")
    if section is not None and section.find(f"{W}type[@{W}val='continuous']") is None:
        return True
    return block.find(f"{W}r/{W}br[@{W}type='page']") is not None


def _measure(runs: list[Run]) -> tuple[float, float]:
    """The width of the text, and of the white space before it."""
    width, lead, is_leading = 0.0, 0.0, True
    for run in runs:
        if is_leading and (words := run.text.lstrip()):
            lead, is_leading = width + _ems(run.text.removesuffix(words)) * run.style.size, False
        width += _ems(run.text) * run.style.size
    return width, lead


def _ems(text: str) -> float:
    tabs, wide = text.count("\t"), 0 if text.isascii() else sum(map(is_cjk, text))
    return 2.5 * tabs + wide + 0.47 * (len(text) - tabs - wide)
