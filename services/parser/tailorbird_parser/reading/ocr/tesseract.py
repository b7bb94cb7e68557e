"""Asks Tesseract to read pictures of single phrases, in the language that suits them."""

import os
import re
import shutil
from bisect import bisect
from collections import ChainMap
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from string import ascii_letters
from typing import NamedTuple

import numpy as np
import pytesseract
from PIL import Image
from rapidfuzz.fuzz import partial_ratio_alignment

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_common.language.words import has_chinese
from tailorbird_parser.lexicon import pattern
from tailorbird_parser.reading.characters import is_cjk

LINE_HEIGHT = 28  # pixels; Tesseract is as accurate here as on anything larger, and quicker
LEGIBLE = 0.55

_ENGLISH, _CHINESE = "eng", "chi_sim"
_SURE = 0.82
_SECONDS_A_RUN = 40
_PHRASES_A_RUN = 300  # Tesseract takes no picture taller than 32,767 pixels.
_MARGIN = 12
_SPACE_WIDTH = 12
_LIKE_AN_ADDRESS = re.compile(r"@|[a-z]{3}\.[a-z]{2}|[A-Za-z]{4}\W?com")
_EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.\w+)+")
_MISREADINGS = {
    pattern("misread_dash"): "—",
    re.compile(r"(?<=^\d)[.,]{2} ?"): "、",  # after a list's number
    re.compile(r"(?<=[A-Z]{2})l\b|(?<=[A-Z])l(?=/?[A-Z]{2})"): "I",  # API, CI/CD
}
# Windows' installer leaves PATH alone, and an app on a Mac may start without Homebrew's.
_USUAL_FOLDERS = (
    "${PROGRAMFILES}/Tesseract-OCR",
    "${PROGRAMFILES(X86)}/Tesseract-OCR",
    "${LOCALAPPDATA}/Programs/Tesseract-OCR",
    "${LOCALAPPDATA}/Tesseract-OCR",
    "/opt/homebrew/bin",
    "/usr/local/bin",
)
_INSTALL = (
    "install it with `apt install tesseract-ocr tesseract-ocr-chi-sim`, "
    "`brew install tesseract tesseract-lang` or `winget install UB-Mannheim.TesseractOCR`"
)


class OcrText(NamedTuple):
    text: str
    confidence: float


def read_phrases(name: str, pictures: Sequence[Image.Image]) -> list[OcrText]:
    if _ENGLISH not in _languages():
        raise _missing(f"{name} needs OCR, and Tesseract or its English pack is missing")
    try:
        return _in_either_language(pictures)
    except RuntimeError as error:  # pytesseract raises it for a failure and for a timeout.
        message = f"{name} could not be read by OCR: Tesseract failed or ran out of time."
        raise TailorbirdError(Reason.FILE_UNREADABLE, message) from error


def confidence(readings: Sequence[OcrText]) -> float:
    total = sum(len(reading.text) for reading in readings)
    return sum(len(text) * certainty for text, certainty in readings) / max(total, 1)


def check_chinese_is_installed(name: str) -> None:
    if _CHINESE not in _languages():
        raise _missing(f"{name} is not legible as English, and Tesseract's Chinese pack is missing")


def check_installation() -> None:
    _languages.cache_clear()
    if _ENGLISH not in _languages():
        raise _missing("Tesseract or its English pack is missing, so no scan or photo can be read")
    if _CHINESE not in _languages():
        raise _missing("Tesseract's Chinese pack is missing, so no Chinese scan can be read")


def _missing(cause: str) -> TailorbirdError:
    return TailorbirdError(Reason.OCR_MISSING, f"{cause}; {_INSTALL}.")


def _program() -> str:
    usual = filter(os.path.isabs, map(os.path.expandvars, _USUAL_FOLDERS))
    folders = os.pathsep.join([*os.get_exec_path(), *usual])
    return shutil.which("tesseract", path=folders) or "tesseract"


@cache
def _languages() -> list[str]:
    pytesseract.pytesseract.tesseract_cmd = _program()
    # Tesseract's threads slow one another down. The limit is its alone, as speech needs threads.
    pytesseract.pytesseract.environ = ChainMap(os.environ, {"OMP_THREAD_LIMIT": "1"})
    try:
        return list(pytesseract.get_languages())
    except pytesseract.TesseractNotFoundError:
        return []


