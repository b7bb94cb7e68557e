"""A resume as plain text."""

import re
from itertools import groupby

from tailorbird.v1.progress_pb2 import Notice
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_rewriter.export.outline import outline
from tailorbird_rewriter.export.outline.lines import (
    BULLET,
    DIVIDER,
    LineKind,
    OutlineLine,
    width_of,
)
from tailorbird_rewriter.export.theme import Design

_PREFIX = re.compile(r"^(?:https?://|mailto:|tel:)?(?:www\.)?")


def write(resume: Resume, original: Resume, design: Design) -> tuple[bytes, list[Notice]]:
    return write_text(outline(resume)).encode(), []


def write_text(lines: list[OutlineLine]) -> str:
    rows: list[str] = []
    previous = LineKind.TITLE
    for line in lines:
        is_next_entry = line.opens_entry and previous != LineKind.TITLE
        if rows and (line.kind == LineKind.TITLE or is_next_entry):
            rows.append("")
        text = _text(line)
        marker = "-" if line.marker == BULLET else line.marker
        rows.append(f"{marker} {text}" if marker else text)
        if line.kind == LineKind.TITLE:
            rows.append("-" * max(width_of(text), 4))
        previous = line.kind
    return "\n".join(rows) + "\n"


def _text(line: OutlineLine) -> str:
    """A link's address follows its label in a contact detail, and elsewhere ends the line."""
    cells, addresses = [], []
    for cell in line.cells:
        text = ""
        for url, group in groupby(cell, lambda span: span.url):
            label = "".join(span.text for span in group)
            address = f" <{url}>" if url and not _is_address(label, url) else ""
            text += label + address if line.kind == LineKind.CONTACT else label
            addresses += [] if line.kind == LineKind.CONTACT else [address]
        cells.append(text)
    return DIVIDER.join(cells) + "".join(dict.fromkeys(addresses))


def _is_address(label: str, url: str) -> bool:
    """Whether a link's words already tell a reader where it leads."""
    address, words = (
        re.sub(r"[\W_]", "", _PREFIX.sub("", text.casefold())) for text in (url, label)
    )
    return address == words or (url.startswith("tel:") and address.endswith(words))
