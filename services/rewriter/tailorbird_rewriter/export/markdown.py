"""A resume as Markdown."""

import re
from itertools import groupby
from urllib.parse import quote

from tailorbird_common.documents.markdown import escape_block_start, escape_inline
from tailorbird_rewriter.export.outline.blocks import BULLET, DIVIDER, Block, Role, Span

_HEADING_MARKS = {Role.NAME: "# ", Role.TITLE: "## ", Role.HEADING: "### "}
_LIST_NUMBER = re.compile(r"\d{1,9}[.)]")


def write_markdown(blocks: list[Block]) -> str:
    parts = [
        ("\n" if is_list else "\n\n").join(map(_line, group))
        for is_list, group in groupby(blocks, _is_list_item)
    ]
    return "\n\n".join(parts) + "\n"


def _is_list_item(block: Block) -> bool:
    return block.marker == BULLET or bool(_LIST_NUMBER.fullmatch(block.marker))


def _line(block: Block) -> str:
    mark = _HEADING_MARKS.get(block.role, "")
    text = DIVIDER.join(_cell(cell, may_be_bold=not mark) for cell in block.cells)
    if block.role == Role.HEADLINE and _takes_bold(text):
        text = f"**{text}**"
    text = escape_block_start(text)
    if block.marker:
        return f"{'-' if block.marker == BULLET else escape_inline(block.marker)} {text}"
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
