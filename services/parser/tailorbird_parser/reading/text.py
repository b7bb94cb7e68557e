"""Reads plain text and Markdown, line for line."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from tailorbird.v1.resume_pb2 import Anchor
from tailorbird_common.language.glyphs import fix_encoding
from tailorbird_parser.reading.limits import check_text_size
from tailorbird_parser.reading.notices import warn
from tailorbird_parser.reading.runs import Run, make_line
from tailorbird_parser.reading.source import DEFAULT_SIZE, SourceDocument, SourceLine

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_SPACE_WIDTH = DEFAULT_SIZE / 2
_RULE = re.compile(r"\s*([-=_*~─━═—]\s?){3,}\s*")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_QUOTE = re.compile(r"^\s*(> ?)+")
_LIST_MARK = re.compile(r"\s*([-*+]|\d{1,2}[.)])\s+")
_TABLE_DIVIDER = re.compile(r"\s*\|[-:| ]*-[-:| ]*|\s*:?-+:? *\|[-:| ]+")
_TABLE_BORDER = re.compile(r"(?<!\\)\|")
_FENCE = re.compile(r"\s*(```|~~~)\w*\s*")
_WRITTEN_LINK = re.compile(r"(?<!\S)(\S*[^\s:]) <(https?://[^\s<>]+)>")  # Portfolio <https://…>
_IDS = re.compile(r"((?:\\?\[[les]\d+(?:[ ,]+[les]\d+)*\\?\] ?)+)([*_.。]*)$")
_LONGEST_IDS = 200
# CommonMark does not take "**职责：**负责" for bold, as no space follows the stars.
_BOLD = re.compile(r"(?<![*\\])\*\*(?=[^\s*])([^*]*[^\s*\\])\*\*(?!\*)")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


def read_text(document: SourceDocument, text: str) -> None:
    is_marked_up = document.format == "markdown"
    if is_marked_up:
        text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    rows = [fix_encoding(row) for row in text.splitlines()]
    check_text_size(document.name, len(text), sum(1 for row in rows if row.strip()))
    blank_rows = 0
    for number, row in enumerate(_untabled(rows) if is_marked_up else rows, 1):
        row, ids = _split_off_ids(row)
        if not row.strip():
            blank_rows += 1
        elif _RULE.fullmatch(row):
            if document.lines and not blank_rows:
                _underline(document.lines[-1], row, is_marked_up)
        elif line := _markdown_line(document, row, number) if is_marked_up else _line(row, number):
            line.space_above = DEFAULT_SIZE * blank_rows
            line.ids, line.wraps = ids, line.wraps and not ids
            document.lines.append(line)
            blank_rows = 0
    _even_out_spacing(document.lines)


def _split_off_ids(row: str) -> tuple[str, str]:
    found = _IDS.search(row.rstrip(), max(len(row) - _LONGEST_IDS, 0))
    if not found or not any(map(str.isalnum, row[: found.start()])):
        return row, ""
    return row[: found.start()].rstrip() + found[2], found[1].replace("\\", "").strip()


def _even_out_spacing(lines: list[SourceLine]) -> None:
    """A blank line after every line means nothing, and three mean no more than one."""
    least = min((line.space_above for line in lines[1:]), default=0)
    for line in lines:
        line.space_above = DEFAULT_SIZE if line.space_above > least and line is not lines[0] else 0


def _underline(line: SourceLine, rule: str, is_marked_up: bool) -> None:
    if not line.marker:
        line.ruled = True
        if is_marked_up and len(line.text) < 40 and not line.heading_level:
            line.heading_level = 1 if "=" in rule else 2


def _indent(row: str) -> float:
    return _SPACE_WIDTH * (len(row.expandtabs(4)) - len(row.expandtabs(4).lstrip()))


def _line(row: str, number: int) -> SourceLine | None:
    parts = _WRITTEN_LINK.split(row)
    runs = [Run(parts[0])]
    for label, url, rest in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        runs += [Run(label, url=url), Run(rest)]
    if line := make_line(runs, lambda *_: Anchor(line=number), left=_indent(row)):
        line.wraps = True
    return line


def _untabled(rows: list[str]) -> Iterator[str]:
    """The rows, with tabs for the borders of Markdown tables."""
    in_table = False
    for row, following in zip(rows, [*rows[1:], ""], strict=True):
        in_table = "|" in row and (in_table or bool(_TABLE_DIVIDER.fullmatch(following)))
        if not in_table:
            yield row
        elif _TABLE_DIVIDER.fullmatch(row):
            yield "```"  # Markup with no text, which is not a blank line either.
        else:
            yield "\t".join(_TABLE_BORDER.split(row)).strip()


def _markdown_line(document: SourceDocument, row: str, number: int) -> SourceLine | None:
    if _FENCE.fullmatch(row):
        return None
    row = _QUOTE.sub("", row)
    level, marker, content = 0, "", row
    if heading := _HEADING.fullmatch(row):
        level, content = len(heading[1]), heading[2].rstrip()
        if content.rstrip("#").endswith(" "):
            content = content.rstrip("# ")
    elif mark := _LIST_MARK.match(row):
        marker, content = mark[1], row[mark.end() :]
    runs = _inline_runs(content.removesuffix("\\"))
    if any(run.hidden and run.text.strip() for run in runs):
        warn(document, "HIDDEN_TEXT")
    if level:
        runs = [replace(run, style=replace(run.style, bold=True)) for run in runs]
    if line := make_line(runs, lambda *_: Anchor(line=number), marker=marker, left=_indent(row)):
        line.heading_level, line.wraps = level, not level
    return line


def _inline_runs(content: str) -> list[Run]:
    from tailorbird_parser.reading.web_page import html_runs

    return html_runs(_markdown().renderInline(_BOLD.sub(r"<b>\1</b>", content)))


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark")
