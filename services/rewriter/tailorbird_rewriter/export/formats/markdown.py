"""A resume as Markdown."""

import re
from itertools import groupby
from urllib.parse import quote

from tailorbird.v1.progress_pb2 import Notice
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.documents.markdown import escape_block_start, escape_inline
from tailorbird_rewriter.export.outline import outline
from tailorbird_rewriter.export.outline.lines import BULLET, DIVIDER, LineKind, OutlineLine, Span
from tailorbird_rewriter.export.theme import Design

_HEADING_MARKS = {LineKind.NAME: "# ", LineKind.TITLE: "## ", LineKind.HEADING: "### "}
_LIST_NUMBER = re.compile(r"\d{1,9}[.)]")


def write(resume: Resume, original: Resume, design: Design) -> tuple[bytes, list[Notice]]:
    return write_markdown(outline(resume)).encode(), []


def write_markdown(lines: list[OutlineLine]) -> str:
    parts = [
        ("\n" if is_list else "\n\n").join(map(_line, group))
        for is_list, group in groupby(lines, _is_list_item)
    ]
    return "\n\n".join(parts) + "\n"


def _is_list_item(line: OutlineLine) -> bool:
    return line.marker == BULLET or bool(_LIST_NUMBER.fullmatch(line.marker))


def _line(line: OutlineLine) -> str:
    mark = _HEADING_MARKS.get(line.kind, "")
    text = DIVIDER.join(_cell(cell, may_be_bold=not mark) for cell in line.cells)
    if line.kind == LineKind.HEADLINE and _takes_bold(text):
        text = f"**{text}**"
    text = escape_block_start(text)
    if line.marker:
        return f"{'-' if line.marker == BULLET else escape_inline(line.marker)} {text}"
    return mark + text


def _cell(spans: list[Span], *, may_be_bold: bool) -> str:
    parts = []
    for (url, strong), group in groupby(
        spans, lambda span: (span.url, may_be_bold and span.strong)
    ):
        text = escape_inline("".join(span.text for span in group))
        text = f"**{text}**" if strong and _takes_bold(text) else text
        parts.append(f"[{text}]({_address(url)})" if url else text)
    return "".join(parts)


def _takes_bold(text: str) -> bool:
    """Beside a space or most punctuation, the asterisks would be shown."""
    return text.removeprefix(".")[:1].isalnum() and (text[-1].isalnum() or text[-1] in ")）+#")


def _address(url: str) -> str:
    return re.sub(r"[\s()<>\\]", lambda match: quote(match.group()), url)
