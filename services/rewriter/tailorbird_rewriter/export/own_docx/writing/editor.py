"""Rewording, adding and removing one line of the user's DOCX."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import takewhile

from docx.shared import Pt

from tailorbird_common.documents.docx_anchors import Element, W
from tailorbird_common.documents.docx_boxes import WP
from tailorbird_common.documents.docx_styles import number
from tailorbird_rewriter.export.own_docx.text.line_positions import Location, Segment
from tailorbird_rewriter.export.own_docx.text.rewording import Splice, reword
from tailorbird_rewriter.export.own_docx.text.runs import (
    Char,
    Link,
    cut,
    make_runs,
    run_beside,
    to_chars,
    without_history,
)
from tailorbird_rewriter.export.own_docx.writing.change_writer import ChangeWriter
from tailorbird_rewriter.export.word.elements import (
    element,
    has_picture,
    is_last,
    remove_all,
    switch_bullet_off,
    text_box_of,
    written_paragraphs,
)

_TALLEST_TITLE = Pt(60)


class Editor:
    """Each change returns the nodes that it touched, for a comment to point at."""

    def __init__(self, change_writer: ChangeWriter) -> None:
        self.change_writer = change_writer
        self._box_copies: dict[Element, list[Element]] = {}
        self._to_remove: list[Element] = []
        self._removed_up_to: set[tuple[str, int]] = set()

    def reword(
        self, location: Location, text: str, sources: Sequence[Location] = ()
    ) -> list[Element]:
        return [node for splice in reword(location, text, sources) for node in self.splice(splice)]

    def refill(self, location: Location, contents: list[list[Char]]) -> list[Element]:
        """Put another line's characters where this line's are. Its bullet and its spacing stay."""
        return [
            node
            for segment, chars in zip(location.segments, contents, strict=True)
            for node in self.splice(Splice(segment, segment.start, segment.end, chars))
        ]

    def renumber(self, location: Location, marker: str) -> None:
        """Change a number that was typed. Word counts its own lists."""
        segment, old = location.first, location.line.marker
        start = segment.text.find(old, segment.marker_start, segment.start)
        if old and marker and marker != old and start >= 0:
            chars = to_chars(marker, segment.all_chars[start].style)
            self.splice(Splice(segment, start, start + len(old), chars))

    def splice(self, splice: Splice) -> list[Element]:
        segment, start, end = splice.segment, splice.start, splice.end
        self.prepare(segment)
        old = cut(segment.paragraph, start, end)
        new = self._insert(splice) if splice.chars else []
        links = {char.style.link for char in segment.all_chars[start:end]}
        links -= {char.style.link for char in segment.all_chars[:start]}
        links -= {char.style.link for char in segment.all_chars[end:]}
        links -= {_enclosing_link(splice)}
        field_codes = [
            run for link in links if link and link.before for run in (*link.before, link.last)
        ]
        self._to_remove += [*old, *field_codes]
        return [*old, *new]

    def remove(self, location: Location) -> list[Element]:
        row = _row_filled_by(location)
        if row is not None:
            self.prepare(location.first)
            self._to_remove.append(row)
            return [row]
        return [node for segment in location.segments for node in self._remove_segment(segment)]

    def remove_blocks(self, blocks: Sequence[Element]) -> None:
        """Take out paragraphs, rows or tables, with their pictures."""
        self._to_remove += [*blocks, *(run for block in blocks for run in block.iter(f"{W}r"))]

    def remove_title(self, title: Location) -> None:
        """One that floats by itself goes with its box, and with the ornament that is part of it."""
        run = next(title.elements[0].iterancestors(f"{W}r"), None)
        if run is not None and _is_title_shape(run, title):
            self._to_remove.append(run)
        else:
            self.remove(title)

    def add_blocks(self, blocks: Sequence[Element], beside: Element, *, before: bool) -> None:
        """Put paragraphs or rows next to another."""
        for block in blocks if before else reversed(blocks):
            (beside.addprevious if before else beside.addnext)(block)
            self.change_writer.added(block)

    def pad(self, paragraph: Element, blank_lines: int) -> None:
        """Add blank lines of the paragraph's height where the next gap in the text is."""
        written = takewhile(written_paragraphs, paragraph.itersiblings())
        last = [paragraph, *written][-1]
        if is_last(last):
            return
        blanks = [
            element("p", *map(without_history, paragraph.findall(f"{W}pPr")))
            for _ in range(blank_lines)
        ]
        for blank in blanks:
            switch_bullet_off(blank)
        self.add_blocks(blanks, last, before=False)

    def prepare(self, segment: Segment) -> None:
        """Call before the text here changes."""
        paragraph = segment.paragraph.element
        if segment.paragraph.copies and (box := text_box_of(paragraph)) is not None:
            self._box_copies[box] = [text_box_of(copy.element) for copy in segment.paragraph.copies]
        # Word would put a bound control's old text back when it opens the file.
        for control in (*paragraph.iterancestors(f"{W}sdt"), *paragraph.iter(f"{W}sdt")):
            remove_all(control.findall(f"{W}sdtPr/{W}dataBinding"))

    def finish(self) -> None:
        """Removals wait until now, so that a line can be added beside one that goes."""
        to_remove = dict.fromkeys(self._to_remove)
        outermost = [at for at in to_remove if to_remove.keys().isdisjoint(at.iterancestors())]
        for node in outermost:
            if node.tag == f"{W}p" and not _is_removable(node, to_remove):
                self._empty(node)
            else:
                self.change_writer.remove(node)
        self.change_writer.finish()

    def copy_boxes(self) -> None:
        """Update the second copy that Word stores of each text box, for older readers."""
        for box, copies in self._box_copies.items():
            for copy in copies:
                copy[:] = [deepcopy(block) for block in box]

    def _empty(self, paragraph: Element) -> None:
        for run in paragraph.xpath("(.|w:hyperlink|w:ins)/w:r[w:t or w:tab or w:sym]"):
            if not has_picture(run):
                self.change_writer.remove(run)
        self.change_writer.unbullet(paragraph)

    def _remove_segment(self, segment: Segment) -> list[Element]:
        start, end = segment.marker_start, segment.end
        if segment.is_first and segment.is_last:
            self.prepare(segment)
            self._to_remove.append(segment.paragraph.element)
            return [segment.paragraph.element]
        rest = segment.text[end:]
        # One line break goes with it: the one before, unless that went with the line before.
        key = segment.paragraph.key
        if segment.text[:start].endswith("\n") and (key, start) not in self._removed_up_to:
            start -= 1
        elif rest.lstrip(" ").startswith("\n"):
            end += rest.index("\n") + 1
            self._removed_up_to.add((key, end))
        return self.splice(Splice(segment, start, end, []))

    def _insert(self, splice: Splice) -> list[Element]:
        """After the text that is replaced, as Word itself shows a change."""
        offset, inside = splice.end, _enclosing_link(splice)
        before = offset == 0
        beside = run_beside(splice.segment.paragraph, offset)
        link = splice.segment.all_chars[max(offset - 1, 0)].style.link
        if link and link != inside:
            following = splice.segment.all_chars[offset : offset + 1]
            # Where the link goes on after the new words, they stand before it.
            before = before or any(char.style.link == link for char in following)
            beside = link.first if before else link.last
        beside = _outside_insertion(beside, before=before)
        runs = make_runs(splice.chars, inside)
        self.add_blocks(runs, beside, before=before)
        return runs


