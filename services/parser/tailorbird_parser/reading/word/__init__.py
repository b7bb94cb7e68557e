"""Reads a DOCX: its headers, its body with tables and text boxes, and its footers."""

import zipfile
import zlib
from collections.abc import Iterator
from io import BytesIO

import docx
from docx.document import Document
from docx.opc.part import XmlPart
from lxml.etree import XMLSyntaxError

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_common.documents.docx_anchors import Element, R, W
from tailorbird_common.documents.docx_boxes import Area
from tailorbird_parser.reading import limits
from tailorbird_parser.reading.layout import order_boxes
from tailorbird_parser.reading.layout.boxes import Box, group_rows, merge_by_height
from tailorbird_parser.reading.layout.margins import is_page_number
from tailorbird_parser.reading.notices import warn
from tailorbird_parser.reading.source import OnProgress, SourceDocument, SourceLine
from tailorbird_parser.reading.word.flow import FlowEstimator
from tailorbird_parser.reading.word.pictures import find_pictures

_XML_PARTS = ("/styles", "/numbering", "/header", "/footer")
_SIDEBAR_HEIGHT = 150  # points
_LITTLE_TEXT = 40  # characters


def read_docx(document: SourceDocument, content: bytes, on_progress: OnProgress) -> None:
    word = open_docx(document.name, content)
    body = word.element.body
    limits.check_text_size(document.name, 0, sum(1 for _ in body.iter(f"{W}p")) // 2)
    estimator = FlowEstimator(word)
    characters = sum(len(paragraph.text) for paragraph in estimator.paragraphs.values())
    limits.check_text_size(document.name, characters)
    lines = _read_part(document, estimator, body)
    headers, others = _read_margins(document, estimator, word, lines)
    document.lines = headers + lines + others
    document.picture_count = sum(1 for _ in find_pictures(word))
    if estimator.reader.found_hidden_text:
        warn(document, "HIDDEN_TEXT")
    if next(body.iter(f"{W}ins", f"{W}del", f"{W}moveTo"), None) is not None:
        warn(document, "TRACKED_CHANGES")
    if sum(len(line.text) for line in document.lines) < _LITTLE_TEXT:
        _read_pasted_pictures(document, word, on_progress)


def open_docx(name: str, content: bytes) -> Document:
    # python-docx expands no entity, and follows no relation that leads out of the file.
    try:
        word = docx.Document(BytesIO(content))
    except (zipfile.BadZipFile, zlib.error, EOFError, XMLSyntaxError, KeyError) as error:
        raise limits.damaged(name, "DOCX") from error
    except (ValueError, NotImplementedError) as error:
        raise _unusual(name) from error
    parts = (
        each.target_part
        for each in word.part.rels.values()
        if each.reltype.endswith(_XML_PARTS) and not each.is_external
    )
    if not all(isinstance(part, XmlPart) for part in parts):
        raise limits.damaged(name, "DOCX")
    if word.element.find(f"{W}body") is None or word.element.find(f".//{W}altChunk") is not None:
        raise _unusual(name)
    return word


def _unusual(name: str) -> TailorbirdError:
    message = f"{name} is an unusual kind of Word file; open it in Word and save it as DOCX."
    return TailorbirdError(Reason.FILE_UNSUPPORTED, message)


def _read_part(
    document: SourceDocument, estimator: FlowEstimator, root: Element
) -> list[SourceLine]:
    flowing, text_boxes = estimator.lay_out_part(root)
    floating = [box for _, boxes in text_boxes for box in boxes]
    if any(box.line.column for box in flowing):
        warn(document, "COLUMNS")
    if not floating:
        return [box.line for box in flowing]
    warn(document, "TEXT_BOXES")
    if 4 * len(floating) < len(flowing) and all(len(boxes) < 5 for _, boxes in text_boxes):
        # A few small boxes, such as titles on shapes, leave the order of the rest as it is.
        return [box.line for row in merge_by_height(flowing, group_rows(floating)) for box in row]
    for area, _ in text_boxes:
        _flow_around(flowing, area, estimator.sheet.page)
    return order_boxes(document, flowing + floating, fixed=flowing)


def _flow_around(flowing: list[Box], area: Area, page: Area) -> None:
    """Move the body's lines out from under a text box that is a sidebar, as Word does."""
    if area.height < _SIDEBAR_HEIGHT or area.width > page.width / 2:
        return
    for box in flowing:
        if area.top < box.baseline < area.top + area.height:
            if area.left + area.width / 2 < page.width / 2:
                shift = max(area.left + area.width + 10 - box.left, 0)
                box.left, box.right = box.left + shift, box.right + shift
            elif box.left < area.left - 20:
                box.right = min(box.right, area.left - 10)


def _read_margins(
    document: SourceDocument, estimator: FlowEstimator, word: Document, body: list[SourceLine]
) -> tuple[list[SourceLine], list[SourceLine]]:
    """The first page's header; and the other headers and the footers. Nothing is given twice."""
    seen = {line.text for line in body}
    first: list[SourceLine] = []
    others: list[SourceLine] = []
    for root, is_first in _shown_margins(word):
        for line in _read_part(document, estimator, root):
            line.cells = [cell for cell in line.cells if not is_page_number(cell.text)]
            if line.cells and line.text not in seen:
                seen.add(line.text)
                line.in_margin = True
                (first if is_first else others).append(line)
    return first, others


def _shown_margins(word: Document) -> Iterator[tuple[Element, bool]]:
    for place, section in enumerate(word.element.body.iter(f"{W}sectPr")):
        switch = section.find(f"{W}titlePg")
        has_title_page = switch is not None and switch.get(f"{W}val") not in ("0", "false")
        for kind in ("first", "default") if has_title_page else ("default",):
            for reference in section.iterfind(f"*[@{W}type='{kind}']"):
                relation = word.part.rels.get(reference.get(f"{R}id"))
                if relation and not relation.is_external:
                    is_header = reference.tag == f"{W}headerReference"
                    is_on_first_page = not place and (kind == "first") == has_title_page
                    yield relation.target_part.element, is_header and is_on_first_page


def _read_pasted_pictures(
    document: SourceDocument, word: Document, on_progress: OnProgress
) -> None:
    """A scan pasted into an empty document is read as the picture that it is."""
    ids = [blip.get(f"{R}embed") for blip in word.element.iter("{*}blip")]
    parts = [word.part.related_parts.get(each) for each in dict.fromkeys(ids)]
    scans = [p.blob for p in parts if p and p.content_type in ("image/png", "image/jpeg")]
    if scans:
        from tailorbird_parser.reading.ocr import read_pictures

        scanned = SourceDocument(document.name, "image")
        read_pictures(scanned, scans, on_progress)
        if len(scanned.lines) > len(document.lines):
            document.lines, document.format = scanned.lines, scanned.format
            document.page_count = scanned.page_count
            warn(document, "NO_TEXT_LAYER")
