"""Makes the lines of one Word paragraph: their style, bullets, links and anchors."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from tailorbird.v1.resume_pb2 import Anchor
from tailorbird_common.documents.docx_anchors import AnchoredParagraph, Element, R, W, text_parts
from tailorbird_common.documents.docx_boxes import VML, WP
from tailorbird_common.documents.docx_styles import Styles, list_levels, number
from tailorbird_parser.reading.characters import SMALLEST_LEGIBLE_SIZE, is_icon_font
from tailorbird_parser.reading.runs import Run, make_line, slice_runs
from tailorbird_parser.reading.source import SourceLine, Style

if TYPE_CHECKING:
    from docx.document import Document

_HYPERLINK_FIELD = re.compile(r'HYPERLINK\s+"([^"]+)"')
_COLOR = re.compile(r"[0-9A-Fa-f]{6}")
_LINE = re.compile(r"^.*$", re.MULTILINE)
_NO_FILL = (None, "auto", "FFFFFF", "ffffff")


class ParagraphReader:
    def __init__(self, document: "Document") -> None:
        self.styles = Styles(document)
        self.found_hidden_text = False
        self._list_formats = _list_formats(document)
        self._counts: Counter[tuple[str | None, str]] = Counter()
        self._has_backdrop = _has_backdrop(document)

    def lines(self, paragraph: AnchoredParagraph) -> Iterator[tuple[list[Run], SourceLine | None]]:
        """For each stretch between line breaks, its runs and, unless it is blank, its line."""
        element, runs = paragraph.element, list(self._runs(paragraph))
        marker = self._marker(element) if paragraph.text.strip() else ""
        left = self.styles.points(element, "ind", "left")
        for stretch in _LINE.finditer(paragraph.text):
            own = slice_runs(runs, *stretch.span())
            anchor = partial(_anchor, paragraph.key, stretch.start())
            if line := make_line(own, anchor, marker=marker, left=left):
                line.heading_level = self._heading_level(element)
                line.ruled = self._is_ruled(element)
                marker = ""
            yield own, line

    def _runs(self, paragraph: AnchoredParagraph) -> Iterator[Run]:
        field_urls = _field_urls(paragraph.element)
        for piece in paragraph.pieces:
            style = self._style(piece.run, paragraph.element)
            hidden = self._is_hidden(piece.run, paragraph.element, style)
            self.found_hidden_text |= hidden and any(map(str.isalpha, piece.text))
            url = field_urls.get(piece.run) or _link_around(piece.run, paragraph)
            is_dingbat = is_icon_font(style.font) and len(piece.text.strip()) == 1
            text = piece.text.replace(piece.text.strip(), "•") if is_dingbat else piece.text
            yield Run(text, style, url, hidden and not piece.text.isspace())

    def _style(self, run: Element, paragraph: Element) -> Style:
        color = self.styles.of_run(run, paragraph, "color") or ""
        return Style(
            size=self.styles.size(run, paragraph),
            bold=self.styles.is_on(run, paragraph, "b"),
            italic=self.styles.is_on(run, paragraph, "i"),
            color=int(color, 16) if _COLOR.fullmatch(color) else 0,
            font=self.styles.of_run(run, paragraph, "rFonts", "ascii") or "",
        )

    def _is_hidden(self, run: Element, paragraph: Element, style: Style) -> bool:
        if style.size < SMALLEST_LEGIBLE_SIZE or self.styles.is_on(run, paragraph, "vanish"):
            return True
        is_white = min(style.color.to_bytes(3)) >= 0xF5
        return is_white and not self._has_backdrop and not self._is_shaded(run, paragraph)

    def _is_shaded(self, run: Element, paragraph: Element) -> bool:
        fills = [
            self.styles.of_run(run, paragraph, "shd", "fill"),
            self.styles.of_run(run, paragraph, "highlight"),
            self.styles.of_paragraph(paragraph, "shd", "fill"),
        ]
        for holder in paragraph.iterancestors(f"{W}tc", f"{W}tbl"):
            settings = holder.findall(f"{W}tcPr") + holder.findall(f"{W}tblPr")
            for style in holder.iterfind(f"{W}tblPr/{W}tblStyle"):
                settings += self.styles.lineage(style.get(f"{W}val"))
            fills += [shade.get(f"{W}fill") for each in settings for shade in each.iter(f"{W}shd")]
        return any(fill not in _NO_FILL for fill in fills)

    def _is_ruled(self, paragraph: Element) -> bool:
        border = self.styles.of_paragraph(paragraph, "pBdr/bottom")
        fill = self.styles.of_paragraph(paragraph, "shd", "fill")
        return border not in (None, "nil", "none") or fill not in _NO_FILL

    def _heading_level(self, paragraph: Element) -> int:
        level = int(number(self.styles.of_paragraph(paragraph, "outlineLvl"), 9)) + 1
        return level if 1 <= level <= 6 else 0

    def _marker(self, paragraph: Element) -> str:
        list_id = self.styles.of_paragraph(paragraph, "numPr/numId")
        if list_id in (None, "0"):
            return ""
        key = (list_id, self.styles.of_paragraph(paragraph, "numPr/ilvl") or "0")
        self._counts[key] += 1
        kind = self._list_formats.get(key, "bullet")
        return {"none": "", "bullet": "•"}.get(kind, f"{self._counts[key]}.")


def _anchor(key: str, offset: int, start: int, end: int) -> Anchor:
    return Anchor(paragraph=key, start=offset + start, end=offset + end)


def _list_formats(document: "Document") -> dict[tuple[str | None, str], str]:
    """Such as "bullet" or "decimal", for each list and level."""
    levels = list_levels(document).items()
    return {
        key: kind.get(f"{W}val") for key, level in levels for kind in level.findall(f"{W}numFmt")
    }


def _has_backdrop(document: "Document") -> bool:
    """Whether white text may stand on a page colour, a shape or a picture."""
    for root in (part.element for part in text_parts(document)):
        for element in root.iter(f"{W}background", f"{WP}anchor", "{*}wsp", f"{W}pict"):
            if element.tag == f"{W}background":
                is_backdrop = element.get(f"{W}color") not in _NO_FILL or len(element) > 0
            elif element.tag == f"{WP}anchor":
                is_backdrop = element.get("behindDoc") in ("1", "true")
            else:
                is_backdrop = element.find(f"{VML}line") is None
            if is_backdrop:
                return True
    return False


def _link_around(run: Element, paragraph: AnchoredParagraph) -> str:
    holder = next(run.iterancestors(f"{W}hyperlink", f"{W}fldSimple", f"{W}p"))
    if relation := paragraph.part.rels.get(holder.get(f"{R}id")):
        return str(relation.target_ref)
    found = _HYPERLINK_FIELD.search(holder.get(f"{W}instr", ""))
    return found[1] if found else ""


def _field_urls(paragraph: Element) -> dict[Element, str]:
    """Word also writes a link as a field: an instruction, then the runs that show it."""
    urls, instruction = {}, ""
    for node in paragraph.iter(f"{W}fldChar", f"{W}instrText", f"{W}t"):
        if node.tag == f"{W}instrText":
            instruction += node.text or ""
        elif node.get(f"{W}fldCharType") in ("begin", "end"):
            instruction = ""
        elif found := _HYPERLINK_FIELD.search(instruction):
            urls[node.getparent()] = found[1]
    return urls
