"""A resume as a new DOCX, with real styles and real bullets, so that the user can edit it."""

import io
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from string import Template

from docx.document import Document
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml
from docx.package import Package
from docx.parts.document import DocumentPart
from docx.parts.numbering import NumberingPart
from docx.parts.styles import StylesPart
from docx.shared import Pt

from tailorbird.v1.progress_pb2 import Notice
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.documents.docx_anchors import Element
from tailorbird_common.language.writing import writing
from tailorbird_rewriter.export.notices import added_pages
from tailorbird_rewriter.export.outline import outline
from tailorbird_rewriter.export.outline.lines import (
    BULLET,
    Cell,
    LineKind,
    OutlineLine,
    Span,
    join,
    text_of,
)
from tailorbird_rewriter.export.theme import Design, Placing
from tailorbird_rewriter.export.word.elements import element, text_nodes, twips
from tailorbird_rewriter.export.word.layout import LayoutEstimate
from tailorbird_rewriter.export.word.wrapping import find_font, text_width

_TEMPLATES = Path(__file__).parent / "templates"
_PARTS = (
    ("styles.xml", StylesPart, CONTENT_TYPE.WML_STYLES, RELATIONSHIP_TYPE.STYLES),
    ("numbering.xml", NumberingPart, CONTENT_TYPE.WML_NUMBERING, RELATIONSHIP_TYPE.NUMBERING),
    ("settings.xml", Part, CONTENT_TYPE.WML_SETTINGS, RELATIONSHIP_TYPE.SETTINGS),
)
_STYLES = {
    LineKind.NAME: "Title",
    LineKind.HEADLINE: "Subtitle",
    LineKind.CONTACT: "Contact",
    LineKind.TITLE: "Heading1",
    LineKind.HEADING: "Heading2",
    LineKind.SUBHEADING: "EntryDetails",
    LineKind.ITEM: "ListBullet",
    LineKind.PARAGRAPH: "Normal",
}
_UNDERLINE = (
    '<w:pBdr><w:bottom w:val="single" w:sz="4" w:space="1" w:color="{theme.rule_colour}"/></w:pBdr>'
)
_TITLE_BACKGROUNDS = {
    "underlined": _UNDERLINE,
    "capitals": _UNDERLINE,
    "shaded": '<w:pBdr><w:left w:val="single" w:sz="24" w:space="5" '
    'w:color="{theme.accent_colour}"/>'
    '</w:pBdr><w:shd w:val="pct10" w:color="{theme.accent_colour}" w:fill="FFFFFF"/>',
}
_BAND = (
    "<w:pBdr>"
    + "".join(
        f'<w:{side} w:val="single" w:sz="4" w:space="8" w:color="{{0}}"/>'
        for side in ("top", "left", "bottom", "right")
    )
    + '</w:pBdr><w:shd w:val="clear" w:color="auto" w:fill="{0}"/>'
)
_LONGEST_PROPERTY = 255
_HEADER = (LineKind.NAME, LineKind.HEADLINE, LineKind.CONTACT)
_LEAST_GAP = 12  # points
_DATES_WIDTH, _EMPLOYER_WIDTH = 12.8, 18  # ems
_CONTACT_SIZE, _HEADLINE_SIZE = 0.93, 1.18  # times the text's
# Widths are estimates, and the reader may have another font.
_FULLEST_ROW = 0.92


def write(resume: Resume, original: Resume, design: Design) -> tuple[bytes, list[Notice]]:
    document, pages = _lay_out(resume, design)
    before = _lay_out(original, design)[1] if pages > 1 and resume != original else pages
    content = io.BytesIO()
    document.save(content)
    return content.getvalue(), added_pages(before, pages, estimated=True)


def _lay_out(resume: Resume, design: Design) -> tuple[Document, int]:
    """The document and its page count. It is made a little tighter if that saves a page."""
    lines = outline(resume, design.theme.headings)
    normal = _build(lines, design)
    pages = LayoutEstimate(normal).pages()
    if pages > 1:
        tight = _build(lines, design.tightened())
        if (fewer := LayoutEstimate(tight).pages()) < pages:
            return tight, fewer
    return normal, pages


