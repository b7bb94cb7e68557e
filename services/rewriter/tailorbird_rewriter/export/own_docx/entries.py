"""Making an entry's lines in the DOCX into those of the tailored entry."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice, pairwise

from tailorbird.v1.resume_pb2 import Line
from tailorbird_common.documents.docx_anchors import Element, W
from tailorbird_rewriter.export.own_docx.additions import row_like
from tailorbird_rewriter.export.own_docx.editor import (
    Editor,
    lead_letters,
    paragraph_like,
)
from tailorbird_rewriter.export.own_docx.places import Place, Places
from tailorbird_rewriter.export.own_docx.rewording import (
    Splice,
    in_columns_of,
    keeps_shape,
    reworded_letters,
    spell_like,
)
from tailorbird_rewriter.export.word.elements import has_picture, is_last, markup_of

Touched = dict[str, list[Element]]


def can_reorder(places: Sequence[Place]) -> bool:
    return _can_move(places) or _can_trade(places)


@dataclass(frozen=True)
class EntryWriter:
    """`sources` holds, for a line's id, the other lines that its words come from."""

    places: Places
    editor: Editor
    sources: Mapping[str, Sequence[Place]]

    def write(self, old: Sequence[Line], new: Sequence[Line]) -> Touched:
        """Gives the nodes that were changed for each line. The entry had at least one."""
        places, originals = self.places, {line.id: line for line in old}
        homes = _choose_homes(old, new, places)
        touched: Touched = defaultdict(list)
        # Lines that need a new place, by the line whose place they follow; None for the very start.
        homeless: dict[str | None, list[Line]] = defaultdict(list)
        previous = None
        for line in new:
            if line.id in homes:
                previous = homes[line.id].id
            else:
                homeless[previous].append(line)
        # Of two insertions at one spot, the later stands first; so whole lines are added first.
        for previous, lines in homeless.items():
            neighbour = places[originals[previous] if previous else old[0]]
            moved = {line.id: places[originals[line.id]] for line in lines if line.id in originals}
            touched |= self._add(lines, moved, neighbour, before=previous is None)
        for line in new:
            if line.id in homes:
                touched[line.id] = self._settle(line, originals[line.id], homes[line.id])
        for line in old:
            if line not in homes.values():
                removed = self.editor.remove(places[line])
                touched[line.id] = touched[line.id] or removed
        return touched

    def _settle(self, line: Line, original: Line, home: Line) -> list[Element]:
        own, place = self.places.find(original), self.places.find(home)
        if own is None or place is None:
            return []
        text, sources = in_columns_of(own, line.text), self.sources.get(line.id, ())
        if not keeps_shape(own, text):
            added = self._add([line], {}, place, before=True)[line.id]
            self.editor.remove(place)
            return added
        if line.marker != home.marker:
            self.editor.renumber(place, line.marker)
        if home.id != line.id:
            return self.editor.refill(place, reworded_letters(own, text, sources))
        return self.editor.reword(place, text, sources) if text != original.text else []

    def _add(
        self, lines: list[Line], moved: dict[str, Place], neighbour: Place, *, before: bool
    ) -> Touched:
        stretch = neighbour.first if before else neighbour.last
        if not (stretch.is_first and stretch.is_last):
            return self.add_within_paragraph(lines, neighbour, before=before)
        made = {line.id: self._blocks_for(line, moved.get(line.id), neighbour) for line in lines}
        beside = neighbour.cells[0].getparent() if neighbour.cells else stretch.paragraph.element
        self.editor.touch(stretch)
        blocks = [block for each in made.values() for block in each]
        self.editor.add_blocks(blocks, beside, before=before)
        return made

    def _blocks_for(self, line: Line, own: Place | None, neighbour: Place) -> list[Element]:
        sources = [*self.sources.get(line.id, ()), *([own] if own else [])]
        text = in_columns_of(own or neighbour, line.text)
        if neighbour.cells:
            return [row_like(neighbour, text, sources)]
        lead = lead_letters(own or neighbour, line.marker)
        if own is None or own.cells or not keeps_shape(own, text):
            return [paragraph_like(neighbour.first, lead + spell_like(neighbour, text, sources))]
        contents = reworded_letters(own, text, sources)
        contents[0][:0] = lead
        return [paragraph_like(*pair) for pair in zip(own.stretches, contents, strict=True)]

    def add_within_paragraph(self, lines: list[Line], neighbour: Place, *, before: bool) -> Touched:
        """Where the user parts lines with Shift+Enter, so do we."""
        stretch = neighbour.first if before else neighbour.last
        follows_break = stretch.text[: stretch.lead].endswith("\n")
        offset = stretch.lead - follows_break if before else stretch.end
        letters = []
        for line in lines:
            own = lead_letters(neighbour, line.marker)
            own += spell_like(neighbour, line.text, self.sources.get(line.id, ()))
            line_break = spell_like(neighbour, "\n")
            letters += own + line_break if before and not follows_break else line_break + own
        nodes = self.editor.splice(Splice(stretch, offset, offset, letters))
        return {line.id: nodes for line in lines}


def _choose_homes(old: Sequence[Line], new: Sequence[Line], places: Places) -> dict[str, Line]:
    """For each line that needs no new paragraph, the original line whose place it takes."""
    originals = {line.id: line for line in old}
    after = [line.id for line in new if line.id in originals]
    before = [line.id for line in old if line.id in after]
    pairs = list(zip(after, before, strict=True))
    moved = [places[originals[own]] for own, home in pairs if own != home]
    moved.sort(key=lambda place: before.index(place.line.id))
    # Moving paragraphs changes the least, but what lies between them would end up elsewhere.
    if not moved or (_can_trade(moved) and not _is_even_list(moved, places, old)):
        return {own: originals[home] for own, home in pairs}
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    return {
        own: originals[own] for start, _, size in blocks for own in before[start : start + size]
    }


def _can_move(places: Sequence[Place]) -> bool:
    """Whether the lines are whole paragraphs of one body, cell or box, and only text."""
    paragraphs = [paragraph for place in places for paragraph in place.elements]
    if len({each.getparent() for each in paragraphs}) > 1 or any(map(has_picture, paragraphs)):
        return False
    return all(place.fills_paragraphs for place in places)


def _can_trade(places: Sequence[Place]) -> bool:
    """Whether each line's words would suit any other's place."""
    return len({(len(place.stretches), bool(place.line.marker)) for place in places}) <= 1


def _is_even_list(moved: Sequence[Place], places: Places, old: Sequence[Line]) -> bool:
    """Whether the lines from the first moved to the last are neighbours that are spaced alike.

    The paragraph that ends a cell, a box or the body is better left where it is.
    """
    ids = [line.id for line in old]
    lines = old[ids.index(moved[0].line.id) : ids.index(moved[-1].line.id) + 1]
    span = [places[line] for line in lines]
    paragraphs = [paragraph for place in span for paragraph in place.elements]
    if not _can_move(span) or is_last(paragraphs[-1]):
        return False
    return all(
        other in islice(one.itersiblings(f"{W}p", f"{W}tbl"), 1)
        and markup_of(one.find(f"{W}pPr/{W}spacing")) == markup_of(other.find(f"{W}pPr/{W}spacing"))
        for one, other in pairwise(paragraphs)
    )
