"""A resume as plain text."""

import unicodedata

from tailorbird_rewriter.export.outline import BULLET, Block, Role, Span, shows_address


def write_text(blocks: list[Block]) -> str:
    lines: list[str] = []
    previous = Role.TITLE
    for block in blocks:
        starts_part = block.role == Role.TITLE or (block.opens_entry and previous != Role.TITLE)
        if lines and starts_part:
            lines.append("")
        text = "\t".join("".join(map(_with_address, cell)) for cell in block.cells)
        marker = "-" if block.marker == BULLET else block.marker
        lines.append(f"{marker} {text}" if marker else text)
        if block.role == Role.TITLE:
            lines.append("-" * _width(text))
        previous = block.role
    return "\n".join(lines) + "\n"


def _with_address(span: Span) -> str:
    return f"{span.text} ({span.url})" if span.url and not shows_address(span) else span.text


def _width(text: str) -> int:
    return max(sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text), 4)
