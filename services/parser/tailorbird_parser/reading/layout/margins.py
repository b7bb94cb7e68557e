"""Takes running headers, footers and page numbers out of the pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tailorbird_parser.lexicon import regex
from tailorbird_parser.reading.layout.boxes import Box, Page, group_rows

_MARGIN = 0.1  # of the page's height
_COUNT = regex("page_count")
_NAMED_PAGE = regex("page_number")
_PAGE_NUMBER = re.compile(rf"[-–—\s]*(?:{_NAMED_PAGE}|{_COUNT}|\d{{1,2}})[-–—\s]*", re.I)
_PAGE_OF_PAGES = re.compile(rf"{regex('before_page_count')}\s*{_COUNT}", re.I)
_ENDS_IN_PAGE_NUMBER = re.compile(rf"(?:{_NAMED_PAGE}|\s{_COUNT})$", re.I)


def is_page_number(text: str) -> bool:
    return bool(_PAGE_NUMBER.fullmatch(text))


def take_margins(pages: Sequence[Page]) -> list[list[Box]]:
    """Remove them, and return each different row once. The first page keeps its header."""
    edges = [(page, row) for page in pages for row in _edge_rows(page)]
    repeats = Counter(_wording(row) for _, row in edges)
    name = _key(max(pages[0].boxes, key=lambda box: box.size).text) if pages[0].boxes else ""
    taken: dict[str, list[Box]] = {}
    for page, row in edges:
        words = [box for box in row if not is_page_number(box.text)]
        is_numbered = words != row or any(_ENDS_IN_PAGE_NUMBER.search(box.text) for box in row)
        is_named = bool(name) and any(_key(box.text).startswith(name) for box in row)
        if page is pages[0] and row[0].top < page.height / 2 and words:
            taken[_wording(row)] = []
        elif is_numbered or is_named or repeats[_wording(row)] > 1:
            page.boxes = [box for box in page.boxes if box not in row]
            taken.setdefault(_wording(row), words)
    for page in pages:
        page.boxes = [box for box in page.boxes if not _PAGE_OF_PAGES.fullmatch(box.text)]
    return [row for row in taken.values() if row]


def _edge_rows(page: Page) -> Iterator[list[Box]]:
    """Rows in the top or bottom margin that stand apart from the body."""
    rows = group_rows(page.boxes)
    for ordered in (rows, rows[::-1]) if len(rows) > 6 else (rows[::-1],):
        for count, (row, inner) in enumerate(pairwise(ordered[:4]), 1):
            if _MARGIN < row[0].middle / page.height < 1 - _MARGIN:
                break
            if abs(row[0].middle - inner[0].middle) > 1.7 * row[0].size:
                yield from ordered[:count]
                break


def _wording(row: list[Box]) -> str:
    """The same for a header on every page, whatever its page number."""
    words = [box.text for box in row if not is_page_number(box.text)]
    return _key("".join(_ENDS_IN_PAGE_NUMBER.sub("", text) for text in words))


def _key(text: str) -> str:
    return "".join(text.casefold().split())
