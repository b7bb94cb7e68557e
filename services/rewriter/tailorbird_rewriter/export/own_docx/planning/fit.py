"""Whether edits fit the text boxes and the rows of fixed height that hold their lines."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate, groupby

from tailorbird_common.caching import cached_property
from tailorbird_common.documents.docx_anchors import MC, Element, W
from tailorbird_common.documents.docx_boxes import WP, Area
from tailorbird_rewriter.export.own_docx.text.line_positions import Location, Segment
from tailorbird_rewriter.export.own_docx.text.rewording import (
    in_columns_of,
    keeps_shape,
    reworded_chars,
)
from tailorbird_rewriter.export.word.elements import is_blank
from tailorbird_rewriter.export.word.layout import (
    LayoutEstimate,
    box_padding,
    box_size,
    exact_height,
)

_CLEARANCE = 8.0  # Points kept between a box that grows and what is under it.
_PAGE_EDGE = 18.0
_ROUNDING = 0.5
# A font may turn out wider or narrower than we think, by these shares of its `width_error`.
_WIDENINGS = (0, -1, -0.5, 0.5, 1)


@dataclass(frozen=True)
class Change:
    """A paragraph's text before and after; None where it is absent. A new one copies `template`."""

    paragraph: Element
    before: str | None
    after: str | None
    template: Element | None = None
    cells: int = 1  # How many cells of that width it runs across.

    def undone(self) -> "Change":
        return replace(self, before=self.after, after=self.before)


def rewording(location: Location, text: str) -> list[Change]:
    text = in_columns_of(location, text)
    if not keeps_shape(location, text):
        return removing(location) + adding_beside(location, text)
    texts = ("".join(char.text for char in each) for each in reworded_chars(location, text))
    return [_refilling(*pair) for pair in zip(location.segments, texts, strict=True)]


def swapping(moves: Iterable[tuple[Location, Location]]) -> list[Change]:
    """For lines that each take another's place. Within one cell or box, that changes nothing."""
    return [
        _refilling(target, mover.text[mover.start : mover.end])
        for targets, movers in moves
        for target, mover in zip(targets.segments, movers.segments, strict=False)
        if targets.elements[0].getparent() is not movers.elements[0].getparent()
    ]


def adding(template: Location, text: str, near: Segment) -> list[Change]:
    return [Change(near.paragraph.element, None, text, template.elements[0])]


def adding_beside(neighbour: Location, text: str) -> list[Change]:
    return [Change(neighbour.elements[0], None, text, cells=len(neighbour.cells) or 1)]


def removing_blanks(blocks: Iterable[Element]) -> list[Change]:
    return [Change(each, "", None) for at in blocks if is_blank(at) for each in at.iter(f"{W}p")]


def removing(location: Location) -> list[Change]:
    return [
        Change(each.paragraph.element, each.text[each.marker_start : each.end], None)
        for each in location.segments
    ]


def _refilling(segment: Segment, text: str) -> Change:
    changed = segment.text[: segment.start] + text + segment.text[segment.end :]
    return Change(segment.paragraph.element, segment.text, changed)


@dataclass(frozen=True)
class _Frame:
    """Text of limited height: a cell, a box, or the part of a box above a shape drawn on it."""

    holder: Element
    pinned_at: float | None = None  # The top of that shape.


