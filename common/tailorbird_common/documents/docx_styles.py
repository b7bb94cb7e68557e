"""How a DOCX's text looks, once its styles and their parents are taken into account."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tailorbird_common.documents.docx_anchors import Element, W

if TYPE_CHECKING:
    from docx.document import Document

TWIPS_PER_POINT = 20
EMU_PER_POINT = 12_700
_DEFAULT_HALF_POINTS = 20
_SINGLE_SPACING = 240


def number(text: str | None, default: float = 0.0) -> float:
    """An attribute's value, which a file may leave out or get wrong."""
    try:
        value = float(text or "")
    except ValueError:
        return default
    return value if abs(value) < 1e12 else default


def grid_pitch(section: Element | None) -> float:
    """The pitch of a section's line grid, in points; 0 if it has none."""
    grid = None if section is None else section.find(f"{W}docGrid")
    if grid is None or grid.get(f"{W}type", "default") == "default":
        return 0
    return number(grid.get(f"{W}linePitch")) / TWIPS_PER_POINT


def list_levels(document: "Document") -> dict[tuple[str | None, str], Element]:
    """The `w:lvl` that defines each level of each list, by the list's id and the level."""
    relations = document.part.rels.values()
    if not any(each.reltype.endswith("/numbering") and not each.is_external for each in relations):
        return {}
    root = document.part.numbering_part.element
    designs = {each.get(f"{W}abstractNumId"): each for each in root.iter(f"{W}abstractNum")}
    return {
        (use.getparent().get(f"{W}numId"), level.get(f"{W}ilvl")): level
        for use in root.iterfind(f"{W}num/{W}abstractNumId")
        for level in designs.get(use.get(f"{W}val"), ())
    }


class Styles:
    """Each lookup gives an attribute of the nearest element that sets it, or None."""

    def __init__(self, document: "Document") -> None:
        root = document.styles.element
        self._by_id = {style.get(f"{W}styleId"): style for style in root.iter(f"{W}style")}
        self._defaults = [*root.iter(f"{W}rPrDefault"), *root.iter(f"{W}pPrDefault")]
        self._plain_paragraph = next(
            (
                name
                for name, style in self._by_id.items()
                if style.get(f"{W}type") == "paragraph"
                and style.get(f"{W}default") in ("1", "true")
            ),
            None,
        )
        self._inherited: dict[tuple[str | None, ...], str | None] = {}

    def of_paragraph(self, paragraph: Element, path: str, attribute: str = "val") -> str | None:
        """For example `of_paragraph(p, "spacing", "after")` or `of_paragraph(p, "numPr/numId")`."""
        own = _value(paragraph, f"pPr/{path}", attribute)
        return own or self._inherit(None, paragraph, f"pPr/{path}", attribute)

    def of_run(
        self, run: Element | None, paragraph: Element, name: str, attribute: str = "val"
    ) -> str | None:
        """With no run, it is asked of the paragraph's mark."""
        holder = paragraph.find(f"{W}pPr") if run is None else run
        own = _value(holder, f"rPr/{name}", attribute)
        return own or self._inherit(
            _value(holder, "rPr/rStyle"), paragraph, f"rPr/{name}", attribute
        )

    def is_on(self, run: Element | None, paragraph: Element, name: str) -> bool:
        """For switches such as "b", "i" and "vanish"."""
        return self.of_run(run, paragraph, name) not in (None, "0", "false", "off")

    def size(self, run: Element | None, paragraph: Element) -> float:
        """In points."""
        return max(1.0, number(self.of_run(run, paragraph, "sz"), _DEFAULT_HALF_POINTS)) / 2

    def points(self, paragraph: Element, name: str, attribute: str) -> float:
        """A length of a paragraph, such as `points(p, "ind", "left")`."""
        return number(self.of_paragraph(paragraph, name, attribute)) / TWIPS_PER_POINT

    def line_height(self, paragraph: Element, natural: float, grid: float) -> float:
        """In points, given the height that the font asks for and the section's `grid_pitch`."""
        spacing = number(self.of_paragraph(paragraph, "spacing", "line"), _SINGLE_SPACING)
        rule = self.of_paragraph(paragraph, "spacing", "lineRule")
        if rule == "exact":
            return spacing / TWIPS_PER_POINT
        if grid and self.of_paragraph(paragraph, "snapToGrid") not in ("0", "false"):
            natural = grid * math.ceil(natural / grid)
        if rule == "atLeast":
            return max(natural, spacing / TWIPS_PER_POINT)
        return natural * spacing / _SINGLE_SPACING

    def lineage(self, style_id: str | None) -> Iterator[Element]:
        """The style, then those that it is based on."""
        seen = set()
        while style_id in self._by_id and style_id not in seen:
            seen.add(style_id)
            yield self._by_id[style_id]
            style_id = _value(self._by_id[style_id], "basedOn")

    def _inherit(
        self, run_style: str | None, paragraph: Element, path: str, attribute: str
    ) -> str | None:
        paragraph_style = _value(paragraph, "pPr/pStyle") or self._plain_paragraph
        key = (run_style, paragraph_style, path, attribute)
        if key not in self._inherited:
            holders = (*self.lineage(run_style), *self.lineage(paragraph_style), *self._defaults)
            values = (_value(holder, path, attribute) for holder in holders)
            self._inherited[key] = next(filter(None, values), None)
        return self._inherited[key]


def _value(element: Element | None, path: str, attribute: str = "val") -> str | None:
    for name in path.split("/"):
        if element is None:
            break
        element = next(element.iterchildren(W + name), None)
    if element is None:
        return None
    # A switch that is present with no value is on.
    value: str | None = element.get(W + attribute, "on" if attribute == "val" else None)
    return value
