"""Word's runs: cutting them at a character, reading their style, and making more like them."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import groupby

from tailorbird_common.documents.docx_anchors import AnchoredParagraph, Element, Piece, W
from tailorbird_rewriter.export.word.elements import element, remove_all, text_node, text_nodes

_EMPHASES = tuple(f"{W}{tag}" for tag in ("b", "i", "u", "rStyle", "highlight", "vertAlign"))
_SWITCHED_OFF = ("0", "false", "none", "baseline")
_LINK_WRAPPERS = (f"{W}hyperlink", f"{W}fldSimple")


@dataclass(frozen=True)
class Link:
    """A link or another field: one element around its runs, or code runs on both sides of them."""

    before: tuple[Element, ...]
    last: Element

    @property
    def first(self) -> Element:
        return self.before[0] if self.before else self.last

    def around(self, runs: list[Element]) -> list[Element]:
        if self.before:
            return [*map(deepcopy, self.before), *runs, deepcopy(self.last)]
        wrapper = self.last.makeelement(self.last.tag, self.last.attrib)
        wrapper.extend(runs)
        return [wrapper]


@dataclass(frozen=True)
class RunStyle:
    """A character's run properties, and the link that it is in."""

    properties: Element | None = None
    link: Link | None = None

    @property
    def emphasis(self) -> int:
        marks = () if self.properties is None else self.properties.iterchildren(*_EMPHASES)
        return sum(mark.get(f"{W}val") not in _SWITCHED_OFF for mark in marks) + 2 * bool(self.link)


@dataclass(frozen=True)
class Char:
    """A character to write. `symbol` is the node that draws it, where that is not text."""

    text: str
    style: RunStyle
    symbol: Element | None = None


def read_chars(paragraph: AnchoredParagraph) -> list[Char]:
    """One for each character of the paragraph's text. Hidden ones have no text."""
    chars = []
    for piece in paragraph.pieces:
        style = RunStyle(piece.run.find(f"{W}rPr"), _link_of(piece.run))
        hidden = piece.run.find(f"{W}rPr/{W}vanish")
        is_hidden = hidden is not None and hidden.get(f"{W}val") not in _SWITCHED_OFF
        symbol = None if piece.node.tag == f"{W}t" else piece.node
        chars += [Char("" if is_hidden else each, style, symbol) for each in piece.text]
    return chars


def to_chars(text: str, style: RunStyle) -> list[Char]:
    return [Char(character, style) for character in text]


def plainest(chars: Iterable[Char]) -> RunStyle:
    """The style with the least emphasis: new words are neither bold nor linked by accident."""
    return min((char.style for char in chars), key=lambda style: style.emphasis, default=RunStyle())


def make_runs(chars: Sequence[Char], inside: Link | None = None) -> list[Element]:
    """Runs for the characters, with their links. `inside` is the link that they will stand in."""
    made: list[Element] = []
    for link, linked in groupby(chars, lambda char: char.style.link):
        runs = [
            _make_run(properties, list(group))
            for properties, group in groupby(linked, lambda char: char.style.properties)
        ]
        made += link.around(runs) if link and link != inside else runs
    return made


def cut(paragraph: AnchoredParagraph, start: int, end: int) -> list[Element]:
    """Split runs so that some hold just this segment of the original text, and give those."""
    if start == end:
        return []
    for offset in (start, end):
        _split_piece(paragraph.pieces, offset)
    return [_isolate(piece.node) for piece in paragraph.pieces_between(start, end)]


def run_beside(paragraph: AnchoredParagraph, offset: int) -> Element:
    """The run that ends at this offset or, at the paragraph's start, the one that begins there."""
    _split_piece(paragraph.pieces, offset)
    (piece,) = paragraph.pieces_between(max(offset - 1, 0), max(offset, 1))
    return _isolate(piece.node)


def _make_run(properties: Element | None, chars: list[Char]) -> Element:
    run = element("r")
    if properties is not None:
        run.append(without_history(properties))
    for symbol, group in groupby(chars, lambda char: char.symbol):
        text = "".join(char.text for char in group)
        run.extend(text_nodes(text) if symbol is None or not text else [deepcopy(symbol)])
    return run


def without_history(properties: Element) -> Element:
    """A copy of a run's or a paragraph's properties, less its revisions and its section break."""
    copy = deepcopy(properties)
    tags = (f"{W}{tag}" for tag in ("ins", "del", "rPrChange", "pPrChange", "sectPr"))
    remove_all(copy.iter(*tags))
    return copy


def _split_piece(pieces: list[Piece], offset: int) -> None:
    for index, piece in enumerate(pieces):
        if piece.start < offset < piece.end:
            head, tail = piece.text[: offset - piece.start], piece.text[offset - piece.start :]
            nodes = [text_node(head), text_node(tail)]
            piece.node.addnext(nodes[1])
            piece.run.replace(piece.node, nodes[0])
            pieces[index : index + 1] = (
                Piece(nodes[0], head, piece.start),
                Piece(nodes[1], tail, offset),
            )
            return


def _isolate(node: Element) -> Element:
    """The node's run, once all else in it has moved to runs of its own on either side."""
    run = node.getparent()
    earlier = [each for each in node.itersiblings(preceding=True) if each.tag != f"{W}rPr"][::-1]
    for others, add in ((earlier, run.addprevious), (list(node.itersiblings()), run.addnext)):
        if others:
            add(element("r", *map(deepcopy, run.findall(f"{W}rPr")), *others))
    return run


def _link_of(run: Element) -> Link | None:
    for ancestor in run.iterancestors(f"{W}p", *_LINK_WRAPPERS):
        if ancestor.tag != f"{W}p":
            return Link((), ancestor)
        break
    last = next((each for each in run.itersiblings() if _field_mark(each)), None)
    if last is None or _field_mark(last) != "end":
        return None
    before: list[Element] = []
    for each in run.itersiblings(preceding=True):
        if _field_mark(each) or each.find(f"{W}instrText") is not None:
            before.insert(0, each)
        if _field_mark(each) == "begin":
            return Link(tuple(before), last)
    return None


def _field_mark(run: Element) -> str:
    mark = run.find(f"{W}fldChar")
    return "" if mark is None else str(mark.get(f"{W}fldCharType"))
