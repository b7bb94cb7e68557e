"""Finds each line of the resume in the user's DOCX."""

from dataclasses import dataclass
from itertools import groupby

from tailorbird.v1.resume_pb2 import Line
from tailorbird_common.documents.docx_anchors import AnchoredParagraph, Element, W
from tailorbird_common.language.glyphs import clean
from tailorbird_rewriter.export.own_docx.text.runs import Char, read_chars
from tailorbird_rewriter.export.word.elements import has_picture, text_box_of, written_paragraphs
from tailorbird_rewriter.export.word.wrapping import text_width

_WIDEST_LABEL = 10  # ems


@dataclass(frozen=True)
class Segment:
    """A line's text within one paragraph. Offsets are the original's, whatever is written later."""

    paragraph: AnchoredParagraph
    all_chars: list[Char]
    text: str  # The whole paragraph's.
    start: int
    end: int

    @property
    def chars(self) -> list[Char]:
        return self.all_chars[self.start : self.end]

    @property
    def marker_start(self) -> int:
        """Where its typed bullet and indentation begin."""
        start = self.text.rfind("\n", 0, self.start) + 1
        is_marker = sum(map(str.isalpha, self.text[start : self.start])) < 2
        return start if is_marker else self.start

    @property
    def is_first(self) -> bool:
        return not self.text[: self.marker_start].strip()

    @property
    def is_last(self) -> bool:
        return not self.text[self.end :].strip()


@dataclass(frozen=True)
class Location:
    """A line and its segments, of which a table row or a line broken by hand has several."""

    line: Line
    segments: list[Segment]

    @property
    def first(self) -> Segment:
        return self.segments[0]

    @property
    def last(self) -> Segment:
        return self.segments[-1]

    @property
    def elements(self) -> list[Element]:
        return [segment.paragraph.element for segment in self.segments]

    @property
    def chars(self) -> list[Char]:
        return [char for segment in self.segments for char in segment.chars]

    @property
    def may_label_picture(self) -> bool:
        """Whether it is a word or two that a rating bar may stand beside, as skills often are."""
        paragraph = self.elements[0]
        if text_width(self.line.text, font_width=1) > _WIDEST_LABEL:
            return False
        row = next(paragraph.iterancestors(f"{W}tr"), paragraph)
        return text_box_of(paragraph) is not None or has_picture(row)

    @property
    def cells(self) -> list[Element]:
        """The cells that it runs across, if it is all the text of their row."""
        cells = [paragraph.getparent() for paragraph in self.elements]
        row = cells[0].getparent()
        is_row = row.tag == f"{W}tr" and len(set(cells)) == len(cells) > 1
        is_all = is_row and self.fills_paragraphs and written_paragraphs(row) == set(self.elements)
        return cells if is_all and row.find(f".//{W}vMerge") is None else []

    @property
    def fills_paragraphs(self) -> bool:
        return all(segment.is_first and segment.is_last for segment in self.segments)


class Locations:
    """Resolves anchors. Ask for every line before changing the document."""

    def __init__(self, paragraphs: dict[str, AnchoredParagraph]) -> None:
        self._paragraphs = paragraphs
        self._found: dict[str, Location | None] = {}

    def find(self, line: Line) -> Location | None:
        """None unless the line's anchors lead to the line's own words."""
        if line.id not in self._found:
            self._found[line.id] = self._resolve(line)
        return self._found[line.id]

    def __getitem__(self, line: Line) -> Location:
        location = self.find(line)
        if location is None:
            raise KeyError(line.id)
        return location

    def _resolve(self, line: Line) -> Location | None:
        segments = []
        for key, group in groupby(line.anchors, lambda anchor: anchor.paragraph):
            anchors, paragraph = list(group), self._paragraphs.get(key)
            start, end = anchors[0].start, anchors[-1].end
            if paragraph is None or not 0 <= start < end <= len(paragraph.text):
                return None
            segments.append(Segment(paragraph, read_chars(paragraph), paragraph.text, start, end))
        location = Location(line, segments)
        written = "".join(char.text for char in location.chars)
        return location if segments and _words(written) == _words(line.text) else None


def _words(text: str) -> str:
    """The parser tidies spaces and icons, so only letters and digits must agree."""
    return "".join(filter(str.isalnum, clean(text)))
