"""Finding a copy of the posting in a resume, and cutting it out."""

from collections.abc import Iterable

from tailorbird.v1.resume_pb2 import Line, Resume
from tailorbird_common.language.words import Span, fold, split_words
from tailorbird_common.resume.walk import all_entries
from tailorbird_scorer.matching.passages import blank

Run = tuple[str, ...]

_RUN_LENGTH = 6
_SHORTEST_TELLING_LINE = 3
# One borrowed sentence is tailoring; a few of them, or half of a short posting, are a copy.
_RUNS_IN_A_COPY = 16
_RUNS_IN_A_SHORT_COPY = 3


def word_runs(lines: Iterable[str]) -> frozenset[Run]:
    """Every six words in a row, and the whole of each line that is a little shorter."""
    runs: set[Run] = set()
    for words in map(_words, lines):
        runs.update(_windows(words))
        if _SHORTEST_TELLING_LINE <= len(words) < _RUN_LENGTH:
            runs.add(words)
    return frozenset(runs)


def holds_copy(resume_runs: frozenset[Run], posting_runs: frozenset[Run]) -> bool:
    enough = min(_RUNS_IN_A_COPY, max(_RUNS_IN_A_SHORT_COPY, len(posting_runs) // 2))
    return len(resume_runs & posting_runs) >= enough


def without_copy(resume: Resume, posting: str) -> Resume:
    """The resume with spaces in place of the posting's text. Dated headings are its own."""
    original = _Posting(posting)
    cleaned = Resume()
    cleaned.CopyFrom(resume)
    for line in cleaned.header:
        original.cut_from(line)
    for _, entry in all_entries(cleaned):
        for line in entry.body:
            original.cut_from(line)
        if not entry.HasField("period"):
            for line in entry.heading:
                original.cut_from(line)
            if not any(entry.role in line.text for line in entry.heading):
                entry.role = ""
    return cleaned


class _Posting:
    def __init__(self, text: str) -> None:
        words = _words(text)
        self._windows = frozenset(_windows(words))
        self._lines = frozenset(map(_words, text.splitlines()))
        self._spaced = f" {' '.join(words)} "

    def cut_from(self, line: Line) -> None:
        spans = _spans(line.text)
        words = _words(line.text)
        is_excerpt = len(words) >= _SHORTEST_TELLING_LINE and f" {' '.join(words)} " in self._spaced
        if is_excerpt or words in self._lines:
            line.text = ""
            return
        for first, window in enumerate(_windows(words)):
            if window in self._windows:
                line.text = blank(line.text, spans[first].start, spans[first + _RUN_LENGTH - 1].end)


def _spans(text: str) -> list[Span]:
    """Numbers are left out, as a pasted list loses its numbering."""
    return [word for word in split_words(text) if not word.text.isdigit()]


def _words(text: str) -> Run:
    return tuple(fold(word.text) for word in _spans(text))


def _windows(words: Run) -> list[Run]:
    return [words[first : first + _RUN_LENGTH] for first in range(len(words) - _RUN_LENGTH + 1)]
