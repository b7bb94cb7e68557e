"""Whether edits fit the text boxes and the rows of fixed height that hold their lines."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tailorbird_common.docx_anchors import MC, Element, W
from tailorbird_common.docx_boxes import WP, Area
from tailorbird_rewriter.export.own_docx.measure import Ruler, box_padding, box_size, exact_height
from tailorbird_rewriter.export.own_docx.places import Place, Stretch
from tailorbird_rewriter.export.own_docx.rewording import reworded_letters

_CLEARANCE = 8.0  # Points kept between a box that grows and what is under it.
_PAGE_EDGE = 18.0
_ROUNDING = 0.5

# Paragraphs, and how many points taller each becomes.
Growth = list[tuple[Element, float]]


@dataclass(frozen=True)
class _Frame:
    """Text that shares a limited height: a cell, a box, or a box's part above a shape drawn on it."""

    holder: Element
    pinned_at: float | None = None


class Room:
    def __init__(self, ruler: Ruler) -> None:
        self._ruler = ruler
        self._spare: dict[_Frame, float] = {}
        self._last_changed: dict[_Frame, Element] = {}

    def to_reword(self, place: Place, text: str) -> Growth:
        texts = ("".join(letter.text for letter in each) for each in reworded_letters(place, text))
        return [self._change(*pair) for pair in zip(place.stretches, texts, strict=True)]

    def to_trade(self, moves: Iterable[tuple[Place, Place]]) -> Growth:
        """For lines that each take another's place."""
        return [
            self._change(home, mover.text[mover.start : mover.end])
            for homes, movers in moves
            for home, mover in zip(homes.stretches, movers.stretches, strict=False)
            if homes.elements[0].getparent() is not movers.elements[0].getparent()
        ]

    def to_add(self, model: Place, text: str, near: Stretch | None = None) -> Growth:
        height = self._ruler.height_with(model.elements[0], text)
        return [((near or model.last).paragraph.element, height)]

    def to_remove(self, place: Place) -> Growth:
        return [
            (
                each.paragraph.element,
                -self._ruler.height_with(each.paragraph.element, each.text[each.lead : each.end]),
            )
            for each in place.stretches
        ]

    def take(self, growth: Growth) -> bool:
        """Use up the room for it, if there is enough."""
        needed: dict[_Frame, float] = defaultdict(float)
        for paragraph, height in growth:
            if height and (frame := self._frame_of(paragraph)):
                needed[frame] += height
                self._last_changed[frame] = paragraph
        if any(height > self._spare[frame] + _ROUNDING for frame, height in needed.items()):
            return False
        for frame, height in needed.items():
            self._spare[frame] -= height
        return True

    def gaps(self) -> Iterator[tuple[Element, int]]:
        """A paragraph, and the blank lines that must follow its list, lest text slide under a shape."""
        for frame, paragraph in self._last_changed.items():
            if frame.pinned_at is not None:
                yield paragraph, round(self._spare[frame] / self._ruler.height_with(paragraph, ""))

    def _change(self, stretch: Stretch, text: str) -> tuple[Element, float]:
        paragraph, height_with = stretch.paragraph.element, self._ruler.height_with
        changed = stretch.text[: stretch.start] + text + stretch.text[stretch.end :]
        return paragraph, height_with(paragraph, changed) - height_with(paragraph, stretch.text)

    def _frame_of(self, paragraph: Element) -> _Frame | None:
        """None where the text can grow freely."""
        for holder in paragraph.iterancestors(f"{W}tc", f"{W}txbxContent"):
            if holder.tag == f"{W}txbxContent":
                frame, spare = self._measure_box(holder, paragraph)
            elif limit := exact_height(next(holder.iterancestors(f"{W}tr"))):
                frame, spare = _Frame(holder), limit - self._ruler.height(holder)
            else:
                continue
            # Text that seems to overflow already may stay as tall as it is.
            self._spare.setdefault(frame, max(spare, 0))
            return frame
        return None

    def _measure_box(self, box: Element, paragraph: Element) -> tuple[_Frame, float]:
        ruler = self._ruler
        stated = box_size(box, ruler.sheet)[1]
        filled = ruler.height(box) + box_padding(box, "t", "b")
        grows = box.getparent().getparent().find("{*}bodyPr/{*}spAutoFit") is not None
        located = ruler.area_of(box)
        if located is None:
            return _Frame(box), math.inf if grows else stated - filled
        page, area = located
        line_top = area.top + sum(map(ruler.height, paragraph.itersiblings(preceding=True)))
        below = min(
            (
                other.top
                for other in self._others(box, page)
                if other.top > line_top and _overlap(area, other)
            ),
            default=ruler.sheet.page.height - _PAGE_EDGE,
        )
        if below < area.top + filled - 2 * _CLEARANCE and below < area.top + stated:
            return _Frame(box, pinned_at=below), 0
        if grows:
            return _Frame(box), below - _CLEARANCE - area.top - max(stated, filled)
        return _Frame(box), min(stated, below - area.top) - filled

    def _others(self, box: Element, page: int) -> Iterator[Area]:
        """The other shapes on the page, and the other boxes of its own group."""
        own = set(box.iterancestors())
        for shape in box.getroottree().iter(f"{WP}anchor", f"{W}txbxContent"):
            ancestors = set(shape.iterancestors(f"{MC}Fallback", f"{W}txbxContent"))
            if shape is not box and shape not in own and not ancestors and len(shape):
                located = self._ruler.area_of(shape[0])
                if located and located[0] == page:
                    yield located[1]


def _overlap(one: Area, other: Area) -> bool:
    """Whether the two share some of the page's width, beyond their padding."""
    shared = min(one.left + one.width, other.left + other.width) - max(one.left, other.left)
    return shared > _CLEARANCE