def _build(lines: list[OutlineLine], design: Design) -> Document:
    body = element("body")
    part = _empty_package(element("document", body), design)
    header = [line for line in lines if line.kind in _HEADER]
    body.extend(_header(header, part, design))
    placings = iter(design.placings)
    for previous, line in pairwise([OutlineLine(LineKind.CONTACT, []), *lines[len(header) :]]):
        properties = _paragraph_format(line, previous, next(placings, "left"), design)
        body.append(element("p", properties, *_runs(line, part)))
    body.append(_page_format(design))
    return Document(part.element, part)


def _header(lines: list[OutlineLine], part: DocumentPart, design: Design) -> list[Element]:
    """Its paragraphs keep clear of the photo, which floats at the top right."""
    theme = design.theme
    photo, width = (
        _float_photo(design.photo, theme.photo_height, part) if design.photo else (None, 0)
    )
    right = width and width + _LEAST_GAP
    left = right if theme.header == "center" else 0
    rows = [
        OutlineLine(line.kind, cells)
        for line in lines
        for cells in _in_rows(line.cells, _room(design) - left - right, design)
    ]
    paragraphs = [
        element("p", element("pPr", element("pStyle", val=_STYLES[row.kind])), *_runs(row, part))
        for row in rows
    ]
    if photo is not None:
        paragraphs = paragraphs or [element("p", element("pPr"))]
        step = theme.text_size * theme.line_height_for(design.language) + theme.space_above_line
        height = theme.name_size * 1.25 + step * (len(paragraphs) - 1)
        gap = max(theme.photo_height + theme.space_above_title - height, 0)
        paragraphs[-1][0].append(element("spacing", after=twips(gap)))
        for paragraph in paragraphs:
            paragraph[0].append(element("ind", left=twips(left), right=twips(right)))
        paragraphs[0].append(element("r", element("drawing", photo)))
    return paragraphs


def _float_photo(photo: bytes, height: float, part: DocumentPart) -> tuple[Element, float]:
    """The picture, and its width in points. python-docx makes only ones that stand in a line."""
    inline = part.new_pic_inline(io.BytesIO(photo), None, Pt(height))
    width = inline.extent.cx.pt
    anchor = parse_xml((_TEMPLATES / "photo.xml").read_bytes())
    anchor.insert(-1, inline.extent)
    anchor.extend(list(inline))
    return anchor, width


def _in_rows(details: list[Cell], room: float, design: Design) -> Iterator[list[Cell]]:
    """Break the details into rows, as Word would wrap within one or end a line with a divider."""
    row: list[Cell] = []
    for detail in details:
        if row and _width(join([*row, detail]), design) * _CONTACT_SIZE > room * _FULLEST_ROW:
            yield row
            row = []
        row.append(detail)
    yield row


def _width(cell: Cell, design: Design) -> float:
    theme = design.theme
    return text_width(text_of(cell), find_font(theme.word_font).width) * theme.text_size


def _room(design: Design) -> float:
    return design.paper.width - 2 * design.theme.margin


def _empty_package(document: Element, design: Design) -> DocumentPart:
    """python-docx's own template is slow to read, and opens in Word's compatibility mode."""
    package = Package()
    part = DocumentPart(
        PackURI("/word/document.xml"), CONTENT_TYPE.WML_DOCUMENT_MAIN, document, package
    )
    package.relate_to(part, RELATIONSHIP_TYPE.OFFICE_DOCUMENT)
    for name, part_type, content_type, relationship in _PARTS:
        template = Template((_TEMPLATES / name).read_text(encoding="utf-8"))
        content = template.substitute(_style_values(design)).encode()
        uri = PackURI(f"/word/{name}")
        part.relate_to(part_type.load(uri, content_type, content, package), relationship)
    properties = package.core_properties
    author = design.author[:_LONGEST_PROPERTY]
    properties.title = properties.author = properties.last_modified_by = author
    return part


