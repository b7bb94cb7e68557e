"""Whether edits fit the text boxes and the rows of fixed height that hold their lines."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from tailorbird_common.docx_anchors import MC, Element, W
from tailorbird_common.docx_boxes import WP, Area
from tailorbird_rewriter.export.own_docx.places import Place, Stretch
from tailorbird_rewriter.export.own_docx.rewording import reworded_letters
from tailorbird_rewriter.export.word.ruler import (
    Ruler,
    Setting,
    box_padding,
    box_size,
    exact_height,
)

_CLEARANCE = 8.0  # Points kept between a box that grows and what is under it.
_PAGE_EDGE = 18.0
_ROUNDING = 0.5


@dataclass(frozen=True)
class Change:
    """A paragraph's text, or that of one set like `model` beside it. None is no paragraph."""

    paragraph: Element
    before: str | None
    after: str | None
    model: Element | None = None


def rewording(place: Place, text: str) -> list[Change]:
    texts = ("".join(letter.text for letter in each) for each in reworded_letters(place, text))
    return [_refilling(*pair) for pair in zip(place.stretches, texts, strict=True)]


def trading(moves: Iterable[tuple[Place, Place]]) -> list[Change]:
    """For lines that each take another's place. Within one cell or box, that changes nothing."""
    return [
        _refilling(home, mover.text[mover.start : mover.end])
        for homes, movers in moves
        for home, mover in zip(homes.stretches, movers.stretches, strict=False)
        if homes.elements[0].getparent() is not movers.elements[0].getparent()
    ]


def adding(model: Place, text: str, near: Stretch) -> list[Change]:
    return [Change(near.paragraph.element, None, text, model.elements[0])]


def removing(place: Place) -> list[Change]:
    return [
        Change(each.paragraph.element, each.text[each.lead : each.end], None)
        for each in place.stretches
    ]


def _refilling(stretch: Stretch, text: str) -> Change:
    changed = stretch.text[: stretch.start] + text + stretch.text[stretch.end :]
    return Change(stretch.paragraph.element, stretch.text, changed)


@dataclass(frozen=True)
class _Frame:
    """Text of limited height: a cell, a box, or the part of a box above a shape drawn on it."""

    holder: Element
    pinned_at: float | None = None


class Room:
    """Keeps account of the height that edits take up and set free."""

    def __init__(self, ruler: Ruler) -> None:
        self._ruler = ruler
        self._spare: dict[_Frame, float] = {}
        self._last_changed: dict[_Frame, Element] = {}
        self._growth: dict[Element, float] = defaultdict(float)

    def needed(self, changes: list[Change]) -> float:
        return sum(map(self._likely_growth, changes))

    def take(self, changes: list[Change]) -> bool:
        """Use up the room for them, if there is enough."""
        needed: dict[_Frame, float] = defaultdict(float)
        for change in changes:
            frame = self._frame_of(change.paragraph)
            if frame and (height := self._most_growth(change)):
                needed[frame] += height
                self._last_changed[frame] = change.paragraph
        if any(height > self._spare[frame] + _ROUNDING for frame, height in needed.items()):
            return False
        for frame, height in needed.items():
            self._spare[frame] -= height
        for change in changes:
            self._growth[change.paragraph] += self._likely_growth(change)
        return True

    def pages(self) -> int:
        return self._ruler.pages(self._growth)

    def gaps(self) -> Iterator[tuple[Element, int]]:
        """Paragraphs, and the blank lines that keep the text after each from sliding up."""
        for frame, paragraph in self._last_changed.items():
            if frame.pinned_at is not None:
                yield (
                    paragraph,
                    round(self._spare[frame] / self._ruler.setting(paragraph).height("")),
                )

    def _setting(self, change: Change) -> Setting:
        return self._ruler.setting(change.paragraph if change.model is None else change.model)

    def _likely_growth(self, change: Change, widening: float = 0) -> float:
        before, after = (
            0 if text is None else self._setting(change).height(text, widening)
            for text in (change.before, change.after)
        )
        return after - before

    def _most_growth(self, change: Change) -> float:
        widenings = (share * self._setting(change).font.doubt for share in (-1, -0.5, 0, 0.5, 1))
        return max(self._likely_growth(change, widening) for widening in widenings)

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
        if below < area.top + min(filled - 2 * _CLEARANCE, stated):
            return _Frame(box, pinned_at=below), 0
        if grows:
            return _Frame(box), below - _CLEARANCE - area.top - max(stated, filled)
        return _Frame(box), min(stated, below - area.top) - filled

    def _others(self, box: Element, page: int) -> Iterator[Area]:
        own = {box, *box.iterancestors()}
        return (
            area for shape, (on, area) in self._shapes.items() if on == page and shape not in own
        )

    @cached_property
    def _shapes(self) -> dict[Element, tuple[int, Area]]:
        """All that floats, with its page: pictures, lines, groups and the boxes in them."""
        return {
            shape: located
            for shape in self._ruler.body.iter(f"{WP}anchor", f"{W}txbxContent")
            if len(shape)
            and next(shape.iterancestors(f"{MC}Fallback", f"{W}txbxContent"), None) is None
            if (located := self._ruler.area_of(shape[0]))
        }


def _overlap(one: Area, other: Area) -> bool:
    """Whether the two share some of the page's width, beyond their padding."""
    shared = min(one.left + one.width, other.left + other.width) - max(one.left, other.left)
    return shared > _CLEARANCE
