"""A file as styled lines in reading order, with no meaning given to them yet.

Lengths are in points from the page's top left corner. A format with no geometry (DOCX, Markdown,
text) has page 0, gives indentation as `left`, and leaves `right` at 0.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from tailorbird.v1.progress_pb2 import Notice
from tailorbird.v1.resume_pb2 import Anchor, Link

DEFAULT_SIZE = 11.0

OnProgress = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Style:
    """How a stretch of text looks."""

    size: float = DEFAULT_SIZE
    bold: bool = False
    italic: bool = False
    color: int = 0  # 0xRRGGBB
    font: str = ""


PLAIN = Style()


@dataclass(slots=True)
class Span:
    """A stretch of text in one style."""

    text: str
    style: Style = PLAIN


@dataclass(slots=True)
class Cell:
    """The part of a line between wide gaps, tabs or cell borders. It is never blank."""

    spans: list[Span]
    left: float = 0.0
    right: float = 0.0
    anchors: list[Anchor] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)

    @property
    def text(self) -> str:
        spans = self.spans
        return spans[0].text if len(spans) == 1 else "".join([span.text for span in spans])

    @property
    def style(self) -> Style:
        return _main_style(self.spans)


@dataclass(slots=True)
class SourceLine:
    """One printed line or, where `wraps` is false, one whole paragraph."""

    cells: list[Cell]
    # The bullet or number before the text. The cells, and so `left`, do not include it.
    marker: str = ""
    # Whether the next line may be the rest of this one, as in a PDF, a picture or plain text.
    wraps: bool = False
    page: int = 0
    top: float = 0.0
    bottom: float = 0.0
    # Lines of one column, text box or table share a number. A column that goes on over a page
    # break keeps its number.
    column: int = 0
    # The edges of the text in that column: a line that ends near the right one has wrapped.
    column_left: float = 0.0
    column_right: float = 0.0
    # Blank space above, in points; a blank line of text counts as DEFAULT_SIZE.
    space_above: float = 0.0
    # 1 to 6 where the file itself calls this a heading (Markdown's #, Word's heading styles).
    heading_level: int = 0
    # Whether a rule runs under or beside it, or it stands on a shaded band.
    ruled: bool = False
    # Whether it stands in a page header or footer. One that is repeated is given once.
    in_margin: bool = False
    # How sure OCR is of it, from 0 to 1.
    confidence: float = 1.0
    # The ids that end a line of a chat's reply, such as "[l12 l14]". They are not in the cells.
    ids: str = ""

    @property
    def text(self) -> str:
        cells = self.cells
        return cells[0].text if len(cells) == 1 else "\t".join([cell.text for cell in cells])

    @property
    def spans(self) -> list[Span]:
        return [span for cell in self.cells for span in cell.spans]

    @property
    def style(self) -> Style:
        return _main_style(self.spans)

    @property
    def left(self) -> float:
        return self.cells[0].left

    @property
    def right(self) -> float:
        return self.cells[-1].right

    @property
    def anchors(self) -> list[Anchor]:
        return [anchor for cell in self.cells for anchor in cell.anchors]

    @property
    def links(self) -> list[Link]:
        return [link for cell in self.cells for link in cell.links]


@dataclass(slots=True)
class SourceDocument:
    """All that was read from one file."""

    name: str
    # "pdf", "docx", "markdown", "text", "html", "json" or "image".
    format: str
    lines: list[SourceLine] = field(default_factory=list)
    page_count: int = 0
    picture_count: int = 0
    notices: list[Notice] = field(default_factory=list)
    ats_problems: list[Notice] = field(default_factory=list)
    # The decoded object of a "json" file, which has no lines.
    data: dict[str, Any] | None = None


def _main_style(spans: list[Span]) -> Style:
    """The style of most of the text."""
    if len(spans) == 1:
        return spans[0].style
    lengths: dict[Style, int] = {}
    for span in spans:
        lengths[span.style] = lengths.get(span.style, 0) + len(span.text.strip())
    return max(lengths, key=lengths.__getitem__)
