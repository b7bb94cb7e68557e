"""Asks Tesseract for the words of a cleaned picture, in the language that suits it."""

import os
from dataclasses import dataclass, replace
from functools import cache

import pytesseract
from PIL import Image, ImageOps

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_common.language.words import has_chinese
from tailorbird_parser.reading.layout.boxes import Rect
from tailorbird_parser.reading.ocr.picture import densest_strip

_ENGLISH, _CHINESE = "eng", "chi_sim"
_PAGE, _BLOCK, _LINE = 3, 6, 7  # Tesseract's page segmentation modes
_SECONDS_A_PAGE = 50
_SURE = 0.82
_LEGIBLE = 0.55
_INSTALL = (
    "install it with `apt install tesseract-ocr tesseract-ocr-chi-sim`, "
    "`brew install tesseract tesseract-lang` or `winget install UB-Mannheim.TesseractOCR`"
)


@dataclass(frozen=True, slots=True)
class SeenWord:
    text: str
    rect: Rect
    confidence: float
    # Which of Tesseract's lines it is in.
    line: tuple[int, int, int]


def see_words(name: str, picture: Image.Image) -> tuple[list[SeenWord], Image.Image]:
    """The words, and the picture turned the way that they were read."""
    if _ENGLISH not in _languages():
        message = f"{name} needs OCR, and Tesseract or its English pack is missing; {_INSTALL}."
        raise TailorbirdError(Reason.OCR_MISSING, message)
    try:
        words = _in_either_language(picture)
        if _confidence(words) < _LEGIBLE and (turn := _turn_needed(picture)):
            picture = picture.rotate(-turn, expand=True)
            words = _in_either_language(picture)
    except RuntimeError as error:  # pytesseract's word for a failure and for a timeout
        message = f"{name} could not be read by OCR: Tesseract failed or ran out of time."
        raise TailorbirdError(Reason.FILE_UNREADABLE, message) from error
    if _confidence(words) >= _LEGIBLE:
        return words, picture
    if len(words) > 20 and _CHINESE not in _languages():
        message = (
            f"{name} is not legible English, and Tesseract's Chinese pack is missing; {_INSTALL}."
        )
        raise TailorbirdError(Reason.OCR_MISSING, message)
    return [], picture


@cache
def _languages() -> list[str]:
    # Tesseract's threads slow one another down.
    os.environ.setdefault("OMP_THREAD_LIMIT", "1")
    try:
        return list(pytesseract.get_languages())
    except pytesseract.TesseractNotFoundError:
        return []


def _in_either_language(picture: Image.Image) -> list[SeenWord]:
    """One language at a time: both at once is slower and worse."""
    if _CHINESE not in _languages():
        return _run(picture, _ENGLISH, _PAGE)
    english = None
    if _confidence(_run(densest_strip(picture), _ENGLISH, _BLOCK)) > _LEGIBLE + 0.1:
        english = _run(picture, _ENGLISH, _PAGE)
        if _confidence(english) > _SURE:
            return english
    chinese = _run(picture, _CHINESE, _PAGE)
    sure = sum(
        len(word.text) for word in chinese if has_chinese(word.text) and word.confidence > _SURE
    )
    if sure > 0.1 * sum(len(word.text) for word in chinese):
        return _with_addresses_in_english(chinese, picture)
    return _run(picture, _ENGLISH, _PAGE) if english is None else english


def _with_addresses_in_english(words: list[SeenWord], picture: Image.Image) -> list[SeenWord]:
    """The Chinese model is poor at email addresses."""
    for address in [word for word in words if "@" in word.text and len(word.text) > 5][:2]:
        left, top, right, bottom = address.rect
        crop = ImageOps.expand(picture.crop((left - 2, top - 4, right + 2, bottom + 4)), 10, 255)
        again = _run(crop, _ENGLISH, _LINE)
        if len(again) == 1 and "@" in again[0].text and again[0].confidence > address.confidence:
            better = replace(address, text=again[0].text, confidence=again[0].confidence)
            words = [better if word is address else word for word in words]
    return words


def _run(picture: Image.Image, language: str, mode: int) -> list[SeenWord]:
    picture.format = "BMP"  # pytesseract would otherwise spend time on compressing a PNG.
    table = pytesseract.image_to_data(
        picture,
        lang=language,
        config=f"--psm {mode} --dpi 250 -c tessedit_do_invert=0",
        timeout=_SECONDS_A_PAGE,
    )
    words = []
    for row in table.splitlines()[1:]:
        *numbers, confidence, text = row.split("\t", 11)
        if text.strip():
            _, _, block, paragraph, line, _, left, top, width, height = map(int, numbers)
            rect = Rect(left, top, left + width, top + height)
            words.append(
                SeenWord(text.strip(), rect, float(confidence) / 100, (block, paragraph, line))
            )
    return words


def _confidence(words: list[SeenWord]) -> float:
    weights = [len(word.text) for word in words]
    return sum(len(word.text) * word.confidence for word in words) / max(sum(weights), 1)


def _turn_needed(picture: Image.Image) -> int:
    """Degrees clockwise; 0 where there is too little text to tell."""
    try:
        found = pytesseract.image_to_osd(picture, output_type="dict", timeout=_SECONDS_A_PAGE)
    except pytesseract.TesseractError:
        return 0
    return int(found["rotate"])
