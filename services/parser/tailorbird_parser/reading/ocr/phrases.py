"""Gives OCR's words the size, weight and bullets that a PDF would have stated."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import mean, median

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tailorbird_common.language.glyphs import clean
from tailorbird_common.language.words import has_chinese
from tailorbird_parser.reading.layout.boxes import Box, Page, join_neighbours
from tailorbird_parser.reading.marks import is_cjk
from tailorbird_parser.reading.ocr.tesseract import SeenWord
from tailorbird_parser.reading.source import DEFAULT_SIZE, Cell, SourceLine, Span, Style

# Distances are in ems.
_WIDE_GAP = 1.1
_CAPITAL_HEIGHT, _HAN_HEIGHT, _HAN_DROP = 0.72, 0.92, 0.1
_SIZE_STEP = 1.2  # Measured sizes are rough, so they are rounded to steps this far apart.
_BOLD_STROKE = 1.25
_DESCENDERS = set("gjpqyQ,;()[]{}|/@_")
_BULLET_LOOKALIKES = set("e¢«»*°©®·•。.+=osm@")


@dataclass(slots=True)
class _Phrase:
    """In pixels."""

    words: list[SeenWord]
    marker: str
    size: float
    baseline: float
    stroke: float


def make_page(words: Sequence[SeenWord], picture: Image.Image) -> Page:
    """Scaled so that the body text is of an ordinary size, as a picture has no points."""
    inked = np.asarray(picture) < 128
    phrases = [_measure(group, inked) for group in _groups(words) if not _is_noise(group)]
    if not phrases:
        return Page(picture.height, [])
    by_letter = [phrase for phrase in phrases for word in phrase.words for _ in word.text]
    size, stroke = median(p.size for p in by_letter), median(p.stroke for p in by_letter)
    boxes = [_make_box(phrase, size, stroke) for phrase in phrases]
    return Page(picture.height * DEFAULT_SIZE / size, join_neighbours(boxes, reach=0.6))


def _groups(words: Sequence[SeenWord]) -> Iterator[list[SeenWord]]:
    for _, members in groupby(words, key=lambda word: word.line):
        line = list(members)
        em, _ = _size_and_baseline(line)
        group, right = line[:1], line[0].rect.right
        for word in line[1:]:
            reach = 3 if len(group) == 1 and _is_bullet(group[0], em) else _WIDE_GAP
            if word.rect.left - right > reach * em:
                yield group
                group = []
            group.append(word)
            right = max(right, word.rect.right)
        yield group


def _is_noise(group: list[SeenWord]) -> bool:
    """Icons, photos and the edge of the paper come out as a few unsure marks."""
    letters = sum(character.isalnum() for word in group for character in word.text)
    confidence = mean(word.confidence for word in group)
    return not letters or (letters < 5 and confidence < 0.5)


def _is_bullet(word: SeenWord, em: float) -> bool:
    is_round = 0.6 < word.rect.width / max(word.rect.height, 1) < 1.6
    is_small = is_round and word.rect.height < 0.45 * em
    return len(word.text) == 1 and (is_small or word.text in _BULLET_LOOKALIKES)


def _size_and_baseline(words: Sequence[SeenWord]) -> tuple[float, float]:
    if chinese := [word.rect for word in words if has_chinese(word.text)]:
        size = median(rect.height for rect in chinese) / _HAN_HEIGHT
        return max(size, 1), median(rect.bottom for rect in chinese) - _HAN_DROP * size
    lettered = [word for word in words if len(word.text) > 1] or words
    baseline = median(
        word.rect.bottom - 0.22 * word.rect.height * bool(_DESCENDERS & set(word.text))
        for word in lettered
    )
    tops = sorted(word.rect.top for word in lettered)
    return max((baseline - tops[len(tops) // 4]) / _CAPITAL_HEIGHT, 1), baseline


def _measure(words: list[SeenWord], inked: NDArray[np.bool_]) -> _Phrase:
    size, baseline = _size_and_baseline(words)
    has_bullet = len(words) > 1 and _is_bullet(words[0], size)
    words = words[has_bullet:]
    top = max(int(baseline - 0.8 * size), 0)
    area = inked[top : int(baseline) + 1, int(words[0].rect.left) : int(words[-1].rect.right)]
    outline = np.count_nonzero(np.diff(area, axis=0)) + np.count_nonzero(np.diff(area, axis=1))
    stroke = 2 * np.count_nonzero(area) / max(outline, 1)
    return _Phrase(words, "•" * has_bullet, size, baseline, float(stroke))


def _make_box(phrase: _Phrase, body_size: float, body_stroke: float) -> Box:
    steps = max(0, round(np.log(phrase.size / body_size) / np.log(_SIZE_STEP) - 0.15))
    growth = _SIZE_STEP**steps
    style = Style(
        round(DEFAULT_SIZE * growth, 1), phrase.stroke > _BOLD_STROKE * body_stroke * growth**0.5
    )
    scale = DEFAULT_SIZE / body_size
    left = scale * phrase.words[0].rect.left
    right = scale * max(word.rect.right for word in phrase.words)
    cell = Cell([Span(_join(phrase), style)], left, right)
    confidence = mean(word.confidence for word in phrase.words)
    line = SourceLine([cell], phrase.marker, confidence=confidence)
    return Box(line, left - style.size * bool(phrase.marker), right, scale * phrase.baseline, style)


def _join(phrase: _Phrase) -> str:
    text, right = "", 0.0
    for word in phrase.words:
        is_tight = text and (is_cjk(text[-1]) or is_cjk(word.text[0]))
        is_tight = is_tight and word.rect.left - right < 0.7 * phrase.size
        text += word.text if is_tight else f" {word.text}"
        right = word.rect.right
    return " ".join(clean(text).split()) or "?"