def _in_either_language(pictures: Sequence[Image.Image]) -> list[OcrText]:
    """One language at a time: both at once is slower and worse."""
    if _CHINESE not in _languages():
        return _read(pictures, _ENGLISH)
    widest = sorted(pictures, key=lambda picture: -picture.width)[:3]
    trial = [each.crop((0, 0, min(each.width, 12 * LINE_HEIGHT), each.height)) for each in widest]
    english = None
    if confidence(_read(trial, _ENGLISH)) > LEGIBLE + 0.1:
        english = _read(pictures, _ENGLISH)
        if confidence(english) > _SURE:
            return english
    chinese = _read(pictures, _CHINESE)
    sure = [text for text, certainty in chinese if certainty > LEGIBLE]
    if 10 * sum(map(has_chinese, "".join(sure))) > sum(len(text) for text, _ in chinese):
        return _with_email_in_english(chinese, pictures)
    return english or _read(pictures, _ENGLISH)


def _with_email_in_english(
    readings: list[OcrText], pictures: Sequence[Image.Image]
) -> list[OcrText]:
    """The Chinese model is poor at email addresses."""
    likely = [n for n, (text, _) in enumerate(readings) if _LIKE_AN_ADDRESS.search(text)]
    numbers = sorted(likely, key=lambda number: "@" not in readings[number].text)[:4]
    for number, again in zip(numbers, _read([pictures[n] for n in numbers], _ENGLISH), strict=True):
        text, certainty = readings[number]
        email = _EMAIL.search(again.text)
        if email and (place := partial_ratio_alignment(email[0], text, score_cutoff=70)):
            before = text[: place.dest_start].rstrip(ascii_letters)
            after = text[place.dest_end :].lstrip(ascii_letters)
            readings[number] = OcrText(f"{before} {email[0]} {after}", certainty)
    return readings


def _read(pictures: Sequence[Image.Image], language: str) -> list[OcrText]:
    return [
        reading
        for start in range(0, len(pictures), _PHRASES_A_RUN)
        for reading in _read_sheet(pictures[start : start + _PHRASES_A_RUN], language)
    ]


def _read_sheet(pictures: Sequence[Image.Image], language: str) -> Iterator[OcrText]:
    """The phrases are pasted one under another, so that one run reads them all."""
    tops = list(accumulate((each.height + 2 * _MARGIN for each in pictures), initial=0))
    sheet = Image.new("L", (max(each.width for each in pictures) + 2 * _MARGIN, tops[-1]), 255)
    for picture, top in zip(pictures, tops, strict=False):
        sheet.paste(picture, (_MARGIN, top + _MARGIN))
    sheet.format = "BMP"  # pytesseract would otherwise spend time on compressing a PNG.
    options = "--psm 6 --dpi 250 -c tessedit_do_invert=0"
    table = pytesseract.image_to_data(sheet, language, options, timeout=_SECONDS_A_RUN)
    words: list[list[tuple[int, OcrText]]] = [[] for _ in pictures]
    for row in table.splitlines()[1:]:
        *_, left, top_edge, _, height, certainty, text = row.split("\t", 11)
        if text.strip():
            number = bisect(tops, int(top_edge) + int(height) // 2, hi=len(pictures)) - 1
            words[number].append(
                (int(left) - _MARGIN, OcrText(text.strip(), float(certainty) / 100))
            )
    return map(_join, words, pictures)


def _join(words: list[tuple[int, OcrText]], picture: Image.Image) -> OcrText:
    """Tesseract splits Chinese into words. Keep a space only where the picture shows a gap."""
    is_inked = (np.asarray(picture).min(axis=0) < 160).tolist()
    text = ""
    for left, word in words:
        chinese = [each for each in (text[-1:], word.text[0]) if is_cjk(each)]
        is_close = any(is_inked[max(left - _SPACE_WIDTH, 0) : max(left - 1, 0)])
        is_tight = chinese and (is_close or not all(map(str.isalpha, chinese)))
        text += word.text if is_tight else f" {word.text}"
    text = text.strip()
    for misreading, meant in _MISREADINGS.items():
        text = misreading.sub(meant, text)
    return OcrText(text, confidence([word for _, word in words]))
