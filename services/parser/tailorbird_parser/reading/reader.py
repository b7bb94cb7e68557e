"""Reads a file of any format, in this process."""

import json
import re

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.document_pb2 import File
from tailorbird_parser.reading import formats, limits
from tailorbird_parser.reading.notices import warn
from tailorbird_parser.reading.source import OnProgress, SourceDocument, SourceLine

_CONTACT = re.compile(r"\w@\w+[.-]|\d{3}\)?[ .-]?\d{3,4}[ .-]?\d{3,4}|\+\d[\d ()-]{8}")


def read_file(file: File, on_progress: OnProgress = lambda text: None) -> SourceDocument:
    """`on_progress` is told of slow work. Read an untrusted file only in the `SubprocessPool`."""
    document = SourceDocument(file.name, formats.binary_format(file) or "text")
    match document.format:
        case "pdf":
            from tailorbird_parser.reading.pdf import read_pdf

            read_pdf(document, file.content, on_progress)
        case "docx":
            from tailorbird_parser.reading.word import read_docx

            read_docx(document, file.content, on_progress)
        case "image":
            from tailorbird_parser.reading.ocr import read_pictures

            read_pictures(document, [file.content], on_progress)
        case _:
            _read_characters(document, formats.without_json_fence(formats.decode(file)))
    if not document.lines and document.data is None:
        cause = "is blank" if not document.page_count else "has no readable text, even after OCR"
        raise TailorbirdError(Reason.FILE_EMPTY, f"{file.name} {cause}.")
    _check_contact_details(document)
    return document


def _read_characters(document: SourceDocument, text: str) -> None:
    document.format = formats.text_format(text)
    if document.format == "html":
        from tailorbird_parser.reading.web_page import read_html

        read_html(document, text)
        limits.check_lines(document.name, document.lines)
        return
    limits.check_text_size(document.name, len(text))
    if document.format != "json":
        from tailorbird_parser.reading.text import read_text

        read_text(document, text)
        return
    try:
        document.data = json.loads(text)
    except (ValueError, RecursionError) as error:
        place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        message = f"{document.name} is not valid JSON{place}."
        raise TailorbirdError(Reason.FILE_UNREADABLE, message) from error


def _check_contact_details(document: SourceDocument) -> None:
    def has_contact(line: SourceLine) -> bool:
        return bool(_CONTACT.search(line.text))

    found = list(filter(has_contact, document.lines))
    if found and all(line.in_margin for line in found):
        warn(document, "CONTACT_IN_HEADER")
    elif not found and document.picture_count and document.format != "image":
        warn(document, "CONTACT_IN_PICTURE")
