"""Finding a copy of the posting in a resume, and cutting it out."""

from collections.abc import Iterable
from itertools import chain

from tailorbird.v1.resume_pb2 import Line, Resume
from tailorbird_common.language.words import Span, fold, split_words
from tailorbird_common.resume.walk import all_entries, all_lines

Run = tuple[str, ...]

_RUN_LENGTH = 6
_SHORTEST_LINE_COMPARED = 3
# One borrowed sentence is tailoring; a few of them, or most of a short posting, are a copy.
_RUNS_IN_A_COPY = 16
_RUNS_IN_A_SHORT_COPY = 3
_SHARE_OF_A_SHORT_POSTING = 0.75


def word_runs(line: Iterable[Span]) -> frozenset[Run]:
    """Every six words in a row, or the whole of a line that is a little shorter."""
    return _runs_in(_folded(line))


def blank(text: str, start: int, end: int) -> str:
    """Spaces in place of a part, so that the offsets of the rest hold."""
    return text[:start] + " " * (end - start) + text[end:]


class PostingText:
    """A posting's text, to recognise in resumes."""

    def __init__(self, text: str) -> None:
        lines = [_folded(split_words(line)) for line in text.splitlines()]
        words = tuple(chain(*lines))
        line_runs = frozenset[Run]().union(*map(_runs_in, lines))
        # Pasting may keep the line breaks or lose them.
        self._runs = line_runs.union(_windows(words))
        self._lines = frozenset(lines)
        self._spaced = f" {' '.join(words)} "
        most = _SHARE_OF_A_SHORT_POSTING * len(line_runs)
        self._runs_in_a_copy = min(_RUNS_IN_A_COPY, max(_RUNS_IN_A_SHORT_COPY, most))

    def is_copied_in(self, resume_runs: frozenset[Run]) -> bool:
        return len(resume_runs & self._runs) >= self._runs_in_a_copy

    def cut_from(self, resume: Resume) -> Resume:
        """The resume with spaces in place of the posting's text. Dated headings are its own."""
        cleaned = Resume()
        cleaned.CopyFrom(resume)
        for line in cleaned.header:
            self._cut_from_line(line)
        for _, entry in all_entries(cleaned):
            for line in entry.body:
                self._cut_from_line(line)
            if not entry.HasField("period"):
                for line in entry.heading:
                    self._cut_from_line(line)
                if not any(entry.role in line.text for line in entry.heading):
                    entry.role = ""
        headline = fold(cleaned.person.headline)
        if not any(headline in fold(line.text) for line in all_lines(cleaned)):
            cleaned.person.headline = ""
        return cleaned

    def _cut_from_line(self, line: Line) -> None:
        spans = _without_numbers(split_words(line.text))
        words = _folded(spans)
        is_excerpt = (
            len(words) >= _SHORTEST_LINE_COMPARED and f" {' '.join(words)} " in self._spaced
        )
        if is_excerpt or words in self._lines:
            line.text = ""
            return
        for first, window in enumerate(_windows(words)):
            if window in self._runs:
                line.text = blank(line.text, spans[first].start, spans[first + _RUN_LENGTH - 1].end)


def _without_numbers(words: Iterable[Span]) -> list[Span]:
    """A pasted list loses its numbering."""
    return [word for word in words if not word.text.isdigit()]


def _folded(words: Iterable[Span]) -> Run:
    return tuple([fold(word.text) for word in _without_numbers(words)])


def _runs_in(line: Run) -> frozenset[Run]:
    is_short = _SHORTEST_LINE_COMPARED <= len(line) < _RUN_LENGTH
    return frozenset([line] if is_short else _windows(line))


def _windows(words: Run) -> list[Run]:
    return [words[first : first + _RUN_LENGTH] for first in range(len(words) - _RUN_LENGTH + 1)]
