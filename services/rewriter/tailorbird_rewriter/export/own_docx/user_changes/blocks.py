"""Finds the blocks (paragraphs or a table row) that one line takes up, and makes more like them."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import takewhile

from tailorbird_common.documents.docx_anchors import Element, W
from tailorbird_rewriter.export.own_docx.text.line_positions import Location
from tailorbird_rewriter.export.own_docx.text.rewording import chars_like, reworded_chars
from tailorbird_rewriter.export.own_docx.text.runs import RunStyle
from tailorbird_rewriter.export.own_docx.writing.additions import (
    in_frame_of,
    row_like,
    without_bullet,
)
from tailorbird_rewriter.export.own_docx.writing.editor import marker_chars, paragraph_like
from tailorbird_rewriter.export.own_docx.writing.sections import is_self_contained, with_gap
from tailorbird_rewriter.export.word.elements import (
    has_picture,
    is_rule,
    remove_all,
    without_identity,
    written_paragraphs,
)

ROW = f"{W}tr"


class CannotHold(Exception):
    """The layout has no place for one of the user's own changes."""


def blocks_of(location: Location) -> list[Element]:
    """What holds this line and nothing else; none if it shares a paragraph or a row's cells."""
    own = set(location.elements)
    if not location.fills_paragraphs:
        return []
    around = takewhile(lambda at: at.tag != f"{W}txbxContent", location.elements[0].iterancestors())
    frames = [at for at in around if at.tag in (ROW, f"{W}sdt")]
    frames = [at for at in frames if written_paragraphs(at) == own and not has_picture(at)]
    if frames:
        return [next((at for at in frames if at.tag == ROW), frames[-1])]
    return location.elements if len({at.getparent() for at in own}) == 1 else []


def shared_row(locations: Sequence[Location]) -> Element | None:
    """The row that holds these several lines in one cell, and nothing else."""
    own = {paragraph for location in locations for paragraph in location.elements}
    cells = {paragraph.getparent() for paragraph in own}
    if len(locations) < 2 or len(cells) > 1:
        return None
    row = cells.pop().getparent()
    is_theirs = row.tag == ROW and written_paragraphs(row) == own and is_movable([row])
    return row if is_theirs else None


def container_of(location: Location) -> Element:
    """The body, cell or text box that the line is in. A line that is a row is in its table's."""
    block = (blocks_of(location) or location.elements)[0]
    return block.getparent().getparent() if block.tag == ROW else block.getparent()


def is_movable(blocks: Sequence[Element]) -> bool:
    return all(is_self_contained(block) and not has_picture(block) for block in blocks)


def gap_above(block: Element) -> list[Element]:
    return [blank for blank in with_gap([block])[:-1] if not is_rule(blank)]


def rules_under(block: Element) -> list[Element]:
    return list(takewhile(is_rule, block.itersiblings()))


def copy_of(block: Element) -> Element:
    return without_identity(deepcopy(block))


def block_like(
    template: Location, text: str, marker: str, own: Location | None, *, by_parts: bool
) -> Element:
    """With `by_parts`, each part is styled like the template's, as an employer in bold is."""
    sources, blocks = [own] if own else [], blocks_of(template)
    if template.cells:
        return row_like(template, text, sources)
    if len({at.getparent() for at in template.elements}) > 1:
        raise CannotHold
    if by_parts and len(template.segments) == 1:
        [chars] = reworded_chars(template, text)
        chars = [replace(char, style=RunStyle(char.style.properties)) for char in chars]
    else:
        chars = chars_like(template, text, sources)
    lead = marker_chars(template, marker) if marker or not template.line.marker else []
    paragraph = paragraph_like(template.first, lead + chars)
    if template.line.marker and not marker:
        without_bullet(paragraph)
    remove_all(paragraph.findall(f"{W}pPr/{W}pageBreakBefore"))
    if not is_movable([block for block in blocks if block.tag == ROW]):
        raise CannotHold
    return in_frame_of(blocks[0], template, paragraph) if blocks else paragraph


def table_like(table: Element, rows: Sequence[Element]) -> Element:
    copy = table.makeelement(table.tag)
    copy.extend(map(deepcopy, table.iterchildren(f"{W}tblPr", f"{W}tblGrid")))
    copy.extend(rows)
    return copy
