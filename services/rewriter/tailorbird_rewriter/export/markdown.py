"""A resume as Markdown. Only what would read as markup is escaped, so the source stays clear."""

import re
from itertools import groupby
from urllib.parse import quote

from tailorbird_rewriter.export.outline import BULLET, Block, Role, Span

_HEADING_MARKS = {Role.NAME: "# ", Role.TITLE: "## ", Role.HEADING: "### "}
_LIST_NUMBER = re.compile(r"\d{1,9}[.)]")
_INLINE_MARKUP = re.compile(
    r"""
      [*`\[\]]
    | \\(?![^\W_])                 # a backslash that would escape what follows it
    | (?<![^\W_])_ | _(?![^\W_])   # an underscore, except inside a word
    | ~(?=.*~)                     # the start of struck-out text
    | <(?=[A-Za-z/!?]|\S*@)        # the start of a tag or an automatic link
    | &(?=\#?\w+;)                 # an entity
    | !$                           # before a link, it would make a picture
    """,
    re.VERBOSE,
)
_BLOCK_MARKUP = re.compile(
    r"""
      ^(?=>|[-+=](?:[-=\s]|$)|\#+(?:\s|$))   # a quotation, a list, a rule or a heading
    | ^\d{1,9}(?=[.)](?:\s|$))               # a numbered list
    | \s(?=\#+$)                             # a heading's closing marks
    """,
    re.VERBOSE,
)


def write_markdown(blocks: list[Block]) -> str:
    parts = [
        ("\n" if is_list else "\n\n").join(map(_line, group))
        for is_list, group in groupby(blocks, _is_list_item)
    ]
    return "\n\n".join(parts) + "\n"


def _is_list_item(block: Block) -> bool:
    return block.marker == BULLET or bool(_LIST_NUMBER.fullmatch(block.marker))


def _line(block: Block) -> str:
    text = " | ".join(_cell(cell) for cell in block.cells)
    text = _BLOCK_MARKUP.sub(r"\g<0>\\", text)
    if block.marker:
        return f"{'-' if block.marker == BULLET else _escape(block.marker)} {text}"
    return _HEADING_MARKS.get(block.role, "") + text


def _cell(spans: list[Span]) -> str:
    parts = []
    for url, group in groupby(spans, lambda span: span.url):
        text = _escape("".join(span.text for span in group))
        parts.append(f"[{text}]({_address(url)})" if url else text)
    return "".join(parts)


def _escape(text: str) -> str:
    return _INLINE_MARKUP.sub(r"\\\g<0>", text)


def _address(url: str) -> str:
    return re.sub(r"[\s()<>\\]", lambda match: quote(match.group()), url)
