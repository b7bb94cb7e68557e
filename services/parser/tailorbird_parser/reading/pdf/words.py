"""Gathers characters into words by the gaps between them, and words into phrases.

PDFium's own guesses at spaces glue the words of tightly set text and split letter-spaced titles,
so each gap is measured against the usual gap between letters there. Distances are in ems.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, takewhile
from statistics import median_low

from tailorbird.v1.resume_pb2 import Link
from tailorbird_common.language.glyphs import clean
from tailorbird_common.language.markers import BULLETS, is_marker
from tailorbird_parser.reading.characters import is_cjk
from tailorbird_parser.reading.layout.boxes import ASCENT, Box, Rect
from tailorbird_parser.reading.pdf.glyphs import Glyphs
from tailorbird_parser.reading.runs import tidy_spans
from tailorbird_parser.reading.source import Cell, SourceLine, Span

_DETAIL = re.compile(r"[@/]\w{3}|\w{3}\.\w\w|\d{3}")
_SHORTEST_SENTENCE = 40  # bytes, so that a Chinese piece counts for more
_SPACE = 0.11
_CLEAR_SPACE = 0.16  # where the file has real spaces too, or the text is Chinese
_WIDE_GAP = 0.7
_WIDEST_JUSTIFIED_SPACE = 3.5


@dataclass(slots=True)
class Word:
    pieces: list[Glyphs]
    # The gap before it; None at the start of a line.
    gap: float | None
    text: str

    @property
    def rect(self) -> Rect:
        first, last = self.pieces[0], self.pieces[-1]
        size = first.paint.style.size
        top = min(first.baseline, last.baseline) - ASCENT * size
        bottom = max(first.baseline, last.baseline) + (1 - ASCENT) * size
        return Rect(min(first.left, last.left), top, max(first.right, last.right), bottom)


def find_words(pieces: Iterable[Glyphs]) -> list[Word]:
    return [word for run in _interleave(list(_runs(pieces))) for word in _split_run(run)]


def _runs(pieces: Iterable[Glyphs]) -> Iterator[list[Glyphs]]:
    """Characters drawn one after another along a baseline."""
    run: list[Glyphs] = []
    for piece in pieces:
        if run and not _follows(run[-1], piece):
            yield run
            run = []
        run.append(piece)
    if run:
        yield run


def _interleave(runs: list[list[Glyphs]]) -> Iterator[list[Glyphs]]:
    """LibreOffice draws a line font by font, so that one run may fill the gaps of another."""
    last_on: dict[int, list[Glyphs]] = {}
    for run in sorted(runs, key=lambda run: run[0].left):
        level, size = round(run[0].baseline), run[0].paint.style.size
        host = last_on.get(level)
        if host and run[0].left < host[-1].left and not run[0].paint.is_icon:
            whole = sorted(host + run, key=lambda piece: piece.left)
            if all(each.left > last.right - 0.3 * size for last, each in pairwise(whole)):
                host[:], run[:] = whole, []
                continue
        last_on[level] = run
    return filter(None, runs)


def _follows(last: Glyphs, piece: Glyphs) -> bool:
    paint = piece.paint
    size = paint.style.size
    if paint is not last.paint:
        if (paint.is_icon, paint.is_upright) != (last.paint.is_icon, last.paint.is_upright):
            return False
        size = max(size, last.paint.style.size)
    rise, advance = abs(piece.baseline - last.baseline), piece.left - last.left
    if not paint.is_upright:
        return rise < 2 * size and abs(advance) < size
    return rise < 0.5 * size and -0.5 * size < advance and piece.left - last.right < 3.5 * size


def _split_run(run: list[Glyphs]) -> list[Word]:
    gaps = [(each.left - last.right) / each.paint.style.size for last, each in pairwise(run)]
    if not run[0].paint.is_upright:
        gaps = [0.25 * (each.after == " ") for each in run[1:]]
    least = _CLEAR_SPACE if any(each.after == " " for each in run[1:]) else _SPACE
    words = [Word([run[0]], None, run[0].text)]
    for gap, tracking, last, each in zip(gaps, _trackings(run, gaps), run, run[1:], strict=False):
        # The wider the letters are spaced, the less evenly.
        excess = (gap - tracking) / (1 + 4 * max(tracking, 0))
        is_spaced = (each.after or excess > least) and _is_break(last, each, excess)
        if is_spaced or (each.paint is not last.paint and _borders_hidden_text(last, each)):
            words.append(Word([each], excess, each.text))
        else:
            words[-1].pieces.append(each)
            words[-1].text += each.text
    return words


def _trackings(run: list[Glyphs], gaps: list[float]) -> Iterator[float]:
    """For each gap, the usual gap between letters in its stretch of one size and colour."""
    inner: list[float] = []
    count = 0
    for gap, last, each in zip(gaps, run, run[1:], strict=False):
        ours, theirs = each.paint.style, last.paint.style
        if gap > 1.5 * _WIDE_GAP or ours.size != theirs.size or ours.color != theirs.color:
            yield from [*[_usual(inner)] * count, 0.0]
            inner, count = [], 0
            continue
        count += 1
        # Repeated characters, such as a row of dots, say nothing about letter spacing.
        if each.after != " " and each.text != last.text and len(each.text) == len(last.text) == 1:
            inner.append(gap)
    yield from [_usual(inner)] * count


def _usual(gaps: list[float]) -> float:
    usual = median_low(gaps) if len(gaps) > 1 else 0.0
    return max(usual, -0.1) if usual < _WIDE_GAP else 0.0


def _is_break(last: Glyphs, piece: Glyphs, gap: float) -> bool:
    if piece.after == " ":
        return True
    if is_cjk(last.text[-1]) or is_cjk(piece.text):
        return gap > _CLEAR_SPACE
    return gap > (_SPACE / 2 if piece.after else _SPACE)


def _borders_hidden_text(last: Glyphs, piece: Glyphs) -> bool:
    """Whether hidden text begins or ends here. It may touch a visible word."""
    ours, theirs = piece.paint, last.paint
    is_shrunk = not 0.3 < ours.style.size / theirs.style.size < 3
    is_whitened = (ours.style.color == 0xFFFFFF) != (theirs.style.color == 0xFFFFFF)
    return is_shrunk or is_whitened or ours.is_painted != theirs.is_painted


def make_phrases(words: Sequence[Word], links: Sequence[tuple[Rect, str]]) -> list[Box]:
    _mark_bullets(words)
    phrases: list[list[Word]] = []
    for number, word in enumerate(words):
        if phrases and _continues_phrase(phrases[-1], words, number):
            phrases[-1].append(word)
        else:
            phrases.append([word])
    return [box for phrase in phrases if (box := _make_box(phrase, links))]


def _mark_bullets(words: Sequence[Word]) -> None:
    """A symbol that opens several sentences is a bullet, whichever character the file stores."""
    uses: defaultdict[str, list[Word]] = defaultdict(list)
    openings: Counter[str] = Counter()
    for number, word in enumerate(words[:-1]):
        symbol, following = word.pieces[0], words[number + 1].pieces[0]
        if len(word.text) > 1 or word.gap is not None or is_cjk(symbol.text):
            continue
        is_odd = not symbol.text.isascii() and symbol.paint.style.font != following.paint.style.font
        if (symbol.paint.is_icon or is_odd) and not is_marker(symbol.text):
            rest = takewhile(lambda each: each.gap is not None, words[number + 2 : number + 12])
            text = " ".join(each.text for each in (words[number + 1], *rest))
            uses[symbol.text].append(word)
            openings[symbol.text] += len(text.encode()) > _SHORTEST_SENTENCE
    for text, count in openings.items():
        for word in uses[text] if count > 1 else ():
            word.pieces[0], word.text = word.pieces[0]._replace(text="•"), "•"


def _continues_phrase(phrase: list[Word], words: Sequence[Word], number: int) -> bool:
    word = words[number]
    if word.gap is None or (len(phrase) == 1 and is_marker(clean(phrase[0].text))):
        return False
    if word.gap < _WIDE_GAP:
        return True
    gaps = [each.gap for each in words[max(number - 2, 0) : number + 3] if each.gap]
    is_even = sum(abs(gap - word.gap) < 0.1 for gap in gaps) >= min(len(gaps), 3) > 1
    return word.pieces[0].after == " " and is_even and word.gap < _WIDEST_JUSTIFIED_SPACE


def _make_box(words: list[Word], links: Sequence[tuple[Rect, str]]) -> Box | None:
    words = _without_icons(words)
    spans = tidy_spans(_smooth_weight(list(_spans(words))))
    if not spans:
        return None
    first, last = words[0].rect, words[-1].rect
    cell = Cell(spans, min(first.left, last.left), max(first.right, last.right))
    longest = max(words, key=lambda word: len(word.text)).pieces[0]
    style, baseline = cell.style, longest.baseline
    if not longest.paint.is_upright:
        baseline = min(first.top, last.top) + style.size
    for area, url in links:
        if area.top < first.bottom and area.bottom > first.top:
            label = " ".join(word.text for word in words if _is_inside(word.rect, area))
            if label := clean(label).strip():
                cell.links.append(Link(label=label, url=url))
    return Box(SourceLine([cell]), cell.left, cell.right, baseline, style)


def _smooth_weight(spans: list[Span]) -> list[Span]:
    """A nameless font's weight is measured, and now and then wrongly for one character."""
    for before, span in [*pairwise(spans), *pairwise(reversed(spans))]:
        is_measured = (
            not span.style.font and replace(before.style, bold=span.style.bold) == span.style
        )
        if is_measured and len(span.text.strip()) < min(len(before.text.strip()), 2):
            span.style = before.style
    return spans


