"""Opens a PDF only if it is whole. PDFium reads what it can, and pages would go missing unseen."""

from io import BytesIO

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tailorbird_parser.reading import limits


def open_pdf(name: str, content: bytes) -> pdfium.PdfDocument:
    if content.rfind(b"%%EOF") <= content.rfind(b"endobj"):
        raise limits.damaged(name, "PDF")
    try:
        pdf = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise limits.protected(name) if is_locked else limits.damaged(name, "PDF") from error
    limits.check_pages(name, len(pdf))
    if not raw.FPDF_DocumentHasValidCrossReferenceTable(pdf) and not _has_every_page(content):
        raise limits.damaged(name, "PDF")
    return pdf


def _has_every_page(content: bytes) -> bool:
    """A wrong cross-reference table is common and harmless, unless a page's contents are gone."""
    from pypdf import PdfReader

    try:
        pages = PdfReader(BytesIO(content)).pages
        return all("/Contents" not in page or page.get_contents() is not None for page in pages)
    except Exception:  # On a broken file, pypdf raises nearly every kind there is.
        return False
