"""Reading an export back with other libraries than the product's own parser."""

from io import BytesIO

import docx
from pypdf import PdfReader


def text_of_export(file):
    if file.name.endswith(".pdf"):
        return " ".join(page.extract_text() for page in PdfReader(BytesIO(file.content)).pages)
    if file.name.endswith(".docx"):
        return " ".join(docx.Document(BytesIO(file.content)).element.xpath("//w:t/text()"))
    return file.content.decode()
