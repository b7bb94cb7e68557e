"""Where a DOCX's text boxes stand. Lengths are in points, from the page's top left corner."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from tailorbird_common.documents.docx_anchors import Element, W
from tailorbird_common.documents.docx_styles import EMU_PER_POINT, TWIPS_PER_POINT, number

WP = "{http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing}"
A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
VML = "{urn:schemas-microsoft-com:vml}"

_POINTS_PER_UNIT = {"pt": 1, "in": 72, "cm": 28.35, "mm": 2.835, "px": 0.75, "": 1}
_CSS_LENGTH = re.compile(r"(-?[\d.]+)(pt|in|cm|mm|px|)")
_SHARE_BEFORE = {"center": 0.5, "right": 1.0, "bottom": 1.0, "outside": 1.0}


@dataclass(frozen=True, slots=True)
class Area:
    left: float
    top: float
    width: float
    height: float

    def place(self, inner: "Area", space: "Area") -> "Area":
        """Where `inner` falls, if its coordinates are those of `space` stretched over this area."""
        across, down = self.width / (space.width or 1), self.height / (space.height or 1)
        return Area(
            self.left + (inner.left - space.left) * across,
            self.top + (inner.top - space.top) * down,
            inner.width * across,
            inner.height * down,
        )


@dataclass(frozen=True, slots=True)
class Sheet:
    page: Area
    # The part of the page within the margins.
    text: Area

    @classmethod
    def of(cls, section: Element | None) -> "Sheet":
        """From a `w:sectPr`."""

        def length(name: str, attribute: str, default: float) -> float:
            element = None if section is None else section.find(W + name)
            twips = None if element is None else element.get(W + attribute)
            return abs(number(twips, default * TWIPS_PER_POINT)) / TWIPS_PER_POINT

        width, height = length("pgSz", "w", 595) or 595, length("pgSz", "h", 842) or 842
        left, top, right, bottom = (
            length("pgMar", side, 72) for side in ("left", "top", "right", "bottom")
        )
        text = Area(left, top, max(width - left - right, 72), max(height - top - bottom, 72))
        return cls(Area(0, 0, width, height), text)


def locate_text_box(content: Element, sheet: Sheet, paragraph: Area) -> Area | None:
    """The place of a `w:txbxContent`, given that of the paragraph that it is anchored to.

    None if it stands in the line of text, like a character.
    """
    holders = []
    for holder in content.iterancestors():
        if holder.tag == f"{W}r":
            break
        holders.append(holder)
    if any(holder.tag.startswith(VML) for holder in holders):
        shapes = [each for each in holders if each.tag != f"{VML}textbox" and each.get("style")]
        return _locate_vml(shapes[::-1], sheet, paragraph) if shapes else None
    anchor = next((holder for holder in holders if holder.tag == f"{WP}anchor"), None)
    return None if anchor is None else _locate_drawing(anchor, holders[::-1], sheet, paragraph)


def locate_table(table: Element, sheet: Sheet, paragraph: Area) -> Area | None:
    """The corner of a table that floats; None for an ordinary one."""
    position = table.find(f"{W}tblPr/{W}tblpPr")
    if position is None:
        return None
    across = _base(position.get(f"{W}horzAnchor", "text"), sheet, paragraph)
    down = _base(position.get(f"{W}vertAnchor", "margin"), sheet, paragraph)
    left, top = (each / TWIPS_PER_POINT for each in _pair(position, f"{W}tblpX", f"{W}tblpY"))
    return replace(paragraph, left=across.left + left, top=down.top + top)


def _locate_drawing(anchor: Element, holders: list[Element], sheet: Sheet, paragraph: Area) -> Area:
    width, height = (each / EMU_PER_POINT for each in _pair(anchor.find(f"{WP}extent"), "cx", "cy"))
    starts = []
    for axis, size in (("H", width), ("V", height)):
        position = next(anchor.iter(f"{WP}position{axis}"), anchor)
        base = _base(position.get("relativeFrom", ""), sheet, paragraph)
        start, room = (base.left, base.width) if axis == "H" else (base.top, base.height)
        offset = number(position.findtext(f"{WP}posOffset")) / EMU_PER_POINT
        share = _SHARE_BEFORE.get(position.findtext(f"{WP}align") or "", 0)
        starts.append(start + offset + share * (room - size))
    area, space = Area(starts[0], starts[1], width, height), None
    for holder in holders:
        transform = holder.find(f"{{*}}grpSpPr/{A}xfrm")
        if transform is None:
            transform = holder.find(f"{{*}}spPr/{A}xfrm")
        if transform is not None:
            area = area.place(_extent(transform, "off", "ext"), space) if space else area
            space = _extent(transform, "chOff", "chExt")
    return area


def _locate_vml(shapes: list[Element], sheet: Sheet, paragraph: Area) -> Area | None:
    css = _css(shapes[0])
    if css.get("position") != "absolute":
        return None
    area = _css_area(css)
    across = _base(css.get("mso-position-horizontal-relative", "text"), sheet, paragraph)
    down = _base(css.get("mso-position-vertical-relative", "text"), sheet, paragraph)
    share = _SHARE_BEFORE.get(css.get("mso-position-horizontal", ""), 0)
    left = across.left + area.left + share * (across.width - area.width)
    area = replace(area, left=left, top=down.top + area.top)
    for group, shape in pairwise(shapes):
        left, _, top = group.get("coordorigin", "0,0").partition(",")
        width, _, height = group.get("coordsize", "1000,1000").partition(",")
        area = area.place(_css_area(_css(shape)), Area(*map(number, (left, top, width, height))))
    return area


def _base(relative_to: str, sheet: Sheet, paragraph: Area) -> Area:
    if relative_to in ("page", "leftMargin", "topMargin"):
        return sheet.page
    if relative_to in ("rightMargin", "bottomMargin"):
        text = sheet.text
        return Area(text.left + text.width, text.top + text.height, text.left, text.top)
    return sheet.text if relative_to == "margin" else paragraph


def _pair(element: Element | None, first: str, second: str) -> tuple[float, float]:
    return (0, 0) if element is None else (number(element.get(first)), number(element.get(second)))


def _extent(transform: Element, offset: str, size: str) -> Area:
    corner = _pair(transform.find(A + offset), "x", "y")
    return Area(*corner, *_pair(transform.find(A + size), "cx", "cy"))


def _css(shape: Element) -> dict[str, str]:
    rules = (rule.partition(":") for rule in shape.get("style", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in rules}


def _css_area(css: dict[str, str]) -> Area:
    def length(*names: str) -> float:
        found = (_CSS_LENGTH.match(css.get(name, "")) for name in names)
        return sum(number(each[1]) * _POINTS_PER_UNIT[each[2]] for each in found if each)

    left, top = length("left", "margin-left"), length("top", "margin-top")
    return Area(left, top, length("width"), length("height"))
