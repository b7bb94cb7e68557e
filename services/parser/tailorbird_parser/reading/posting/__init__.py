"""The text of a posting, one line to a paragraph or bullet, from whatever it was saved as."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.fuzz import ratio

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.document_pb2 import File
from tailorbird.v1.progress_pb2 import Notice
from tailorbird_common.language.verbs import first_word, is_present
from tailorbird_common.web.charsets import to_utf_8
from tailorbird_parser.lexicon import LEXICON, key_of
from tailorbird_parser.reading import formats, limits
from tailorbird_parser.reading.posting.job_page import read_job_page
from tailorbird_parser.reading.reader import read_file
from tailorbird_parser.reading.source import OnProgress, SourceDocument, SourceLine
from tailorbird_parser.structure.lines.wrapping import join_wrapped

_BUTTON = "|".join(map(key_of, LEXICON.word_lists("posting")["buttons"]))
_BUTTONS = re.compile(f"(?:{_BUTTON})+")
_CLOCK = re.compile(r"(?:^|\s)\d{1,2}:\d\d(?:\s|$)")
_SAME_LINE = 88  # of 100: two readings of one line differ a little
_CUT_LINES = 3  # at a screenshot's edge: its bars, and a line cut in half


def extract_text(files: Sequence[File], on_progress: OnProgress) -> tuple[str, list[Notice]]:
    """The text, and what the user should know about how it was read."""
    if not files:
        raise TailorbirdError(Reason.BAD_REQUEST, "No file was given for the posting.")
    limits.check_pages(files[0].name, len(files))
    documents = [_read(file, on_progress) for file in files]
    lines: list[SourceLine] = []
    for document in documents:
        lines = _join_overlapping(lines, list(_content(document)))
    if not lines:
        raise TailorbirdError(Reason.FILE_EMPTY, f"{files[0].name} holds no text of a posting.")
    notices = [notice for document in documents for notice in document.notices]
    return "\n".join(_written_out(join_wrapped(lines, _is_typed_duty))), notices


def _read(file: File, on_progress: OnProgress) -> SourceDocument:
    if not formats.binary_format(file):
        text = formats.decode(File(name=file.name, content=to_utf_8(file.content)))
        if formats.text_format(text) == "html":
            return read_job_page(file.name, text)
    return read_file(file, on_progress)


def _is_typed_duty(line: SourceLine) -> bool:
    """In a list with no bullets, the longest lines only look as if they had wrapped."""
    is_sentence_start = not line.page and not line.marker and line.text[:1].isupper()
    return is_sentence_start and is_present(first_word(line.text))


def _content(document: SourceDocument) -> Iterator[SourceLine]:
    if document.data is not None:
        message = f"{document.name} is JSON; give the posting as text, PDF, DOCX or a web page."
        raise TailorbirdError(Reason.FILE_UNSUPPORTED, message)
    for line in document.lines:
        is_status_bar = (
            line is document.lines[0] and _CLOCK.search(line.text) and len(line.text) < 40
        )
        if document.format == "image" and is_status_bar:
            continue
        if document.format not in ("image", "html") or not _is_buttons(line):
            yield line


def _is_buttons(line: SourceLine) -> bool:
    """OCR reads the icon beside a button as a stray character."""
    keys = [key_of(cell.text) for cell in line.cells]
    words = "".join(key for key in keys if len(key) > 1)
    return not line.marker and len(words) < 60 and bool(_BUTTONS.fullmatch(words))


def _join_overlapping(earlier: list[SourceLine], later: list[SourceLine]) -> list[SourceLine]:
    """Screenshots overlap: what ends one and begins the next is given once."""
    if not earlier or not later or not later[0].page:
        return earlier + later
    for skipped, first in enumerate(later[: _CUT_LINES + 1]):
        for start in range(max(len(earlier) - len(later) - _CUT_LINES, 0), len(earlier)):
            shared = _count_alike(earlier[start:], later[skipped:])
            is_overlap = shared > 1 or (shared and len(first.text.encode()) > 25)
            if is_overlap and len(earlier) - start - shared <= _CUT_LINES:
                cut_off, rest = earlier[start + shared :], later[skipped + shared :]
                return earlier[: start + shared] + (rest or cut_off)
    return earlier + later


def _count_alike(ours: Sequence[SourceLine], theirs: Sequence[SourceLine]) -> int:
    for count, (one, other) in enumerate(zip(ours, theirs, strict=False)):
        if ratio(one.text, other.text) < _SAME_LINE:
            return count
    return min(len(ours), len(theirs))


def _written_out(lines: Sequence[SourceLine]) -> Iterator[str]:
    for number, line in enumerate(lines):
        if number and not line.marker and line.space_above > 0.7 * line.style.size:
            yield ""
        marker = line.marker if any(map(str.isdigit, line.marker)) else "-"
        yield f"{marker} {line.text}" if line.marker else line.text
