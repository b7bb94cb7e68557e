"""Finds the posting in a web page, whether it was saved or fetched."""

import re
from collections import defaultdict
from functools import cache
from itertools import pairwise
from statistics import median

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.progress_pb2 import Notice
from tailorbird_common.loading import importing
from tailorbird_parser.lexicon import LEXICON
from tailorbird_parser.reading import limits
from tailorbird_parser.reading.notices import warn
from tailorbird_parser.reading.posting.job_record import JobRecord, find_records
from tailorbird_parser.reading.source import DEFAULT_SIZE, SourceDocument, SourceLine
from tailorbird_parser.reading.web_page import HtmlPage, parse_page

_WHOLE_PAGE = re.compile(r"<(?:!doctype html|html|body)[\s>]", re.I)
_NOT_A_WORD = re.compile(r"[\W_]+")
# In UTF-8, where a sentence is about as long in Chinese as in English.
_LEAST_BYTES = 300
_SHORTEST_UNIQUE_LINE = 25
_JOBS_OF_A_LIST = 4
_MANY = "lists several jobs, and is not one posting; open the one job, and paste its link or text"
_NONE = (
    "shows no posting; it may need a sign-in or a browser, or the posting may have closed. "
    "Open it in your browser, and paste the posting's text"
)


def read_job_page(name: str, html: str) -> SourceDocument:
    document, page = SourceDocument(name, "html"), parse_page(html)
    record = _own_record(name, page)
    shown = parse_page(record.html) if record else page
    document.lines = shown.main_lines or shown.lines
    limits.check_lines(name, document.lines)
    if not record and _WHOLE_PAGE.search(html):
        document.lines = _main_text(html, document.lines)
        if _is_list_of_jobs(document.lines):
            raise _refusal(name, _MANY)
        if _size(document.lines) < _LEAST_BYTES and not any(map(_is_bullet, document.lines)):
            raise _refusal(name, _NONE)
    if record and record.company and len(document.lines) > 2:
        # Or the company's name might be joined to the next line when the text is read again.
        document.lines[2].space_above = DEFAULT_SIZE
    if shown.has_hidden_text:
        warn(document, "HIDDEN_TEXT")
    # Only a warning, as people save a page in order to use it after the posting has closed.
    if (record and record.is_closed) or any(map(_is_closed_banner, page.lines)):
        message = f"{name} says that the posting has closed."
        document.notices.append(Notice(code="POSTING_CLOSED", message=message))
    return document


def _own_record(name: str, page: HtmlPage) -> JobRecord | None:
    """A posting's page may also hold the records of similar jobs."""
    records = find_records(page.scripts)
    if len(records) > 1:
        headings = {_key(line.text) for line in page.lines if line.heading_level == 1}
        records = [record for record in records if _key(record.title) in headings]
        if len(records) != 1:
            raise _refusal(name, _MANY)
    return records[0] if records else None


def _main_text(html: str, lines: list[SourceLine]) -> list[SourceLine]:
    """trafilatura drops headings and short lists, so it only tells where the posting lies."""
    with importing:
        import trafilatura

    text = trafilatura.extract(html, favor_recall=True, include_comments=False) or ""
    paragraphs, whole = set(map(_key, text.splitlines())), _key(text)
    # A menu or a similar job may repeat a line of the posting.
    places: dict[str, int] = {}
    for place, line in enumerate(lines):
        if not _opening_link(line):
            places.setdefault(_key(line.text), place)
    kept = [
        place
        for key, place in places.items()
        if key and (key in paragraphs or (len(key) > _SHORTEST_UNIQUE_LINE and key in whole))
    ]
    if not kept:
        return lines
    # Extra text harms less than a lost requirement, so keep all from the title to the next link.
    titles = (place for place in range(kept[0], -1, -1) if lines[place].heading_level == 1)
    links = (place for place in range(kept[-1], len(lines)) if _opening_link(lines[place]))
    return lines[next(titles, kept[0]) : next(links, len(lines))]


def _is_list_of_jobs(lines: list[SourceLine]) -> bool:
    """Whether links to one folder recur at even intervals, with no long text between any two."""
    folders: dict[str, dict[str, int]] = defaultdict(dict)
    for place, line in enumerate(lines):
        if link := _opening_link(line):
            folder = re.sub(r"\d+", "", link.partition("?")[0].rstrip("/").rpartition("/")[0])
            folders[folder].setdefault(link, place)
    places = list(max(folders.values(), key=len, default={}).values())
    if len(places) < _JOBS_OF_A_LIST:
        return False
    sizes = [_size(lines[start:end]) for start, end in pairwise([0, *places, len(lines)])]
    return max(sizes) < max(_LEAST_BYTES, 3 * median(sizes))


def _opening_link(line: SourceLine) -> str:
    links = (link for link in line.cells[0].links if line.text.startswith(link.label))
    return next((link.url for link in links if not link.url.startswith("#")), "")


def _is_bullet(line: SourceLine) -> bool:
    return bool(line.marker) and not _opening_link(line)


def _is_closed_banner(line: SourceLine) -> bool:
    return _key(line.text).startswith(_closed_banners())


@cache
def _closed_banners() -> tuple[str, ...]:
    return tuple(map(_key, LEXICON.word_lists("posting")["closed"]))


def _size(lines: list[SourceLine]) -> int:
    return sum(len(line.text.encode()) for line in lines)


def _key(text: str) -> str:
    return _NOT_A_WORD.sub("", text.casefold())


def _refusal(name: str, problem: str) -> TailorbirdError:
    return TailorbirdError(Reason.NOT_A_POSTING, f"{name} {problem}.")