class HeightBudget:
    """Tracks the height that edits take up and set free in each frame."""

    def __init__(self, layout: LayoutEstimate) -> None:
        self._layout = layout
        self._spare: dict[_Frame, float] = {}
        self._used: dict[_Frame, list[float]] = defaultdict(lambda: [0.0] * len(_WIDENINGS))
        self._spare_blanks: dict[_Frame, list[Element]] = {}
        self._frame_of = cache(self._find_frame)
        self._last_changed: dict[_Frame, Element] = {}
        self._growth: dict[Element, float] = defaultdict(float)

    def fits(self, changes: list[Change]) -> bool:
        used = self._used_with(changes)
        return all(max(used[frame]) <= self._spare[frame] + _ROUNDING for frame in used)

    def take(self, changes: list[Change]) -> None:
        self._used.update(self._used_with(changes))
        for change in changes:
            self._growth[change.paragraph] += self._growth_of(change)
            if frame := self._frame_of(change.paragraph):
                self._last_changed[frame] = change.paragraph

    def has_shapes_among(self, blocks: list[Element]) -> bool:
        """Whether something floats beside or under them that would not move with them."""
        start = min(map(self._layout.top_of, blocks))
        own = {shape for block in blocks for shape in block.iter(f"{WP}anchor")}
        shapes = (located for shape, located in self._shapes.items() if shape not in own)
        return any((page, area.top + _CLEARANCE) > start for page, area in shapes)

    def pages(self, stretch: float = 1) -> int:
        return self._layout.pages(self._growth, stretch)

    def gaps(self) -> Iterator[tuple[Element, int]]:
        """Paragraphs, and the blank lines that keep the text after each from sliding up."""
        for frame, paragraph in self._last_changed.items():
            if frame.pinned_at is not None:
                line_height = self._layout.metrics(paragraph).height("")
                yield paragraph, round(-self._used[frame][0] / line_height)

    def used_blanks(self) -> Iterator[Element]:
        """The blank lines whose room the edits take."""
        for frame, blanks in self._spare_blanks.items():
            needed = self._used[frame][0]
            for blank in blanks:
                if needed > self._layout.height(blank) / 2:
                    needed -= self._layout.height(blank)
                    yield blank

    def _used_with(self, changes: list[Change]) -> dict[_Frame, list[float]]:
        """The height that edits would then take in each frame, at each width of its font."""
        used: dict[_Frame, list[float]] = {}
        for change in changes:
            if frame := self._frame_of(change.paragraph):
                so_far = zip(used.get(frame, self._used[frame]), _WIDENINGS, strict=True)
                used[frame] = [height + self._growth_of(change, share) for height, share in so_far]
        return used

    def _growth_of(self, change: Change, share: float = 0) -> float:
        paragraph = change.paragraph if change.template is None else change.template
        metrics = self._layout.metrics(paragraph)
        metrics = replace(metrics, room=metrics.room * change.cells)
        before, after = (
            0 if text is None else metrics.height(text, share * metrics.font.width_error)
            for text in (change.before, change.after)
        )
        return after - before

    def _find_frame(self, paragraph: Element) -> _Frame | None:
        """None where the text can grow freely."""
        for holder in paragraph.iterancestors(f"{W}tc", f"{W}txbxContent"):
            if holder.tag == f"{W}txbxContent":
                frame, spare = self._measure_box(holder, paragraph)
            elif limit := exact_height(next(holder.iterancestors(f"{W}tr"))):
                frame, spare = _Frame(holder), limit - self._layout.height(holder)
            else:
                continue
            # Text that seems to overflow already may stay as tall as it is.
            self._spare.setdefault(frame, max(spare, 0))
            return frame
        return None

    def _measure_box(self, box: Element, paragraph: Element) -> tuple[_Frame, float]:
        layout = self._layout
        stated = box_size(box, layout.sheet)[1]
        filled = layout.height(box) + box_padding(box, "t", "b")
        grows = box.getparent().getparent().find("{*}bodyPr/{*}spAutoFit") is not None
        located = layout.area_of(box)
        if located is None:
            return _Frame(box), math.inf if grows else stated - filled
        page, area = located
        line_top = area.top + sum(map(layout.height, paragraph.itersiblings(preceding=True)))
        below = min(
            (
                other.top
                for other in self._others(box, page)
                if other.top > line_top and _overlap(area, other)
            ),
            default=layout.sheet.page.height - _PAGE_EDGE,
        )
        if below < area.top + min(filled - 2 * _CLEARANCE, stated):
            frame = _Frame(box, pinned_at=below)
            blanks = self._spare_blanks.setdefault(
                frame, self._wide_gap(paragraph, below - line_top)
            )
            return frame, sum(map(layout.height, blanks))
        if grows:
            return _Frame(box), below - _CLEARANCE - area.top - max(stated, filled)
        return _Frame(box), min(stated, below - area.top) - filled

    def _wide_gap(self, paragraph: Element, reach: float) -> list[Element]:
        """All but the first blank line of the last gap that has text after it within reach."""
        following = list(paragraph.itersiblings(f"{W}p", f"{W}tbl"))
        tops = accumulate(map(self._layout.height, [paragraph, *following]))
        near = [block for block, top in zip(following, tops, strict=False) if top < reach]
        runs = [list(run) for _, run in groupby(near, is_blank)]
        gaps = [run for run in runs[:-1] if is_blank(run[0])]
        return gaps[-1][1:] if gaps else []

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
            for shape in self._layout.body.iter(f"{WP}anchor", f"{W}txbxContent")
            if len(shape)
            and next(shape.iterancestors(f"{MC}Fallback", f"{W}txbxContent"), None) is None
            if (located := self._layout.area_of(shape[0]))
        }


def _overlap(one: Area, other: Area) -> bool:
    """Whether the two share some of the page's width, beyond their padding."""
    shared = min(one.left + one.width, other.left + other.width) - max(one.left, other.left)
    return shared > _CLEARANCE
