"""Finds the phrases, bullets and rules of a cleaned picture from its ink alone.

Tesseract's own page analysis drops large names and lone dates, and its word boxes are unreliable
in Chinese. So it is only asked to read what is found here. Lengths are in pixels; the constants
are in heights of a usual line.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Runs = tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]

_SHORTEST_RULE = 5.0
_WIDE_GAP = 1.05
_PHRASE_HEIGHTS = (0.45, 5.0)
_MOST_BLOBS = 1500


class Region(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def of(self, mask: Mask) -> Mask:
        return mask[self.top : self.bottom, self.left : self.right]

    def around(self, other: "Region") -> "Region":
        return Region(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


@dataclass(slots=True)
class Phrase:
    region: Region
    has_bullet: bool


def usual_line_height(ink: Mask) -> float:
    """Of a run of inked rows, in strips too narrow to span two columns."""
    strips = np.array_split(ink, 8, axis=1)
    _, starts, ends = _runs(np.array([each.sum(axis=1) > 0.03 * each.shape[1] for each in strips]))
    heights = (ends - starts)[ends - starts > 5]
    return float(np.median(heights)) if heights.size else 20.0


def erase_rules(ink: Mask, line: float) -> list[Region]:
    """Take rules and table borders out of the ink, and return the horizontal ones."""
    found = []
    for mask in (ink, ink.T):
        rows, starts, ends = _runs(mask)
        is_long = ends - starts > _SHORTEST_RULE * line
        found.append((rows[is_long], starts[is_long], ends[is_long]))
    for mask, runs in zip((ink, ink.T), found, strict=True):
        for row, start, end in zip(*runs, strict=True):
            mask[max(row - 1, 0) : row + 2, start:end] = False
    return _blobs(found[0])[:_MOST_BLOBS]


def find_phrases(ink: Mask, line: float) -> list[Phrase]:
    rows, starts, ends = _runs(ink)
    if not rows.size:
        return []
    is_first = np.r_[True, (rows[1:] != rows[:-1]) | (starts[1:] - ends[:-1] > _WIDE_GAP * line)]
    blobs = _blobs((rows[is_first], starts[is_first], ends[np.roll(is_first, -1)]))
    blobs = sorted(blobs, key=lambda blob: blob.left - blob.right)[:_MOST_BLOBS]
    lines = [part for blob in blobs for part in _split_lines(blob, ink, line)]
    phrases = [_take_bullet(region, ink, line) for region in _join(lines, ink, line)]
    lowest, highest = _PHRASE_HEIGHTS
    return [
        phrase
        for phrase in phrases
        if lowest * line < phrase.region.height < highest * line
        and not _is_icon(phrase.region, ink, line)
        and phrase.region.right - phrase.region.left > 0.5 * max(line, phrase.region.height)
    ]


def _runs(mask: Mask) -> Runs:
    """The row, start and end of each stretch of ink, in order."""
    rows, edges = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    return rows[::2], edges[::2], edges[1::2]


def _blobs(runs: Runs) -> list[Region]:
    """The bounds of each group of runs that touch, found by union-find."""
    rows, starts, ends = runs
    width = int(ends.max(initial=0)) + 1
    firsts = np.searchsorted(rows * width + ends, (rows - 1) * width + starts)
    lasts = np.searchsorted(rows * width + starts, (rows - 1) * width + ends, "right")
    parents = list(range(len(rows)))

    def root(run: int) -> int:
        while parents[run] != run:
            parents[run] = parents[parents[run]]
            run = parents[run]
        return run

    for run, (first, last) in enumerate(zip(firsts.tolist(), lasts.tolist(), strict=True)):
        for above in range(first, last):
            parents[root(run)] = root(above)
    groups = defaultdict(list)
    for run, place in enumerate(zip(*(each.tolist() for each in runs), strict=True)):
        groups[root(run)].append(place)
    return [
        Region(min(lefts), ys[0], max(rights), ys[-1] + 1)
        for ys, lefts, rights in (zip(*group, strict=True) for group in groups.values())
    ]


def _split_lines(blob: Region, ink: Mask, line: float) -> Iterator[Region]:
    """Split lines that touch, as close ones do where a descender meets a tall letter."""
    margin = int(0.7 * line)
    if 1.8 * line < blob.height < 30 * line and blob.right - blob.left > 8 * line:
        profile = blob.of(ink).sum(axis=1)
        cut = margin + int(profile[margin:-margin].argmin())
        if profile[cut] < 0.1 * min(profile[:cut].max(), profile[cut:].max()):
            for part in (blob._replace(bottom=blob.top + cut), blob._replace(top=blob.top + cut)):
                inked = np.flatnonzero(part.of(ink).any(axis=0))
                narrowed = part._replace(left=part.left + inked[0], right=part.left + inked[-1] + 1)
                yield from _split_lines(narrowed, ink, line)
            return
    yield blob


def _join(blobs: list[Region], ink: Mask, line: float) -> list[Region]:
    """Dots, strokes and the words of large text join the phrase that they are level with."""
    joined: list[Region] = []
    for blob in sorted(blobs, key=lambda blob: -blob.height):
        if blob.height > _PHRASE_HEIGHTS[1] * line:
            continue
        is_dot = _is_dot(blob, ink, line)
        hosts = [each for each in joined if _belongs(blob, each, is_dot)]
        for host in hosts[:2]:
            joined.remove(host)
            blob = blob.around(host)
        joined.append(blob)
    return joined


def _belongs(blob: Region, host: Region, is_dot: bool) -> bool:
    shared = min(blob.bottom, host.bottom) - max(blob.top, host.top)
    if shared < 0.7 * blob.height:
        return False
    if is_dot and blob.right < host.left:
        return host.left - blob.right < 2.5 * host.height
    gap = max(blob.left - host.right, host.left - blob.right)
    return gap < 0.8 * min(host.height, 2 * blob.height)


def _is_dot(region: Region, ink: Mask, line: float) -> bool:
    is_round = 0.7 < (region.right - region.left) / max(region.height, 1) < 1.4
    largest = 0.75 if is_round and region.of(ink).mean() > 0.7 else 0.42
    return is_round and 0.12 * line < region.height < largest * line


def _is_icon(region: Region, ink: Mask, line: float) -> bool:
    """More solid than any letter."""
    is_compact = 0.6 < (region.right - region.left) / region.height < 1.6
    return is_compact and region.height > 0.5 * line and bool(region.of(ink).mean() > 0.58)


def _take_bullet(region: Region, ink: Mask, line: float) -> Phrase:
    _, starts, ends = _runs(region.of(ink).sum(axis=0, keepdims=True) > 0)
    if len(starts) > 1 and starts[1] - ends[0] > 0.25 * line:
        first = region._replace(right=region.left + ends[0])
        inked = np.flatnonzero(first.of(ink).any(axis=1))
        first = first._replace(top=first.top + inked[0], bottom=first.top + inked[-1] + 1)
        rest = region._replace(left=int(region.left + starts[1]))
        if _is_dot(first, ink, line):
            return Phrase(rest, has_bullet=True)
        if _is_icon(first, ink, line):
            return Phrase(rest, has_bullet=False)
    return Phrase(region, has_bullet=False)
