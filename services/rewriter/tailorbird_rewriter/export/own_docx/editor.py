"""Rewording, adding and removing one line of the user's DOCX."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import takewhile

from docx.shared import Pt

from tailorbird_common.documents.docx_anchors import Element, W
from tailorbird_common.documents.docx_boxes import WP
from tailorbird_common.documents.docx_styles import number
from tailorbird_rewriter.export.own_docx.pen import Pen
from tailorbird_rewriter.export.own_docx.places import Place, Stretch
from tailorbird_rewriter.export.own_docx.rewording import Splice, reword
from tailorbird_rewriter.export.own_docx.runs import (
    Letter,
    Link,
    cut,
    make_runs,
    run_beside,
    spell,
    without_history,
)
from tailorbird_rewriter.export.word.elements import (
    element,
    has_picture,
    is_last,
    switch_bullet_off,
    written_paragraphs,
)

_TALLEST_TITLE = Pt(60)


class Editor:
    """Each change gives back the nodes that it touched, for a comment to point at."""

    def __init__(self, pen: Pen) -> None:
        self.pen = pen
        self._box_copies: dict[Element, list[Element]] = {}
        self._doomed: list[Element] = []
        self._removed_up_to: set[tuple[str, int]] = set()

    def reword(self, place: Place, text: str, sources: Sequence[Place] = ()) -> list[Element]:
        return [node for splice in reword(place, text, sources) for node in self.splice(splice)]

    def refill(self, place: Place, contents: list[list[Letter]]) -> list[Element]:
        """Put another line's letters where this line's are. Its bullet and its spacing stay."""
        return [
            node
            for stretch, letters in zip(place.stretches, contents, strict=True)
            for node in self.splice(Splice(stretch, stretch.start, stretch.end, letters))
        ]

    def renumber(self, place: Place, marker: str) -> None:
        """Change a number that was typed. Word counts its own lists."""
        stretch, old = place.first, place.line.marker
        start = stretch.text.find(old, stretch.lead, stretch.start)
        if old and marker and marker != old and start >= 0:
            letters = spell(marker, stretch.all_letters[start].look)
            self.splice(Splice(stretch, start, start + len(old), letters))

    def splice(self, splice: Splice) -> list[Element]:
        stretch, start, end = splice.stretch, splice.start, splice.end
        self.touch(stretch)
        old = cut(stretch.paragraph, start, end)
        new = self._insert(splice) if splice.letters else []
        links = {letter.look.link for letter in stretch.all_letters[start:end]}
        links -= {letter.look.link for letter in stretch.all_letters[:start]}
        links -= {letter.look.link for letter in stretch.all_letters[end:]}
        links -= {_enclosing_link(splice)}
        field_codes = [
            run for link in links if link and link.before for run in (*link.before, link.last)
        ]
        self._doomed += [*old, *field_codes]
        return [*old, *new]

    def remove(self, place: Place) -> list[Element]:
        row = _row_filled_by(place)
        if row is not None:
            self.touch(place.first)
            self._doomed.append(row)
            return [row]
        return [node for stretch in place.stretches for node in self._remove_stretch(stretch)]

    def remove_blocks(self, blocks: Sequence[Element]) -> None:
        """Take out paragraphs, rows or tables, with their pictures."""
        self._doomed += [*blocks, *(run for block in blocks for run in block.iter(f"{W}r"))]

    def remove_title(self, title: Place) -> None:
        """One that floats by itself goes with its box, and with the ornament that is part of it."""
        run = next(title.elements[0].iterancestors(f"{W}r"), None)
        if run is not None and _is_title_shape(run, title):
            self._doomed.append(run)
        else:
            self.remove(title)

    def add_blocks(self, blocks: Sequence[Element], beside: Element, *, before: bool) -> None:
        """Put paragraphs or rows next to another."""
        for block in blocks if before else reversed(blocks):
            (beside.addprevious if before else beside.addnext)(block)
            self.pen.added(block)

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

    def touch(self, stretch: Stretch) -> None:
        """Take note that the text here is about to change."""
        paragraph = stretch.paragraph.element
        if stretch.paragraph.twins and (box := _box_of(paragraph)) is not None:
            self._box_copies[box] = [_box_of(twin.element) for twin in stretch.paragraph.twins]
        # Word would put a bound control's old text back when it opens the file.
        for control in (*paragraph.iterancestors(f"{W}sdt"), *paragraph.iter(f"{W}sdt")):
            for binding in control.findall(f"{W}sdtPr/{W}dataBinding"):
                binding.getparent().remove(binding)

    def finish(self) -> None:
        """Removals wait until now, so that a line can be added beside one that goes."""
        doomed = dict.fromkeys(self._doomed)
        outermost = [node for node in doomed if doomed.keys().isdisjoint(node.iterancestors())]
        for node in outermost:
            if node.tag == f"{W}p" and not _can_go(node, doomed):
                self._empty(node)
            else:
                self.pen.remove(node)
        self.pen.finish()

    def copy_boxes(self) -> None:
        """Word stores a text box twice, the second time for older readers."""
        for box, copies in self._box_copies.items():
            for copy in copies:
                copy[:] = [deepcopy(block) for block in box]

    def _empty(self, paragraph: Element) -> None:
        for run in paragraph.xpath("(.|w:hyperlink|w:ins)/w:r[w:t or w:tab or w:sym]"):
            if not has_picture(run):
                self.pen.remove(run)
        self.pen.unbullet(paragraph)

    def _remove_stretch(self, stretch: Stretch) -> list[Element]:
        start, end = stretch.lead, stretch.end
        if stretch.is_first and stretch.is_last:
            self.touch(stretch)
            self._doomed.append(stretch.paragraph.element)
            return [stretch.paragraph.element]
        rest = stretch.text[end:]
        # One line break goes with it: the one before, unless that went with the line before.
        key = stretch.paragraph.key
        if stretch.text[:start].endswith("\n") and (key, start) not in self._removed_up_to:
            start -= 1
        elif rest.lstrip(" ").startswith("\n"):
            end += rest.index("\n") + 1
            self._removed_up_to.add((key, end))
        return self.splice(Splice(stretch, start, end, []))

    def _insert(self, splice: Splice) -> list[Element]:
        """After the text that is replaced, as Word itself shows a change."""
        offset, inside = splice.end, _enclosing_link(splice)
        before = offset == 0
        beside = run_beside(splice.stretch.paragraph, offset)
        link = splice.stretch.all_letters[max(offset - 1, 0)].look.link
        if link and link != inside:
            following = splice.stretch.all_letters[offset : offset + 1]
            # Where the link goes on after the new words, they stand before it.
            before = before or any(letter.look.link == link for letter in following)
            beside = link.first if before else link.last
        beside = _outside_insertion(beside, before=before)
        runs = make_runs(splice.letters, inside)
        self.add_blocks(runs, beside, before=before)
        return runs


def lead_letters(model: Place, marker: str) -> list[Letter]:
    """The typed bullet or number, and the spaces, for a line that is set like the model."""
    stretch, old = model.first, model.line.marker
    letters = stretch.all_letters[stretch.lead : stretch.start]
    start = stretch.text[stretch.lead : stretch.start].find(old)
    if old and marker and start >= 0:
        letters[start : start + len(old)] = spell(marker, letters[start].look)
    return letters


def paragraph_like(model: Stretch, letters: Sequence[Letter]) -> Element:
    properties = model.paragraph.element.findall(f"{W}pPr")
    return element("p", *map(without_history, properties), *make_runs(letters))


def _is_title_shape(run: Element, title: Place) -> bool:
    extent = next(run.iter(f"{WP}extent"), None)
    if extent is None or number(extent.get("cy")) > _TALLEST_TITLE:
        return False
    twins = (twin.element for stretch in title.stretches for twin in stretch.paragraph.twins)
    return title.fills_paragraphs and written_paragraphs(run) <= {*title.elements, *twins}


def _enclosing_link(splice: Splice) -> Link | None:
    """The link that new letters go into: one that holds all that they replace, or both sides."""
    start, end = splice.start, splice.end
    around = (start, end) if start < end else (max(start - 1, 0), end + 1)
    links = {letter.look.link for letter in splice.stretch.all_letters[slice(*around)]}
    links |= {letter.look.link for letter in splice.letters}
    return links.pop() if len(links) == 1 and splice.letters else None


def _outside_insertion(run: Element, *, before: bool) -> Element:
    """Revisions do not nest, so one of the user's own is parted beside the run."""
    revision = run.getparent()
    if revision.tag not in (f"{W}ins", f"{W}moveTo"):
        return run
    if others := list(run.itersiblings(preceding=before)):
        rest = revision.makeelement(revision.tag, revision.attrib)
        rest.extend(reversed(others) if before else others)
        (revision.addprevious if before else revision.addnext)(rest)
    return revision


def _row_filled_by(place: Place) -> Element | None:
    """The table row that holds this line and nothing else."""
    row = next(place.elements[0].iterancestors(f"{W}tr"), None)
    if row is None or not place.fills_paragraphs:
        return None
    if len(row.getparent().findall(f"{W}tr")) == 1 and not place.cells:
        return None
    if has_picture(row) or row.find(f".//{W}vMerge") is not None:
        return None
    return row if written_paragraphs(row) == set(place.elements) else None


def _can_go(paragraph: Element, doomed: dict[Element, None]) -> bool:
    """Pictures and section breaks stay, and a cell or a box must end in a paragraph."""
    runs = (run for run in paragraph.iter(f"{W}r") if run not in doomed)
    if any(map(has_picture, runs)) or paragraph.find(f"{W}pPr/{W}sectPr") is not None:
        return False
    if next(paragraph.itersiblings(f"{W}p"), None) is not None:
        return True
    earlier = paragraph.itersiblings(f"{W}p", f"{W}tbl", preceding=True)
    staying = next((block for block in earlier if block not in doomed), None)
    return staying is not None and staying.tag == f"{W}p"


def _box_of(paragraph: Element) -> Element | None:
    return next(paragraph.iterancestors(f"{W}txbxContent"), None)
