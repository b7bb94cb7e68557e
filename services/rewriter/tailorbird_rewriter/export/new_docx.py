"""A resume as a new DOCX, with real styles and real bullets, so that the user can edit it."""

import io
from itertools import pairwise
from pathlib import Path
from string import Template

from docx.document import Document
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import qn
from docx.package import Package
from docx.parts.document import DocumentPart
from docx.parts.numbering import NumberingPart
from docx.parts.styles import StylesPart

from tailorbird.v1.progress_pb2 import Notice
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.docx_anchors import Element
from tailorbird_rewriter.export.notices import added_pages
from tailorbird_rewriter.export.outline import BULLET, Block, Role, Span, outline
from tailorbird_rewriter.export.theme import Look
from tailorbird_rewriter.export.word.elements import element, text_nodes, twips
from tailorbird_rewriter.export.word.ruler import Ruler
from tailorbird_rewriter.export.word.wrapping import find_font, text_width

_TEMPLATES = Path(__file__).parent / "templates"
_PARTS = (
    ("styles.xml", StylesPart, CONTENT_TYPE.WML_STYLES, RELATIONSHIP_TYPE.STYLES),
    ("numbering.xml", NumberingPart, CONTENT_TYPE.WML_NUMBERING, RELATIONSHIP_TYPE.NUMBERING),
    ("settings.xml", Part, CONTENT_TYPE.WML_SETTINGS, RELATIONSHIP_TYPE.SETTINGS),
)
_STYLES = {
    Role.NAME: "Title",
    Role.HEADLINE: "Subtitle",
    Role.CONTACT: "Contact",
    Role.TITLE: "Heading1",
    Role.HEADING: "Heading2",
    Role.SUBHEADING: "EntryDetails",
    Role.ITEM: "ListBullet",
    Role.PARAGRAPH: "Normal",
}
_LONGEST_PROPERTY = 255
_LEAST_GAP = 12  # points


def write_new_docx(original: Resume, tailored: Resume, look: Look) -> tuple[bytes, list[Notice]]:
    document, pages = _lay_out(tailored, look)
    before = _lay_out(original, look)[1] if pages > 1 and tailored != original else pages
    content = io.BytesIO()
    document.save(content)
    return content.getvalue(), added_pages(before, pages, estimated=True)


def _lay_out(resume: Resume, look: Look) -> tuple[Document, int]:
    """The resume as its theme says, or a little tighter if that saves a page; and its pages."""
    blocks = outline(resume, dates_flush_right=True)
    roomy = _build(blocks, look)
    pages = Ruler(roomy).pages()
    if pages > 1:
        tight = _build(blocks, look.tightened())
        if (fewer := Ruler(tight).pages()) < pages:
            return tight, fewer
    return roomy, pages


def _build(blocks: list[Block], look: Look) -> Document:
    body = element("body")
    part = _empty_package(element("document", body), look)
    for previous, block in pairwise([Block(Role.TITLE, []), *blocks]):
        body.append(element("p", _paragraph_format(block, previous, look), *_runs(block, part)))
    body.append(_page_format(look))
    return Document(part.element, part)


def _empty_package(document: Element, look: Look) -> DocumentPart:
    """python-docx's own template is slow to read, and opens in Word's compatibility mode."""
    package = Package()
    part = DocumentPart(
        PackURI("/word/document.xml"), CONTENT_TYPE.WML_DOCUMENT_MAIN, document, package
    )
    package.relate_to(part, RELATIONSHIP_TYPE.OFFICE_DOCUMENT)
    for name, part_type, content_type, relationship in _PARTS:
        template = Template((_TEMPLATES / name).read_text(encoding="utf-8"))
        content = template.substitute(_style_values(look)).encode()
        uri = PackURI(f"/word/{name}")
        part.relate_to(part_type.load(uri, content_type, content, package), relationship)
    properties = package.core_properties
    author = look.author[:_LONGEST_PROPERTY]
    properties.title = properties.author = properties.last_modified_by = author
    return part


def _style_values(look: Look) -> dict[str, object]:
    theme = look.theme
    sizes = {
        "text_size": theme.text_size,
        "contact_size": theme.text_size * 0.95,
        "headline_size": theme.text_size * 1.12,
        "name_size": theme.name_size,
        "title_size": theme.title_size,
    }
    return {
        **{name: round(points * 2) for name, points in sizes.items()},
        "font": theme.word_font,
        "chinese_font": theme.word_chinese_font,
        "header_alignment": theme.header_alignment,
        "accent_colour": theme.accent_colour,
        "rule_colour": theme.rule_colour,
        "line": twips(theme.text_size * theme.line_height_for(look.language)),
        "name_line": twips(theme.name_size * 1.25),
        "title_line": twips(theme.title_size * 1.3),
        "above_title": twips(theme.space_above_title),
        "above_line": twips(theme.space_above_line),
    }


def _page_format(look: Look) -> Element:
    margins = dict.fromkeys(("top", "right", "bottom", "left"), twips(look.theme.margin))
    return element(
        "sectPr",
        element("pgSz", w=twips(look.paper.width), h=twips(look.paper.height)),
        element("pgMar", **margins, header=0, footer=0, gutter=0),
    )


def _paragraph_format(block: Block, previous: Block, look: Look) -> Element:
    style = "NumberedItem" if block.marker not in ("", BULLET) else _STYLES[block.role]
    properties = element("pPr", element("pStyle", val=style))
    if block.is_spread:
        properties.extend(_spread_tabs(block, look))
    if block.opens_entry and previous.role != Role.TITLE:
        properties.append(element("spacing", before=twips(look.theme.space_above_entry)))
    return properties


def _spread_tabs(block: Block, look: Look) -> list[Element]:
    """Stops that leave equal gaps between the cells. Crowded cells just follow each other."""
    theme = look.theme
    room, font = look.paper.width - 2 * theme.margin, find_font(theme.word_font)
    texts = ("".join(span.text for span in cell) for cell in block.cells)
    widths = [text_width(text, font.width) * theme.text_size for text in texts]
    gap = (room - sum(widths)) / (len(widths) - 1)
    if gap < _LEAST_GAP:
        return []
    inner = [
        element(
            "tab", val="center", pos=twips(sum(widths[:place]) + place * gap + widths[place] / 2)
        )
        for place in range(1, len(widths) - 1)
    ]
    return [element("tabs", *inner, element("tab", val="right", pos=twips(room)))]


def _runs(block: Block, part: DocumentPart) -> list[Element]:
    spans = [Span(f"{block.marker}\t")] if block.marker not in ("", BULLET) else []
    for place, cell in enumerate(block.cells):
        spans += [Span("\t"), *cell] if place else cell
    return [_run(span, block.role, part) for span in spans]


def _run(span: Span, role: Role, part: DocumentPart) -> Element:
    properties = element("rPr")
    if span.strong and role == Role.NAME:
        properties.append(element("rStyle", val="Name"))
    else:
        properties.extend([element("rStyle", val="Hyperlink")] if span.url else [])
        properties.extend([element("b")] if span.strong else [])
    run = element("r", properties, *text_nodes(span.text))
    if not span.url:
        return run
    link = element("hyperlink", run)
    link.set(qn("r:id"), part.relate_to(span.url, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
    return link
