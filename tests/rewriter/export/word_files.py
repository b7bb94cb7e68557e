"""Word files of many layouts, and what Word would make of their tracked changes."""

import io
from copy import deepcopy
from itertools import groupby

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from lxml import etree

from tailorbird_common.documents.docx_anchors import W

NAMESPACES = " ".join(
    f'xmlns:{prefix}="{address}"'
    for prefix, address in {
        "w": W.strip("{}"),
        "r": "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
        "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
        "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
        "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
        "wps": "http://schemas.microsoft.com/office/word/2010/wordprocessingShape",
        "v": "urn:schemas-microsoft-com:vml",
    }.items()
)
EMU = 12_700
LINK = "https://example.com/tracker"
BREAK = "<w:r><w:br/></w:r>"


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def bold(text):
    return run(text, "<w:b/>")


def link(text):
    return f"""<w:hyperlink r:id="LINK">{run(text, "<w:i/>")}</w:hyperlink>"""


def field_link(text):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    code = f'<w:r><w:instrText>HYPERLINK "{LINK}"</w:instrText></w:r>'
    return begin + code + separate + run(text) + end


def paragraph(*parts, style="", settings=""):
    runs = "".join(part if part.startswith("<") else run(part) for part in parts)
    named = f'<w:pStyle w:val="{style}"/>' if style else ""
    return f"<w:p><w:pPr>{named}{settings}</w:pPr>{runs}</w:p>"


def bullet(*parts, settings=""):
    return paragraph(*parts, style="ListBullet", settings=settings)


def title(text):
    return paragraph(text, style="Heading1")


def table(*rows, exact_height=0):
    height = f'<w:trHeight w:val="{exact_height * 20}" w:hRule="exact"/>' if exact_height else ""

    def cell(content, share):
        return f'<w:tc><w:tcPr><w:tcW w:w="{8640 // share}" w:type="dxa"/></w:tcPr>{content}</w:tc>'

    written = (
        f"<w:tr><w:trPr>{height}</w:trPr>{''.join(cell(each, len(row)) for each in row)}</w:tr>"
        for row in rows
    )
    grid = f'<w:gridCol w:w="{8640 // len(rows[0])}"/>' * len(rows[0])
    return f"<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid>{''.join(written)}</w:tbl>"


def text_box(content, *, top, height, grows=False):
    """A floating box as Word stores it: once as a drawing, and again for older readers."""
    size = f'cx="{430 * EMU}" cy="{height * EMU}"'
    return f"""<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wp:anchor>
      <wp:positionH relativeFrom="page"><wp:posOffset>{90 * EMU}</wp:posOffset></wp:positionH>
      <wp:positionV relativeFrom="page"><wp:posOffset>{top * EMU}</wp:posOffset></wp:positionV>
      <wp:extent {size}/><a:graphic><a:graphicData><wps:wsp>
        <wps:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm></wps:spPr>
        <wps:txbx><w:txbxContent>{content}</w:txbxContent></wps:txbx>
        <wps:bodyPr>{"<a:spAutoFit/>" if grows else ""}</wps:bodyPr>
      </wps:wsp></a:graphicData></a:graphic></wp:anchor></w:drawing></mc:Choice>
      <mc:Fallback><w:pict><v:shape><v:textbox><w:txbxContent>{content}</w:txbxContent>
      </v:textbox></v:shape></w:pict></mc:Fallback></mc:AlternateContent></w:r>"""


HEADER = paragraph("Ana Tester", style="Title") + paragraph("ana@example.com | (206) 555-0142")
JOB = (
    title("Experience")
    + paragraph(bold("Harbour Freight"))
    + paragraph("Engineer | May 2020 - Jun 2023")
)


def _blank_document():
    """Without python-docx's hundreds of table styles, which are slow to read."""
    document = docx.Document()
    for style in document.styles.element.xpath("w:style[@w:type='table'] | w:latentStyles"):
        style.getparent().remove(style)
    for key, relation in list(document.part.rels.items()):
        if relation.reltype.endswith("stylesWithEffects"):
            del document.part.rels[key]
    return _save(document)


def _save(document):
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


_BLANK = _blank_document()


def word_file(*blocks):
    document = docx.Document(io.BytesIO(_BLANK))
    link_id = document.part.relate_to(LINK, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    xml = (HEADER + "".join(blocks)).replace('"LINK"', f'"{link_id}"')
    document.element.body[:0] = list(parse_xml(f"<w:body {NAMESPACES}>{xml}</w:body>"))
    return _save(document)


def body_of(content):
    return docx.Document(io.BytesIO(content)).element.body


def resolve(content, *, accept):
    """The file after Word's Accept All or Reject All."""
    document = docx.Document(io.BytesIO(content))
    body = document.element.body
    undone, kept = ("del", "ins") if accept else ("ins", "del")
    for row in body.xpath(f".//w:tr[w:trPr/w:{undone}]"):
        row.getparent().remove(row)
    for table_ in body.xpath(".//w:tbl[not(w:tr)]"):
        table_.getparent().remove(table_)
    merging = body.xpath(f".//w:p[w:pPr/w:rPr/w:{undone}]")
    etree.strip_elements(body, W + undone)
    etree.strip_tags(body, W + kept)
    for change in list(body.iter(f"{W}pPrChange")):
        settings = change.getparent()
        settings[:] = settings[:-1] if accept else [*change[0], *settings.findall(f"{W}rPr")]
    for text in body.iter(f"{W}delText", f"{W}delInstrText"):
        text.tag = f"{W}t" if text.tag == f"{W}delText" else f"{W}instrText"
    for each in merging:
        following = each.getnext()
        # Word leaves the last paragraph mark of a cell, a box or the body where it is.
        if following is not None and following.tag == f"{W}p":
            start = len(following.findall(f"{W}pPr"))
            following[start:start] = [node for node in each if node.tag != f"{W}pPr"]
            each.getparent().remove(each)
    return _save(document)


def appearance(content):
    """Each paragraph's settings and its stretches of like text, however the runs are cut."""

    def settings(node):
        copy = deepcopy(node) if node is not None else etree.Element("none")
        return [
            (each.tag, dict(each.attrib))
            for each in copy.iterdescendants()
            if each.tag != f"{W}rPr"
        ]

    def look(text):
        is_linked = next(text.iterancestors(f"{W}hyperlink"), None) is not None
        return settings(text.getparent().find(f"{W}rPr")), is_linked, text.tag

    result = []
    for each in body_of(content).iter(f"{W}p"):
        nodes = [
            node
            for node in each.iter(f"{W}t", f"{W}br", f"{W}tab", f"{W}instrText", f"{W}fldChar")
            if next(node.iterancestors(f"{W}p")) is each
        ]
        stretches = [
            (key, "".join(node.text or "·" for node in group))
            for key, group in groupby(nodes, look)
        ]
        result.append((settings(each.find(f"{W}pPr")), stretches))
    return result


def bold_text(content):
    return "".join(body_of(content).xpath(".//w:r[w:rPr/w:b]/w:t/text()"))
