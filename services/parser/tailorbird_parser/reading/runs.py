"""Makes a line from the runs of a paragraph. Tabs and wide gaps divide it into cells."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from tailorbird.v1.resume_pb2 import Anchor, Link
from tailorbird_common.language.glyphs import clean
from tailorbird_common.language.markers import find_marker
from tailorbird_common.language.words import HAN
from tailorbird_parser.reading.characters import remove_letter_spacing
from tailorbird_parser.reading.source import PLAIN, Cell, SourceLine, Span, Style

_WIDE_GAP = re.compile(r"\s*\t\s*|\s{3,}|\u3000\s+|\s+\u3000")
_SPARE_SPACES = re.compile(r"(?<= ) +|(?<=\S) +(?=,(?: |$))|(?<=[A-Za-z.)]) +(?=: )")
# Chinese forms pad a two-character label, such as 姓名, to the width of its neighbours.
_PADDED_LABEL = re.compile(rf"(?<!\S)[{HAN}]\s+[{HAN}](?=[\s:：]|$)")


@dataclass(frozen=True, slots=True)
class Run:
    """Text exactly as the file stores it."""

    text: str
    style: Style = PLAIN
    url: str = ""
    hidden: bool = False


def make_line(
    runs: Sequence[Run], anchor: Callable[[int, int], Anchor], *, marker: str = "", left: float = 0
) -> SourceLine | None:
    """None if it is blank. `anchor` is given offsets into the runs' whole text."""
    # Blanking what is hidden or dropped keeps every offset.
    text = "".join("\0" * len(run.text) if run.hidden else run.text for run in runs)
    start = 0
    if not marker:
        marker, start = find_marker(_cleaned_in_place(text[:80]))
    cells = []
    for begin, end in _cell_ranges(text, start):
        parts = [run for run in slice_runs(runs, begin, end) if not run.hidden]
        if spans := tidy_spans([Span(clean(run.text), run.style) for run in parts]):
            cells.append(Cell(spans, left, anchors=[anchor(begin, end)], links=_links(parts)))
    return SourceLine(cells, marker) if cells else None


def slice_runs(runs: Sequence[Run], start: int, end: int) -> list[Run]:
    parts, offset = [], 0
    for run in runs:
        if text := run.text[max(start - offset, 0) : max(end - offset, 0)]:
            parts.append(Run(text, run.style, run.url, run.hidden))
        offset += len(run.text)
    return parts


def tidy_spans(spans: Sequence[Span]) -> list[Span]:
    """One span to a style, single spaces, and none at either end. Empty if there is no text."""
    whole = "".join(span.text for span in spans)
    if (closed := remove_letter_spacing(whole)) != whole:
        return [Span(closed, spans[0].style)]
    tidy: list[Span] = []
    for span in spans:
        text = _SPARE_SPACES.sub("", span.text.replace("\t", " "))
        if not tidy or tidy[-1].text.endswith(" "):
            text = text.lstrip()
        if tidy and (span.style == tidy[-1].style or not text.strip()):
            tidy[-1].text += text
        elif text:
            tidy.append(Span(text, span.style))
    if tidy:
        tidy[-1].text = tidy[-1].text.rstrip()
    return tidy


def _cleaned_in_place(text: str) -> str:
    """One character for one, so that offsets hold."""
    is_clean = text.isascii() and clean(text) == text
    return text if is_clean else "".join(clean(each)[:1] or " " for each in text)


def _cell_ranges(text: str, start: int) -> Iterator[tuple[int, int]]:
    end = len(text.replace("\0", " ").rstrip())
    start = max(start, len(text) - len(text.replace("\0", " ").lstrip()))
    if remove_letter_spacing(text[start:end]) == text[start:end]:
        padded = {label.start() + 1 for label in _PADDED_LABEL.finditer(text)}
        for gap in _WIDE_GAP.finditer(text, start, end):
            if gap.start() not in padded:
                yield start, gap.start()
                start = gap.end()
    yield start, end


def _links(runs: Sequence[Run]) -> list[Link]:
    labels: dict[str, str] = {}
    for run in runs:
        if run.url:
            labels[run.url] = labels.get(run.url, "") + run.text
    return [Link(label=clean(label).strip(), url=url) for url, label in labels.items()]
