"""How many lines a text wraps to, told from the widths in fonts.toml."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from tailorbird_common.data_files import read_toml
from tailorbird_common.language.characters import is_wide

_CLOSING_MARKS = "，。、；：！？）》”"
# A word with its hyphen, or one Chinese character; then the marks and spaces that may overhang.
_UNBREAKABLE = re.compile(rf"([^\s\-\u2e80-\uffef]+-?|\S|^)([{_CLOSING_MARKS}]?\s*)")
_USUAL_WIDTH = 0.56
_METRICS = read_toml(Path(__file__).with_name("fonts.toml"))
_WIDTHS = {each: float(width) for width, group in _METRICS["widths"].items() for each in group}


@dataclass(frozen=True)
class Font:
    width: float
    spacing: float
    # How much wider or narrower its letters may turn out, as a share.
    width_error: float = 0.02


@cache
def find_font(name: str | None) -> Font:
    fonts = _METRICS["fonts"]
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
    return sum(
        tracking + (1 if is_wide(each) else font_width * _WIDTHS.get(each, _USUAL_WIDTH))
        for each in text
    )
