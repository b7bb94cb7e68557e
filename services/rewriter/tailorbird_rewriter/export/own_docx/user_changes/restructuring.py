"""Making the user's DOCX hold the lines that they added, deleted and moved, before any edit."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from docx.document import Document

from tailorbird.v1.resume_pb2 import Anchor, Line, Resume
from tailorbird_common.documents.docx_anchors import AnchoredParagraph, Element, W, walk_paragraphs
from tailorbird_common.language.characters import printable
from tailorbird_common.resume.lines import number_in
from tailorbird_common.resume.parts import as_read
from tailorbird_common.resume.walk import all_lines
from tailorbird_rewriter.export.outline.lines import with_any_spacing
from tailorbird_rewriter.export.own_docx.planning import fit
from tailorbird_rewriter.export.own_docx.text.line_positions import Location, Locations
from tailorbird_rewriter.export.own_docx.user_changes.blocks import (
    ROW,
    CannotHold,
    block_like,
    blocks_of,
    container_of,
    copy_of,
    gap_above,
    is_movable,
    rules_under,
    shared_row,
    table_like,
)
from tailorbird_rewriter.export.own_docx.writing.additions import in_frame_of
from tailorbird_rewriter.export.own_docx.writing.change_writer import ChangeWriter
from tailorbird_rewriter.export.own_docx.writing.editor import Editor
from tailorbird_rewriter.export.own_docx.writing.entries import EntryWriter
from tailorbird_rewriter.export.word.elements import element, is_blank, is_last, written_paragraphs
from tailorbird_rewriter.export.word.layout import LayoutEstimate

# The cost of moving a line. Of two ways to reach one order, keep titles and headings in place.
_WEIGHTS = {"header": 10_000, "title": 100, "heading": 10, "body": 1}


@dataclass(frozen=True)
class _Slot:
    """A line as the resume now wants it. `number` counts the lines of its role in its entry."""

    line: Line
    role: str
    section: str = ""
    entry: str = ""
    number: int = 0
    # Where the file has it, unless it must be written anew.
    location: Location | None = None

    @property
    def opens_part(self) -> bool:
        return self.role in ("title", "heading") and not self.number

    @property
    def is_new(self) -> bool:
        return self.line.added or bool(self.line.marker) != bool(as_read(self.line).marker)

    @property
    def text(self) -> str:
        """A correction is written later, like an edit."""
        return self.location.line.text if self.location else printable(self.line.text)


def restructure(document: Document, resume: Resume, change_writer: ChangeWriter) -> Resume:
    """Returns the resume with its new anchors."""
    return _Restructuring(document, resume, change_writer).write()


class _Restructuring:
    def __init__(self, document: Document, resume: Resume, change_writer: ChangeWriter) -> None:
        layout = LayoutEstimate(document)
        self._document, self._resume = document, resume
        self._locations, self._budget = Locations(layout.paragraphs), fit.HeightBudget(layout)
        self._editor = Editor(change_writer)
        self._slots = [
            at if at.is_new else replace(at, location=self._locations.find(as_read(at.line)))
            for at in _slots_of(resume)
        ]
        self._staying = _longest_in_order(self._slots)
        self._changes: list[fit.Change] = []
        # Each line's paragraphs, and its words in each.
        self._written: dict[str, list[tuple[Element, str]]] = {}
        # The table that each new row is copied from.
        self._tables: dict[Element, Element] = {}
        # The row of each entry whose body has a cell to itself, as in a form.
        bodies = groupby((at for at in self._slots if at.role == "body"), lambda at: at.entry)
        self._rows = {
            entry: row
            for entry, slots in bodies
            if (row := shared_row([at.location for at in slots if at.location])) is not None
        }

    def write(self) -> Resume:
        moved = (at.line for at in self._slots if not (self._stays(at) or at.line.added))
        gone = list(map(self._locations.find, (*self._resume.deleted_lines, *map(as_read, moved))))
        for location in gone:
            self._remove(location)
        for _, locations in groupby(filter(None, gone), container_of):
            # A cell that loses all its lines would stay as an empty row.
            row = shared_row(list(locations))
            if row is not None and len(row.getparent().findall(ROW)) > 1:
                self._editor.remove_blocks([row])
        groups = [list(group) for _, group in groupby(self._slots, self._stays)]
        for above, group, below in zip([[], *groups], groups, [*groups[1:], []], strict=False):
            if not self._stays(group[0]):
                self._add(group, above[-1] if above else None, below[0] if below else None)
        if not self._budget.fits(self._changes):
            raise CannotHold
        self._budget.take(self._changes)
        for paragraph, blank_lines in list(self._budget.gaps()):
            self._editor.pad(paragraph, blank_lines)
        self._editor.remove_blocks(list(self._budget.used_blanks()))
        for slot in filter(self._stays, self._slots):
            if slot.location:
                self._editor.renumber(slot.location, slot.line.marker)
                self._written[slot.line.id] = [
                    (at.paragraph.element, at.text[at.start : at.end])
                    for at in slot.location.segments
                ]
        self._editor.finish()
        self._editor.copy_boxes()
        return self._anchored()

    def _stays(self, slot: _Slot) -> bool:
        return slot.line.id in self._staying

    def _remove(self, location: Location | None) -> None:
        # A skill's rating bar would be left beside another skill.
        if location is None or location.may_label_picture:
            raise CannotHold
        self._changes += fit.removing(location)
        self._editor.remove(location)
        # The space above a title or a heading goes with it, as does a title's rule.
        if not location.line.marker and (blocks := blocks_of(location)):
            is_body = any(at.location is location and not at.opens_part for at in self._slots)
            blanks = [] if is_body else [*gap_above(blocks[0]), *rules_under(blocks[-1])]
            self._changes += fit.removing_blanks(blanks)
            self._editor.remove_blocks(blanks)

    def _add(self, slots: list[_Slot], above: _Slot | None, below: _Slot | None) -> None:
        """Lines that lead into the part below go before it, and the others after the line above."""
        count = len(list(takewhile(lambda at: _leads_into(at, above, below), reversed(slots))))
        if count < len(slots):
            self._add_beside(slots[: len(slots) - count], above, before=False)
        if count:
            self._add_beside(slots[-count:], below, before=True)

    def _add_beside(self, slots: list[_Slot], neighbour: _Slot | None, *, before: bool) -> None:
        if neighbour is None or neighbour.location is None:
            raise CannotHold
        near, blocks = neighbour.location, blocks_of(neighbour.location)
        segment = near.first if before else near.last
        self._changes += [one for at in slots for one in fit.adding_beside(near, at.text)]
        is_alike = all((at.role, at.entry) == (neighbour.role, neighbour.entry) for at in slots)
        if is_alike and not near.fills_paragraphs:
            lines = [Line(id=at.line.id, text=at.text, marker=at.line.marker) for at in slots]
            writer = EntryWriter(self._locations, self._editor, {})
            writer.add_within_paragraph(lines, near, before=before)
            self._written |= {line.id: [(segment.paragraph.element, line.text)] for line in lines}
            return
        beside = blocks[0 if before else -1] if blocks else segment.paragraph.element
        is_at_edge = segment.is_first if before else segment.is_last
        opens_part = any(at.opens_part for at in slots)
        if not is_at_edge or (opens_part and self._budget.has_shapes_among([beside])):
            raise CannotHold
        container = container_of(near)
        if opens_part and not before and neighbour.role == "body" and neighbour.entry in self._rows:
            # The neighbour's own lines join its cell, and what follows them gets rows.
            if own := list(takewhile(lambda at: at.entry == neighbour.entry, slots)):
                self._put(self._make_all(own, container), beside, before=False)
            slots, beside = slots[len(own) :], self._rows[neighbour.entry]
            container = beside.getparent().getparent()
        made = self._make_all(slots, container)
        is_under_title = neighbour.role == "title" and not before
        if is_under_title:
            beside = [beside, *rules_under(beside)][-1]
        if (before and not neighbour.opens_part) or (is_under_title and slots[0].role != "title"):
            # The first of its kind needs no space above it, but the next one now does.
            gap = list(takewhile(is_blank, made))
            made = made[len(gap) :] + (gap if is_under_title else [])
        self._editor.prepare(segment)
        self._put(made, beside, before=before)

    def _put(self, blocks: list[Element], beside: Element, *, before: bool) -> None:
        """Rows join their own table, and elsewhere get one like it."""
        if beside.tag == ROW:
            if all(self._tables.get(block) is beside.getparent() for block in blocks):
                self._editor.add_blocks(blocks, beside, before=before)
                return
            if next(beside.itersiblings(ROW, preceding=before), None) is not None:
                raise CannotHold
            beside = beside.getparent()
        framed = []
        for table, group in groupby(blocks, self._tables.get):
            run = list(group)
            framed += run if table is None else [table_like(table, run)]
        if blocks[-1].tag == ROW and not before and is_last(beside):
            # A cell, a box or the body must end in a paragraph.
            framed.append(element("p"))
        self._editor.add_blocks(framed, beside, before=before)

    def _make_all(self, slots: list[_Slot], container: Element) -> list[Element]:
        made = []
        for _, group in groupby(slots, lambda at: (at.role, at.entry)):
            alike = list(group)
            row = self._shared_row_for(alike, container)
            made += row or [block for slot in alike for block in self._make_blocks(slot, container)]
        return made

    def _shared_row_for(self, slots: list[_Slot], container: Element) -> list[Element]:
        """One row for an entry's body, if another entry of its section has its body so."""
        rows = {
            id: row for id, row in self._rows.items() if row.getparent().getparent() is container
        }
        templates = (
            (rows[at.entry], at.location)
            for at in self._slots
            if at.location and at.role == slots[0].role == "body" and at.entry in rows
            if at.section == slots[0].section
        )
        for row, template in templates:
            first, *rest = [
                block for slot in slots for block in self._make_blocks(slot, container_of(template))
            ]
            new = in_frame_of(row, template, first)
            first.getparent().extend(rest)
            self._tables[new] = row.getparent()
            return [new]
        return []

    def _make_blocks(self, slot: _Slot, container: Element) -> list[Element]:
        """A line's own blocks where they suit its new place, or else new ones like a template's."""
        template = slot.location
        if not (template and container_of(template) is container):
            template = self._template(slot, container)
        own, text = blocks_of(template), slot.text
        if template is slot.location and own and slot.line.marker == template.line.marker:
            if not is_movable(own):
                raise CannotHold
            blocks = list(map(copy_of, own))
        else:
            is_heading = slot.role == "heading"
            blocks = [
                block_like(template, text, slot.line.marker, slot.location, by_parts=is_heading)
            ]
        written = [at for block in blocks for at in block.iter(f"{W}p") if written_paragraphs(at)]
        self._written[slot.line.id] = [(at, "" if written[1:] else text) for at in written]
        pairs = [(block, (own or template.elements)[0]) for block in blocks]
        if slot.opens_part and own:
            rules = rules_under(own[-1]) if slot.role == "title" else []
            gap = self._gap_above(slot, own)
            pairs = [
                *((copy_of(at), at) for at in gap),
                *pairs,
                *((copy_of(at), at) for at in rules),
            ]
        self._tables |= {new: old.getparent() for new, old in pairs if new.tag == ROW}
        return [new for new, _ in pairs]

    def _gap_above(self, slot: _Slot, own: list[Element]) -> list[Element]:
        """The blank lines above it or above another of its kind, as the first may have none."""
        alike = (
            blocks_of(at.location)
            for at in self._slots
            if at.location and at.role == slot.role and at.opens_part
            if slot.role == "title" or at.section == slot.section
        )
        return next(filter(None, (gap_above(at[0]) for at in (own, *alike) if at)), [])

    def _template(self, slot: _Slot, container: Element) -> Location:
        """The line that is most like it, from the same column, where its colours will suit."""

        def unlikeness(other: _Slot) -> tuple[int, ...]:
            marker, wanted = other.line.marker, slot.line.marker
            return (
                bool(marker) != bool(wanted),
                # Nothing else is styled like the name.
                slot.role == "header" and bool(other.number) != bool(slot.number),
                other.section != slot.section,
                any(map(str.isalnum, marker)) != any(map(str.isalnum, wanted)),
                other.entry != slot.entry,
                abs(other.number - slot.number),
            )

        for other in sorted((at for at in self._slots if at.role == slot.role), key=unlikeness):
            is_name = slot.role == "header" and slot.number and not other.number
            if other.location and not is_name and container_of(other.location) is container:
                return other.location
        raise CannotHold

    def _anchored(self) -> Resume:
        resume = deepcopy(self._resume)
        paragraphs = {one.element: one for one in walk_paragraphs(self._document)}
        taken: set[tuple[str, int]] = set()
        for line, slot in zip(all_lines(resume), self._slots, strict=True):
            del line.anchors[:]
            for paragraph, words in self._written.get(line.id, []):
                if paragraph not in paragraphs:
                    raise CannotHold
                line.anchors.append(_anchor(paragraphs[paragraph], words, taken))
            if slot.is_new:
                line.text_as_read = ""
        return resume


