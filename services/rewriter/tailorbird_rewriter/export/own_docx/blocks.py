"""The paragraphs or the row that one line takes up, and more like them."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import takewhile

from tailorbird_common.documents.docx_anchors import Element, W
from tailorbird_rewriter.export.own_docx.additions import in_frame_of, row_like, without_bullet
from tailorbird_rewriter.export.own_docx.editor import lead_letters, paragraph_like
from tailorbird_rewriter.export.own_docx.places import Place
from tailorbird_rewriter.export.own_docx.rewording import reworded_letters, spell_like
from tailorbird_rewriter.export.own_docx.runs import Look
from tailorbird_rewriter.export.own_docx.sections import is_self_contained, with_gap
from tailorbird_rewriter.export.word.elements import (
    has_picture,
    is_blank,
    without_identity,
    written_paragraphs,
)

ROW = f"{W}tr"


class CannotHold(Exception):
    """The layout has no place for one of the user's own changes."""


def blocks_of(place: Place) -> list[Element]:
    """What holds this line and nothing else; none if it shares a paragraph or a row's cells."""
    own = set(place.elements)
    if not place.fills_paragraphs:
        return []
    around = takewhile(lambda at: at.tag != f"{W}txbxContent", place.elements[0].iterancestors())
    frames = [at for at in around if at.tag in (ROW, f"{W}sdt")]
    frames = [at for at in frames if written_paragraphs(at) == own and not has_picture(at)]
    if frames:
        return [next((at for at in frames if at.tag == ROW), frames[-1])]
    return place.elements if len({at.getparent() for at in own}) == 1 else []


def shared_row(places: Sequence[Place]) -> Element | None:
    """The row that holds these several lines in one cell, and nothing else."""
    own = {paragraph for place in places for paragraph in place.elements}
    cells = {paragraph.getparent() for paragraph in own}
    if len(places) < 2 or len(cells) > 1:
        return None
    row = cells.pop().getparent()
    is_theirs = row.tag == ROW and written_paragraphs(row) == own and can_go_elsewhere([row])
    return row if is_theirs else None


def flow_of(place: Place) -> Element:
    """The body, cell or box down which the line runs with others."""
    block = (blocks_of(place) or place.elements)[0]
    return block.getparent().getparent() if block.tag == ROW else block.getparent()


def can_go_elsewhere(blocks: Sequence[Element]) -> bool:
    return all(is_self_contained(block) and not has_picture(block) for block in blocks)


def gap_above(block: Element) -> list[Element]:
    return [blank for blank in with_gap([block])[:-1] if not _is_rule(blank)]


def rules_under(block: Element) -> list[Element]:
    return list(takewhile(_is_rule, block.itersiblings()))


def copy_of(block: Element) -> Element:
    return without_identity(deepcopy(block))


def block_like(
    model: Place, text: str, marker: str, own: Place | None, *, by_parts: bool
) -> Element:
    """With `by_parts`, each part is set like the model's, as an employer in bold is."""
    sources, blocks = [own] if own else [], blocks_of(model)
    if model.cells:
        return row_like(model, text, sources)
    if len({at.getparent() for at in model.elements}) > 1:
        raise CannotHold
    if by_parts and len(model.stretches) == 1:
        [letters] = reworded_letters(model, text)
        letters = [replace(letter, look=Look(letter.look.properties)) for letter in letters]
    else:
        letters = spell_like(model, text, sources)
    lead = lead_letters(model, marker) if marker or not model.line.marker else []
    paragraph = paragraph_like(model.first, lead + letters)
    if model.line.marker and not marker:
        without_bullet(paragraph)
    for page_break in paragraph.findall(f"{W}pPr/{W}pageBreakBefore"):
        page_break.getparent().remove(page_break)
    if not can_go_elsewhere([block for block in blocks if block.tag == ROW]):
        raise CannotHold
    return in_frame_of(blocks[0], model, paragraph) if blocks else paragraph


def table_like(table: Element, rows: Sequence[Element]) -> Element:
    copy = table.makeelement(table.tag)
    copy.extend(map(deepcopy, table.iterchildren(f"{W}tblPr", f"{W}tblGrid")))
    copy.extend(rows)
    return copy


def _is_rule(block: Element) -> bool:
    return is_blank(block) and block.find(f"{W}pPr/{W}pBdr") is not None
