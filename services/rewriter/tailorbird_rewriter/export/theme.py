"""The design of a new document: its theme, which is one file in themes/, and its paper."""

import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Literal

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.resume_pb2 import DetailKind, Resume
from tailorbird_common.data_files import read_toml
from tailorbird_common.language.characters import printable
from tailorbird_common.language.writing import writing
from tailorbird_rewriter.export.wording import WORDING

Placing = Literal["left", "indented", "right"]

_THEMES = Path(__file__).parent / "themes"
_NORTH_AMERICAN_PHONE = re.compile(r"\+1.*|(?:1[ .-])?\(?[2-9]\d\d\)?[ .-]?\d{3}[ .-]\d{4}")


@dataclass(frozen=True)
class Theme:
    """Lengths are in points, and colours are RRGGBB."""

    name: str
    pdf_font: str
    word_font: str
    word_chinese_font: str
    header: Literal["left", "center", "band"]
    contact_columns: int
    title: Literal["underlined", "capitals", "shaded"]
    headings: Literal["two rows", "one row"]
    italic_subheadings: bool
    text_colour: str
    muted_colour: str
    accent_colour: str
    rule_colour: str
    margin: float
    photo_height: float
    text_size: float
    name_size: float
    title_size: float
    line_height: float
    chinese_line_height: float
    space_above_title: float
    space_above_entry: float
    space_above_line: float

    def line_height_for(self, language: str) -> float:
        return self.chinese_line_height if writing(language).is_han else self.line_height


@dataclass(frozen=True)
class Paper:
    """In points."""

    name: str
    width: float
    height: float


_PAPERS = {"a4": Paper("a4", 595.28, 841.89), "letter": Paper("letter", 612, 792)}


@dataclass(frozen=True)
class Design:
    """All that a new document needs besides its lines.

    `photo` is a JPEG, or None for no photo. An empty one only takes up the room of one.
    `placings` are for a letter's lines below its header, in order.
    """

    theme: Theme
    paper: Paper
    language: str
    author: str
    photo: bytes | None
    placings: tuple[Placing, ...] = ()

    def tightened(self) -> "Design":
        """A little smaller and closer, which may save a page."""
        theme = self.theme
        tight = replace(
            theme,
            margin=theme.margin * 0.8,
            photo_height=theme.photo_height * 0.9,
            text_size=theme.text_size - 0.5,
            line_height=theme.line_height * 0.95,
            chinese_line_height=theme.chinese_line_height * 0.92,
            space_above_title=theme.space_above_title * 0.65,
            space_above_entry=theme.space_above_entry * 0.65,
            space_above_line=theme.space_above_line * 0.6,
        )
        return replace(self, theme=tight)


def choose_design(
    resume: Resume, theme: str = "", paper: str = "", photo: bytes | None = None
) -> Design:
    paper = paper.lower() or _usual_paper(resume)
    if paper not in _PAPERS:
        raise TailorbirdError(Reason.BAD_REQUEST, f"The paper must be {' or '.join(_PAPERS)}.")
    language = resume.language or "en"
    theme = theme or WORDING.of(language)["default_theme"]
    return Design(find_theme(theme), _PAPERS[paper], language, printable(resume.person.name), photo)


def find_theme(name: str) -> Theme:
    name = name.lower()
    if name not in theme_names():
        *others, last = theme_names()
        message = f"The theme must be {', '.join(others)} or {last}."
        raise TailorbirdError(Reason.BAD_REQUEST, message)
    return Theme(name, **read_toml(_THEMES / f"{name}.toml"))


@cache
def theme_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _THEMES.glob("*.toml")))


def _usual_paper(resume: Resume) -> str:
    phones = (
        item.value for item in resume.person.details if item.kind == DetailKind.DETAIL_KIND_PHONE
    )
    may_use = WORDING.of(resume.language)["may_use_letter_paper"]
    return "letter" if may_use and any(map(_NORTH_AMERICAN_PHONE.fullmatch, phones)) else "a4"