def _slots_of(resume: Resume) -> Iterator[_Slot]:
    for number, line in enumerate(resume.header):
        yield _Slot(line, "header", number=number)
    for section in resume.sections:
        if section.HasField("title"):
            yield _Slot(section.title, "title", section.id)
        for entry in section.entries:
            for role, lines in (("heading", entry.heading), ("body", entry.body)):
                for number, line in enumerate(lines):
                    yield _Slot(line, role, section.id, entry.id, number)


def _anchor(paragraph: AnchoredParagraph, words: str, taken: set[tuple[str, int]]) -> Anchor:
    """The words' first place that no other line has, best at the end of a printed line."""
    pattern = with_any_spacing(words) or r"\S.*\S|\S"
    spans = (
        found.span()
        for end in (r"(?= *(?:\n|$))", "")
        for found in re.finditer(f"(?:{pattern}){end}", paragraph.text, re.DOTALL)
        if (paragraph.key, found.start()) not in taken
    )
    start, end = next(spans, (0, len(paragraph.text)))
    taken.add((paragraph.key, start))
    return Anchor(paragraph=paragraph.key, start=start, end=end)


def _longest_in_order(slots: Sequence[_Slot]) -> set[str]:
    """The lines that can stay where they are."""
    chains: list[tuple[int, int, tuple[str, ...]]] = [(0, -1, ())]
    for slot in (slot for slot in slots if not slot.is_new):
        number = number_in(slot.line.id)
        weight, _, ids = max(chain for chain in chains if chain[1] <= number)
        chains.append((weight + _WEIGHTS[slot.role], number, (*ids, slot.line.id)))
    return set(max(chains)[2])


def _leads_into(slot: _Slot, above: _Slot | None, below: _Slot | None) -> bool:
    if above is None or below is None:
        return above is None
    if slot.section != above.section:
        return slot.section == below.section
    is_first_of_role = slot.role == below.role != above.role
    return slot.entry == below.entry and (slot.entry != above.entry or is_first_of_role)