def _without_icons(words: list[Word]) -> list[Word]:
    """A lone dingbat is a bullet; any other icon is dropped."""
    first = words[0].pieces[0]
    # A file may give an icon the text of the whole detail beside it.
    if not first.paint.is_icon or _DETAIL.search(" ".join(word.text for word in words)):
        return [word for word in words if word.text.isascii() or clean(word.text).strip()]
    if "ding" in first.paint.style.font.lower() or first.text in BULLETS:
        return [Word([first._replace(text="•")], None, "•")]
    return []


def _spans(words: list[Word]) -> Iterator[Span]:
    gaps = sorted(word.gap for word in words[1:] if word.gap is not None)
    usual = gaps[len(gaps) // 2] if gaps else 0
    parts: list[tuple[Glyphs, str]] = []
    for word in words:
        # Among spaced-out letters, a double space marks where a word ends.
        space = "  " if word.gap and word.gap > 1.5 * usual else " "
        first, last = word.pieces[0], word.pieces[-1]
        if first.paint is last.paint and word.text.isascii():
            parts.append((first, space + word.text))
        else:
            parts += [(first, space), *((each, each.text) for each in word.pieces)]
    for _, group in groupby(parts, key=lambda part: part[0].paint.style):
        same = list(group)
        yield Span(clean("".join(text for _, text in same)), same[0][0].paint.style)


def _is_inside(rect: Rect, area: Rect) -> bool:
    shared = min(rect.right, area.right) - max(rect.left, area.left)
    is_level = area.top <= (rect.top + rect.bottom) / 2 <= area.bottom
    return is_level and shared > min(rect.width, area.width) / 2
