"""Makes and inspects WordprocessingML elements."""

import re
from collections.abc import Iterable

from docx.oxml.parser import OxmlElement

from tailorbird_common.documents.docx_anchors import Element, W
from tailorbird_common.documents.docx_styles import TWIPS_PER_POINT

# Word's block-level elements.
BLOCKS = (f"{W}p", f"{W}tr", f"{W}tbl", f"{W}sdt")
RANGE_EDGES = tuple(
    W + tag for tag in ("bookmarkStart", "bookmarkEnd", "commentRangeStart", "commentRangeEnd")
)

_KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"
_NODES = {"\t": "tab", "\n": "br"}


def element(tag: str, *children: Element, **attributes: object) -> Element:
    node = OxmlElement(f"w:{tag}", {f"{W}{name}": str(value) for name, value in attributes.items()})
    node.extend(children)
    return node


def text_node(text: str) -> Element:
    node = element("t")
    node.text = text
    node.set(_KEEP_SPACES, "preserve")
    return node


def text_nodes(text: str) -> list[Element]:
    """What a run holds to show this text."""
    parts = filter(None, re.split(r"([\t\n])", text))
    return [element(_NODES[part]) if part in _NODES else text_node(part) for part in parts]


def twips(points: float) -> int:
    return round(points * TWIPS_PER_POINT)


def remove_all(nodes: Iterable[Element]) -> None:
    for node in list(nodes):
        node.getparent().remove(node)


def markup_of(node: Element | None) -> list[tuple[str, dict[str, str]]]:
    """An element's tags and attributes, for telling whether two are styled alike."""
    return [] if node is None else [(each.tag, dict(each.attrib)) for each in node.iter()]


def set_alike(one: Element, other: Element) -> bool:
    """Whether two paragraphs have the same style, bullet, indentation and spacing."""
    settings = [
        [markup_of(node) for node in paragraph.iterfind(f"{W}pPr/*") if node.tag != f"{W}rPr"]
        for paragraph in (one, other)
    ]
    return settings[0] == settings[1]


def is_last(paragraph: Element) -> bool:
    """Whether it ends its cell, its box or the body."""
    return next(paragraph.itersiblings(f"{W}p", f"{W}tbl"), None) is None


def written_paragraphs(node: Element) -> set[Element]:
    """The paragraphs in a row or a table that are not blank."""
    texts = (text for text in node.iter(f"{W}t") if (text.text or "").strip())
    return {next(text.iterancestors(f"{W}p")) for text in texts}


def is_blank(node: Element | None) -> bool:
    """Whether it is a paragraph or a row that only makes space, or draws a rule."""
    if node is None or node.tag not in (f"{W}p", f"{W}tr") or written_paragraphs(node):
        return False
    marks = node.iter(f"{W}br", f"{W}sectPr", f"{W}vMerge")
    return not has_picture(node) and next(marks, None) is None


def is_rule(node: Element | None) -> bool:
    """Whether it is a blank paragraph whose border draws a line."""
    return node is not None and is_blank(node) and node.find(f"{W}pPr/{W}pBdr") is not None


def text_box_of(node: Element) -> Element | None:
    return next(node.iterancestors(f"{W}txbxContent"), None)


def child_of(parent: Element, paragraph: Element) -> Element | None:
    """The parent's paragraph, row or table that holds this paragraph, if not by way of a box."""
    for node in (paragraph, *paragraph.iterancestors()):
        if node.getparent() is parent:
            return node if node.tag in BLOCKS else None
        if node.tag == f"{W}txbxContent":
            break
    return None


def without_identity(copy: Element) -> Element:
    """Strip a copy of its ids, bookmarks and comments, which must stay unique."""
    remove_all(copy.iter(*RANGE_EDGES, f"{W}commentReference", f"{W}id"))
    for node in copy.iter(f"{W}p", f"{W}tr"):
        node.attrib.clear()
    return copy


def switch_bullet_off(paragraph: Element) -> None:
    paragraph.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = 0


def has_picture(node: Element) -> bool:
    """A shape or a text box counts as one."""
    return next(node.iter(f"{W}drawing", f"{W}pict", f"{W}object"), None) is not None
