"""Moving and removing whole sections of the user's DOCX."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import takewhile

from tailorbird.v1.resume_pb2 import Line, Resume
from tailorbird_common.documents.docx_anchors import Element, W
from tailorbird_common.documents.docx_boxes import WP
from tailorbird_common.resume.walk import all_lines, section_lines
from tailorbird_rewriter.export.own_docx.text.line_positions import Locations
from tailorbird_rewriter.export.own_docx.writing.change_writer import (
    ChangeWriter,
    TrackedChangeWriter,
)
from tailorbird_rewriter.export.word.elements import (
    BLOCKS,
    child_of,
    element,
    has_picture,
    is_blank,
    written_paragraphs,
)

_FOLLOWS_TEXT = ("paragraph", "line")
_MOST_PER_GAP = 2


class Sections:
    """The paragraphs, rows and tables that each section takes up. Make it before any change."""

    def __init__(self, resume: Resume, locations: Locations) -> None:
        self._locations = locations
        self._sections = {section.id: section for section in resume.sections}
        self._written = self._paragraphs(all_lines(resume))

    def blocks(self, section_id: str) -> list[Element]:
        """From its title to its last line. Empty if they float, or hold more than this section."""
        section = self._sections[section_id]
        title = self._locations.find(section.title)
        lines = section_lines(section)
        if title is None or not all(map(self._locations.find, lines)):
            return []
        own = self._paragraphs(lines)
        others, blocks = self._written - own, []
        # The outermost that will do, so that a section in a row of its own takes the row along.
        for parent in title.elements[0].iterancestors():
            children = [child_of(parent, paragraph) for paragraph in own]
            if parent.tag == f"{W}txbxContent":
                return []
            if all(child is not None for child in children):
                positions = list(map(parent.index, children))
                span = parent[min(positions) : max(positions) + 1]
                if others.isdisjoint(each for block in span for each in block.iter(f"{W}p")):
                    blocks = [block for block in span if block.tag in BLOCKS]
        return blocks if all(map(is_self_contained, blocks)) else []

    def _paragraphs(self, lines: Iterable[Line]) -> set[Element]:
        return {
            each
            for location in filter(None, map(self._locations.find, lines))
            for each in location.elements
        }


def with_gap(blocks: list[Element]) -> list[Element]:
    """A section's blocks, after the blank ones that set it off from what is above."""
    blanks = list(takewhile(is_blank, blocks[0].itersiblings(*BLOCKS, preceding=True)))
    return [*reversed(blanks[:_MOST_PER_GAP]), *blocks]


@dataclass(frozen=True)
class Reordering:
    """The ids of sections that follow one another in one body, cell or table."""

    parent: Element
    before: list[str]
    after: list[str]


class SectionMover:
    """Make it before the sections are edited, and use it after."""

    def __init__(self, reordering: Reordering) -> None:
        self._reordering = reordering
        self._as_they_were = {block: deepcopy(block) for block in reordering.parent}

    def move(
        self, spans: Mapping[str, list[Element]], change_writer: ChangeWriter
    ) -> list[Element]:
        """Returns the blocks that were moved."""
        before, after = self._reordering.before, self._reordering.after
        taken = {block for span in spans.values() for block in span}
        blocks = {id: with_gap(self._with_additions(spans[id], taken)) for id in before}
        # An empty paragraph may spill onto a page of its own, so it is added only where needed.
        ends_with_table = blocks[after[-1]][-1].tag != f"{W}p"
        needs_end = ends_with_table or isinstance(change_writer, TrackedChangeWriter)
        if needs_end and before[-1] != after[-1] and _ends_text(blocks[before[-1]][-1]):
            blocks[before[-1]][-1].addnext(_thin_paragraph())
        staying = _longest_in_order(before, after, {id: len(blocks[id]) for id in before})
        moved = []
        previous = start = element("p")
        blocks[before[0]][0].addprevious(start)
        for id in after:
            for block in blocks[id]:
                if id not in staying:
                    change_writer.move(block, previous, self._as_they_were.get(block))
                    moved.append(block)
                previous = block
        self._reordering.parent.remove(start)
        return moved

    def _with_additions(self, span: list[Element], taken: set[Element]) -> list[Element]:
        """With the lines that were added to it, and any picture at its end."""
        blocks = [span[0]]
        for block in span[0].itersiblings(*BLOCKS):
            is_new = block not in self._as_they_were
            is_own = is_new if written_paragraphs(block) else has_picture(block)
            if span[-1] in blocks and (block in taken or not is_own):
                break
            blocks.append(block)
        return blocks


def is_self_contained(block: Element) -> bool:
    """Whether it can go elsewhere with no harm to the rest of the page."""
    if block.tag == f"{W}tr" and block.find(f"{W}tc/{W}tcPr/{W}vMerge") is not None:
        return False
    if next(block.iter(f"{W}sectPr", f"{W}txbxContent", f"{W}tblpPr"), None) is not None:
        return False
    return all(each.get("relativeFrom") in _FOLLOWS_TEXT for each in block.iter(f"{WP}positionV"))


def _longest_in_order(
    before: Sequence[str], after: Sequence[str], sizes: dict[str, int]
) -> list[str]:
    """The largest part that is in order already, so that tracked changes show the least."""
    chains: list[list[str]] = [[]]

    def size(chain: list[str]) -> int:
        return sum(sizes[id] for id in chain)

    for id in after:
        earlier = before[: before.index(id)]
        chains.append([*max((c for c in chains if not c or c[-1] in earlier), key=size), id])
    return max(chains, key=size)


def _ends_text(block: Element) -> bool:
    return block.tag != f"{W}tr" and next(block.itersiblings(*BLOCKS), None) is None


def _thin_paragraph() -> Element:
    """To end the text: Word cannot end it with a table, or track a move of its last mark."""
    spacing = element("spacing", before=0, after=0, line=20, lineRule="exact")
    return element("p", element("pPr", spacing))
