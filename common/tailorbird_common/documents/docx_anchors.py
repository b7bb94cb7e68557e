"""Anchors into a DOCX: the parser makes them, and an export finds its lines by them.

An anchor names a paragraph by its part and its number there, and a stretch of that paragraph's
text by character offsets. Index a document before changing it: a new paragraph shifts the numbers.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from docx.document import Document
    from docx.opc.part import XmlPart

Element: TypeAlias = Any  # lxml has no type hints.

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"

# Tracked changes are read as accepted. A fallback repeats its sibling for older readers.
_NOT_SHOWN = (f"{W}del", f"{W}moveFrom", f"{MC}Fallback")
_NOT_OWN_TEXT = {*_NOT_SHOWN, f"{W}pPr", f"{W}sdtPr", f"{W}p"}
_CHARACTERS = {
    f"{W}tab": "\t",
    f"{W}ptab": "\t",
    f"{W}br": "\n",
    f"{W}cr": "\n",
    f"{W}noBreakHyphen": "-",
    f"{W}sym": "\uf0b7",  # A picture from a symbol font; it reads as that font's bullet does.
}


@dataclass(frozen=True, slots=True)
class Piece:
    """One node of a run (text, a tab, a break) and where it stands in its paragraph's text."""

    node: Element
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def run(self) -> Element:
        return self.node.getparent()


@dataclass(slots=True)
class AnchoredParagraph:
    """A paragraph of the body, a table, a text box, a header or a footer."""

    key: str
    element: Element
    part: "XmlPart"
    pieces: list[Piece]
    # Word stores a text box twice. An edit must be made to these copies too.
    copies: list["AnchoredParagraph"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    def pieces_between(self, start: int, end: int) -> list[Piece]:
        """The pieces that hold any of the characters from `start` up to `end`."""
        return [piece for piece in self.pieces if piece.start < end and piece.end > start]


def index_paragraphs(document: "Document") -> dict[str, AnchoredParagraph]:
    """The paragraphs by the key that `Anchor.paragraph` holds."""
    return {paragraph.key: paragraph for paragraph in walk_paragraphs(document)}


def walk_paragraphs(document: "Document") -> Iterator[AnchoredParagraph]:
    """Every paragraph that Word shows, once, in the order that the file stores them."""
    for part in text_parts(document):
        yield from _walk_part(part)


def text_parts(document: "Document") -> list["XmlPart"]:
    """The body, then the headers and footers."""
    margins = {
        relation.target_part.partname: relation.target_part
        for relation in document.part.rels.values()
        if relation.reltype.endswith(("/header", "/footer")) and not relation.is_external
    }
    return [document.part, *(margins[name] for name in sorted(margins))]


def _walk_part(part: "XmlPart") -> Iterator[AnchoredParagraph]:
    name = part.partname.filename.removesuffix(".xml")
    copies = _find_copies(part.element)
    for number, element in enumerate(part.element.iter(f"{W}p")):
        if next(element.iterancestors(*_NOT_SHOWN), None) is None:
            key = f"{name}/{number}"
            found = [
                AnchoredParagraph(key, copy, part, _pieces(copy))
                for copy in copies.get(element, [])
            ]
            yield AnchoredParagraph(key, element, part, _pieces(element), found)


def _find_copies(root: Element) -> dict[Element, list[Element]]:
    """Pair each paragraph of a choice with the next one of its fallback that has the same text."""
    copies: dict[Element, list[Element]] = {}
    for choice in root.iter(f"{MC}Choice"):
        unpaired: dict[str, list[Element]] = {}
        for fallback in choice.itersiblings(f"{MC}Fallback"):
            for copy in fallback.iter(f"{W}p"):
                unpaired.setdefault(_text(copy), []).append(copy)
        for paragraph in choice.iter(f"{W}p"):
            if found := unpaired.get(_text(paragraph)):
                copies.setdefault(paragraph, []).append(found.pop(0))
    return copies


def _text(paragraph: Element) -> str:
    return "".join(piece.text for piece in _pieces(paragraph))


def _pieces(paragraph: Element) -> list[Piece]:
    pieces, start = [], 0
    for run in _own_runs(paragraph):
        for node in run:
            if text := node.text if node.tag == f"{W}t" else _CHARACTERS.get(node.tag):
                pieces.append(Piece(node, text, start))
                start += len(text)
    return pieces


def _own_runs(parent: Element) -> Iterator[Element]:
    """Runs inside links, insertions, fields and content controls too, but not inside text boxes."""
    for child in parent:
        if child.tag == f"{W}r":
            yield child
        elif child.tag not in _NOT_OWN_TEXT:
            yield from _own_runs(child)
