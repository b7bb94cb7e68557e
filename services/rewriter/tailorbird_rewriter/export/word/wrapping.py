"""How many lines a text wraps to, told from the widths in fonts.toml."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

_CLOSING_MARKS = "，。、；：！？）》”"
# A word with its hyphen, or one Chinese character; then the marks and spaces that may overhang.
_UNBREAKABLE = re.compile(rf"([^\s\-\u2e80-\uffef]+-?|\S|^)([{_CLOSING_MARKS}]?\s*)")
_USUAL_WIDTH = 0.56


@dataclass(frozen=True)
class Font:
    width: float
    spacing: float
    # How much wider or narrower its letters may turn out, as a share.
    width_error: float = 0.02


@cache
def find_font(name: str | None) -> Font:
    fonts = _metrics()["fonts"]
    return Font(**fonts.get(name, fonts["unknown"]))


def count_lines(text: str, room: float, font_width: float, tracking: float) -> int:
    """Lengths are in ems. `tracking` is the space added to each character."""
    lines = 0
    for line in text.split("\n"):
        lines, used = lines + 1, 0.0
        for word, overhang in _UNBREAKABLE.findall(line):
            width = text_width(word, font_width, tracking)
            if used and used + width > room:
                lines, used = lines + 1, 0
            used += width + text_width(overhang, font_width, tracking)
    return lines


@lru_cache(maxsize=8192)
def text_width(text: str, font_width: float, tracking: float = 0) -> float:
    widths = _widths()
    return sum(
        tracking + (1 if _is_wide(each) else font_width * widths.get(each, _USUAL_WIDTH))
        for each in text
    )


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


@cache
def _widths() -> dict[str, float]:
    return {each: float(width) for width, group in _metrics()["widths"].items() for each in group}


@cache
def _metrics() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "fonts.toml").read_text(encoding="utf-8"))
