"""Making an entry's lines in the DOCX into those of the tailored entry."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice, pairwise

from tailorbird.v1.resume_pb2 import Line
from tailorbird_common.documents.docx_anchors import Element, W
from tailorbird_rewriter.export.own_docx.text.line_positions import Location, Locations
from tailorbird_rewriter.export.own_docx.text.rewording import (
    Splice,
    chars_like,
    in_columns_of,
    keeps_shape,
    reworded_chars,
)
from tailorbird_rewriter.export.own_docx.writing.additions import row_like
from tailorbird_rewriter.export.own_docx.writing.editor import Editor, marker_chars, paragraph_like
from tailorbird_rewriter.export.word.elements import has_picture, is_last, markup_of

Touched = dict[str, list[Element]]


def can_reorder(locations: Sequence[Location]) -> bool:
    return _can_move(locations) or _can_swap(locations)


@dataclass(frozen=True)
class EntryWriter:
    """`sources` holds, for a line's id, the other lines that its words come from."""

    locations: Locations
    editor: Editor
    sources: Mapping[str, Sequence[Location]]

    def write(self, old: Sequence[Line], new: Sequence[Line]) -> Touched:
        """Returns the nodes that were changed for each line. `old` must not be empty."""
        locations, originals = self.locations, {line.id: line for line in old}
        targets = _choose_targets(old, new, locations)
        touched: Touched = defaultdict(list)
        # Lines that need a new place, by the line whose place they follow; None for the very start.
        unplaced: dict[str | None, list[Line]] = defaultdict(list)
        previous = None
        for line in new:
            if line.id in targets:
                previous = targets[line.id].id
            else:
                unplaced[previous].append(line)
        # Of two insertions at one spot, the later stands first; so whole lines are added first.
        for previous, lines in unplaced.items():
            neighbour = locations[originals[previous] if previous else old[0]]
            moved = {
                line.id: locations[originals[line.id]] for line in lines if line.id in originals
            }
            touched |= self._add(lines, moved, neighbour, before=previous is None)
        for line in new:
            if line.id in targets:
                touched[line.id] = self._write_in_place(line, originals[line.id], targets[line.id])
        for line in old:
            if line not in targets.values():
                removed = self.editor.remove(locations[line])
                touched[line.id] = touched[line.id] or removed
        return touched

    def _write_in_place(self, line: Line, original: Line, target: Line) -> list[Element]:
        own, location = self.locations.find(original), self.locations.find(target)
        if own is None or location is None:
            return []
        text, sources = in_columns_of(own, line.text), self.sources.get(line.id, ())
        if not keeps_shape(own, text):
            added = self._add([line], {}, location, before=True)[line.id]
            self.editor.remove(location)
            return added
        if line.marker != target.marker:
            self.editor.renumber(location, line.marker)
        if target.id != line.id:
            return self.editor.refill(location, reworded_chars(own, text, sources))
        return self.editor.reword(location, text, sources) if text != original.text else []

    def _add(
        self, lines: list[Line], moved: dict[str, Location], neighbour: Location, *, before: bool
    ) -> Touched:
        segment = neighbour.first if before else neighbour.last
        if not (segment.is_first and segment.is_last):
            return self.add_within_paragraph(lines, neighbour, before=before)
        made = {line.id: self._blocks_for(line, moved.get(line.id), neighbour) for line in lines}
        beside = neighbour.cells[0].getparent() if neighbour.cells else segment.paragraph.element
        self.editor.prepare(segment)
        blocks = [block for each in made.values() for block in each]
        self.editor.add_blocks(blocks, beside, before=before)
        return made

    def _blocks_for(self, line: Line, own: Location | None, neighbour: Location) -> list[Element]:
        sources = [*self.sources.get(line.id, ()), *([own] if own else [])]
        text = in_columns_of(own or neighbour, line.text)
        if neighbour.cells:
            return [row_like(neighbour, text, sources)]
        lead = marker_chars(own or neighbour, line.marker)
        if own is None or own.cells or not keeps_shape(own, text):
            return [paragraph_like(neighbour.first, lead + chars_like(neighbour, text, sources))]
        contents = reworded_chars(own, text, sources)
        contents[0][:0] = lead
        return [paragraph_like(*pair) for pair in zip(own.segments, contents, strict=True)]

    def add_within_paragraph(
        self, lines: list[Line], neighbour: Location, *, before: bool
    ) -> Touched:
        """Add lines with line breaks (Shift+Enter), where the user's own are divided so."""
        segment = neighbour.first if before else neighbour.last
        follows_break = segment.text[: segment.marker_start].endswith("\n")
        offset = segment.marker_start - follows_break if before else segment.end
        chars = []
        for line in lines:
            own = marker_chars(neighbour, line.marker)
            own += chars_like(neighbour, line.text, self.sources.get(line.id, ()))
            line_break = chars_like(neighbour, "\n")
            chars += own + line_break if before and not follows_break else line_break + own
        nodes = self.editor.splice(Splice(segment, offset, offset, chars))
        return {line.id: nodes for line in lines}


def _choose_targets(
    old: Sequence[Line], new: Sequence[Line], locations: Locations
) -> dict[str, Line]:
    """For each line that needs no new paragraph, the original line whose place it takes."""
    originals = {line.id: line for line in old}
    after = [line.id for line in new if line.id in originals]
    before = [line.id for line in old if line.id in after]
    pairs = list(zip(after, before, strict=True))
    moved = [locations[originals[own]] for own, target in pairs if own != target]
    moved.sort(key=lambda location: before.index(location.line.id))
    # Moving paragraphs changes the least, but what lies between them would end up elsewhere.
    if not moved or (_can_swap(moved) and not _is_even_list(moved, locations, old)):
        return {own: originals[target] for own, target in pairs}
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    return {
        own: originals[own] for start, _, size in blocks for own in before[start : start + size]
    }


def _can_move(locations: Sequence[Location]) -> bool:
    """Whether the lines are whole paragraphs of one body, cell or box, and only text."""
    paragraphs = [paragraph for location in locations for paragraph in location.elements]
    if len({each.getparent() for each in paragraphs}) > 1 or any(map(has_picture, paragraphs)):
        return False
    return all(location.fills_paragraphs for location in locations)


def _can_swap(locations: Sequence[Location]) -> bool:
    """Whether the lines have one shape, so that their words can swap paragraphs."""
    return len({(len(each.segments), bool(each.line.marker)) for each in locations}) <= 1


def _is_even_list(moved: Sequence[Location], locations: Locations, old: Sequence[Line]) -> bool:
    """Whether the lines from the first moved to the last are neighbours that are spaced alike.

    The paragraph that ends a cell, a box or the body is better left where it is.
    """
    ids = [line.id for line in old]
    lines = old[ids.index(moved[0].line.id) : ids.index(moved[-1].line.id) + 1]
    span = [locations[line] for line in lines]
    paragraphs = [paragraph for location in span for paragraph in location.elements]
    if not _can_move(span) or is_last(paragraphs[-1]):
        return False
    return all(
        other in islice(one.itersiblings(f"{W}p", f"{W}tbl"), 1)
        and markup_of(one.find(f"{W}pPr/{W}spacing")) == markup_of(other.find(f"{W}pPr/{W}spacing"))
        for one, other in pairwise(paragraphs)
    )
