"""Small files, made exactly as a test needs them."""

from io import BytesIO

import docx
import pypdfium2 as pdfium
from docx.oxml import parse_xml

from tailorbird.v1.document_pb2 import File
from tailorbird_parser.reading import read_file

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape" '
    'xmlns:v="urn:schemas-microsoft-com:vml"'
)
SENTENCE = "Planned the weekly rota and the supplier orders for a kitchen of twelve"


def read(content, name="cv"):
    return read_file(File(name=name, content=content))


def texts(content):
    return [line.text for line in read(content).lines]


def codes(notices):
    return [notice.code for notice in notices]


def put(x, y, text, size=10, bold=False, setup=""):
    """PDF operators for text whose baseline is `y` points from the top."""
    return f"q BT {setup} /F{int(bold)} {size} Tf {x} {792 - y} Td ({text}) Tj ET Q\n"


def title(x, y, text):
    return put(x, y, text, size=13, bold=True)


def stack(x, y, *lines):
    return "".join(put(x, y + 13 * number, line) for number, line in enumerate(lines))


def pdf(*pages, entries="", font_entries="", pixels=b"\x80", side=1):
    """`entries` go into each page's dictionary; /Photo is a square grey picture."""
    font = (
        f"<</Type/Font/Subtype/Type1/BaseFont/{{}}/Encoding/WinAnsiEncoding{font_entries}>>".format
    )
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    picture = f"/Subtype/Image/Width {side}/Height {side}/ColorSpace/DeviceGray/BitsPerComponent 8"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode(),
        _stream(pixels, picture),
    ]
    for page in pages:
        fonts = f"/Font<</F0{font('Helvetica')}/F1{font('Helvetica-Bold')}>>"
        dictionary = (
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
            f"/Resources<<{fonts}/XObject<</Photo 3 0 R>>>>{entries}>>"
        )
        objects += [dictionary.encode(), _stream(page.encode("cp1252"))]
    content, table = b"%PDF-1.4\n", ""
    for number, body in enumerate(objects, 1):
        table += f"{len(content):010} 00000 n \n"
        content += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    trailer = f"trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{len(content)}\n%%EOF\n"
    return content + f"xref\n0 {size}\n0000000000 65535 f \n{table}{trailer}".encode()


def _stream(data, entries=""):
    return b"<<%b/Length %d>>\nstream\n%b\nendstream" % (entries.encode(), len(data), data)


def picture_of(content, dpi=150):
    return pdfium.PdfDocument(content)[0].render(dpi / 72).to_pil().convert("L")


def saved(thing, *arguments):
    """The bytes of a picture or a Word document."""
    buffer = BytesIO()
    thing.save(buffer, *arguments)
    return buffer.getvalue()


def word(*blocks):
    document = docx.Document()
    for block in parse_xml(f"<w:body {NAMESPACES}>{''.join(blocks)}</w:body>")[:]:
        document.element.body.sectPr.addprevious(block)
    return document


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*parts):
    return f"<w:p>{''.join(part if part.startswith('<') else run(part) for part in parts)}</w:p>"


def table(*rows):
    """Each cell is its paragraphs' texts, one to a line."""

    def cell(text):
        return f"<w:tc>{''.join(map(paragraph, text.splitlines() or ['']))}</w:tc>"

    return (
        "<w:tbl>" + "".join(f"<w:tr>{''.join(map(cell, row))}</w:tr>" for row in rows) + "</w:tbl>"
    )


def text_box(x, y, *lines):
    """A run that holds a floating box, stored twice as Word stores it."""
    content = f"<w:txbxContent>{''.join(map(paragraph, lines))}</w:txbxContent>"
    places = "".join(
        f'<wp:position{axis} relativeFrom="page"><wp:posOffset>{12700 * at}</wp:posOffset>'
        f"</wp:position{axis}>"
        for axis, at in (("H", x), ("V", y))
    )
    return (
        f"<w:r><mc:AlternateContent><mc:Choice><w:drawing><wp:anchor>{places}"
        f'<wp:extent cx="{12700 * 200}" cy="{12700 * 25 * len(lines)}"/>'
        f"<wps:wsp><wps:txbx>{content}</wps:txbx></wps:wsp></wp:anchor></w:drawing></mc:Choice>"
        f"<mc:Fallback><w:pict><v:shape><v:textbox>{content}</v:textbox></v:shape></w:pict>"
        "</mc:Fallback></mc:AlternateContent></w:r>"
    )