def marker_chars(template: Location, marker: str) -> list[Char]:
    """The typed bullet or number, and the spaces, for a line that is styled like the template."""
    segment, old = template.first, template.line.marker
    chars = segment.all_chars[segment.marker_start : segment.start]
    start = segment.text[segment.marker_start : segment.start].find(old)
    if old and marker and start >= 0:
        chars[start : start + len(old)] = to_chars(marker, chars[start].style)
    return chars


def paragraph_like(template: Segment, chars: Sequence[Char]) -> Element:
    properties = template.paragraph.element.findall(f"{W}pPr")
    return element("p", *map(without_history, properties), *make_runs(chars))


def _is_title_shape(run: Element, title: Location) -> bool:
    extent = next(run.iter(f"{WP}extent"), None)
    if extent is None or number(extent.get("cy")) > _TALLEST_TITLE:
        return False
    copies = (copy.element for segment in title.segments for copy in segment.paragraph.copies)
    return title.fills_paragraphs and written_paragraphs(run) <= {*title.elements, *copies}


def _enclosing_link(splice: Splice) -> Link | None:
    """The link that new characters go into: one that holds all that they replace, or both sides."""
    start, end = splice.start, splice.end
    around = (start, end) if start < end else (max(start - 1, 0), end + 1)
    links = {char.style.link for char in splice.segment.all_chars[slice(*around)]}
    links |= {char.style.link for char in splice.chars}
    return links.pop() if len(links) == 1 and splice.chars else None


def _outside_insertion(run: Element, *, before: bool) -> Element:
    """Revisions cannot nest, so split the user's own tracked insertion beside the run."""
    revision = run.getparent()
    if revision.tag not in (f"{W}ins", f"{W}moveTo"):
        return run
    if others := list(run.itersiblings(preceding=before)):
        rest = revision.makeelement(revision.tag, revision.attrib)
        rest.extend(reversed(others) if before else others)
        (revision.addprevious if before else revision.addnext)(rest)
    return revision


def _row_filled_by(location: Location) -> Element | None:
    """The table row that holds this line and nothing else."""
    row = next(location.elements[0].iterancestors(f"{W}tr"), None)
    if row is None or not location.fills_paragraphs:
        return None
    if len(row.getparent().findall(f"{W}tr")) == 1 and not location.cells:
        return None
    if has_picture(row) or row.find(f".//{W}vMerge") is not None:
        return None
    return row if written_paragraphs(row) == set(location.elements) else None


def _is_removable(paragraph: Element, to_remove: dict[Element, None]) -> bool:
    """Pictures and section breaks stay, and a cell or a box must end in a paragraph."""
    runs = (run for run in paragraph.iter(f"{W}r") if run not in to_remove)
    if any(map(has_picture, runs)) or paragraph.find(f"{W}pPr/{W}sectPr") is not None:
        return False
    if next(paragraph.itersiblings(f"{W}p"), None) is not None:
        return True
    earlier = paragraph.itersiblings(f"{W}p", f"{W}tbl", preceding=True)
    staying = next((block for block in earlier if block not in to_remove), None)
    return staying is not None and staying.tag == f"{W}p"