def _style_values(design: Design) -> dict[str, object]:
    theme = design.theme
    on_band = theme.header == "band"
    is_han = writing(design.language).is_han
    sizes = {
        "text_size": theme.text_size,
        "contact_size": theme.text_size * _CONTACT_SIZE,
        "headline_size": theme.text_size * _HEADLINE_SIZE,
        "name_size": theme.name_size,
        "title_size": theme.title_size,
    }
    return {
        **{name: round(points * 2) for name, points in sizes.items()},
        "font": theme.word_font,
        "chinese_font": theme.word_chinese_font,
        "header_alignment": "center" if theme.header == "center" else "left",
        "header_background": _BAND.format(theme.accent_colour) if on_band else "",
        "name_colour": "FFFFFF" if on_band else theme.accent_colour,
        "contact_colour": "FFFFFF" if on_band else theme.muted_colour,
        "title_background": _TITLE_BACKGROUNDS[theme.title].format(theme=theme),
        "title_in_capitals": int(theme.title == "capitals"),
        "subheading_in_italics": int(theme.italic_subheadings and not is_han),
        "text_colour": theme.text_colour,
        "accent_colour": theme.accent_colour,
        "line": twips(theme.text_size * theme.line_height_for(design.language)),
        "name_line": twips(theme.name_size * 1.25),
        "title_line": twips(theme.title_size * 1.3),
        "above_title": twips(theme.space_above_title),
        "above_line": twips(theme.space_above_line),
    }


def _page_format(design: Design) -> Element:
    margins = dict.fromkeys(("top", "right", "bottom", "left"), twips(design.theme.margin))
    return element(
        "sectPr",
        element("pgSz", w=twips(design.paper.width), h=twips(design.paper.height)),
        element("pgMar", **margins, header=0, footer=0, gutter=0),
    )


def _paragraph_format(
    line: OutlineLine, previous: OutlineLine, placing: Placing, design: Design
) -> Element:
    style = "NumberedItem" if line.marker not in ("", BULLET) else _STYLES[line.kind]
    properties = element("pPr", element("pStyle", val=style))
    if line.is_spread:
        properties.append(_spread_tabs(line, design))
    if line.opens_entry and previous.kind != LineKind.TITLE:
        properties.append(element("spacing", before=twips(design.theme.space_above_entry)))
    if placing == "indented":
        properties.append(element("ind", firstLine=twips(2 * design.theme.text_size)))
    elif placing == "right":
        properties.append(element("jc", val="right"))
    return properties


def _spread_tabs(line: OutlineLine, design: Design) -> Element:
    """The last cell is flush right. Of three, the second starts at one place in every entry."""
    stops = [element("tab", val="right", pos=twips(_room(design)))]
    if len(line.cells) == 3:
        least = _EMPLOYER_WIDTH if any(span.strong for span in line.cells[0]) else _DATES_WIDTH
        second = max(least * design.theme.text_size, _width(line.cells[0], design) + _LEAST_GAP)
        stops.insert(0, element("tab", val="left", pos=twips(second)))
    return element("tabs", *stops)


def _runs(line: OutlineLine, part: DocumentPart) -> list[Element]:
    spans = [Span(f"{line.marker}\t")] if line.marker not in ("", BULLET) else []
    spans += join(line.cells, "\t") if line.is_spread else join(line.cells)
    return [_run(span, line.kind, part) for span in spans]


def _run(span: Span, kind: LineKind, part: DocumentPart) -> Element:
    properties = element("rPr")
    if span.strong and kind == LineKind.NAME:
        properties.append(element("rStyle", val="Name"))
    else:
        is_coloured = span.url and kind not in _HEADER
        properties.extend([element("rStyle", val="Hyperlink")] if is_coloured else [])
        properties.extend([element("b")] if span.strong else [])
    run = element("r", properties, *text_nodes(span.text))
    if not span.url:
        return run
    link = element("hyperlink", run)
    link.set(qn("r:id"), part.relate_to(span.url, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
    return link
