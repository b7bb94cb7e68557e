"""Says what each sentence of a posting is for, from its heading and its own words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from tailorbird_common.language.vocabulary import Mention, load_vocabulary
from tailorbird_common.language.words import Span, fold, has_chinese, split_words
from tailorbird_scorer.posting.cues import Cue, Cues, longest, phrases_of
from tailorbird_scorer.posting.pieces import Piece, split_line


class Purpose(StrEnum):
    """The values are the names of the lists of headings in `cues.toml`, in order of precedence."""

    PREFERRED = "preferred"
    PERKS = "perks"
    REQUIRED = "required"
    DUTIES = "duties"
    COMPANY = "company"
    NOTES = "notes"
    GENERAL = "general"


ASKING = (Purpose.REQUIRED, Purpose.PREFERRED)
IGNORED = (Purpose.PERKS, Purpose.NOTES)

_COLON = re.compile(r"\s*(?:[:：】\]]|\.\.\.|…)+")
_NEW_SENTENCE = re.compile(r"\s+(?:[A-Z][a-z]|\d)|\s*$")
_ABOUT_NAME = re.compile(r"about(?: \S+){1,4}|(?:why|life at|working at)(?: \S+){1,4}", re.I)
_ASKS_OF_READER = re.compile(r"\b(?:you|candidates?|applicants?)\b", re.I)
_WAGE_ON_NEXT_LINE = re.compile(r"(?<=[a-z]):?\n+(?=[$£€¥]\d)")
_LONGEST_HEADING = 90
_LEAST_SHARE_OF_ASKS = 0.4


@dataclass(frozen=True)
class Clause:
    """A sentence or list item. `section` is what its heading says, and `purpose` what it does."""

    text: str
    cues: Cues
    section: Purpose
    purpose: Purpose

    @cached_property
    def words(self) -> list[Span]:
        return split_words(self.text)

    @cached_property
    def mentions(self) -> list[Mention]:
        return load_vocabulary().find(self.text)


def outline(text: str) -> list[Clause]:
    pieces = list(_assign_sections(text))
    untitled = _purpose_of_untitled_list(pieces)
    clauses = []
    for piece, section in pieces:
        if piece.is_item and section is Purpose.GENERAL:
            section = untitled
        clauses.append(Clause(piece.text, piece.cues, section, _purpose(piece, section)))
    return clauses


def _purpose_of_untitled_list(pieces: list[tuple[Piece, Purpose]]) -> Purpose:
    """The duties, if only the requirements have a heading; the requirements, if it reads so."""
    sections = {section for _, section in pieces}
    if Purpose.REQUIRED in sections:
        return Purpose.GENERAL if Purpose.DUTIES in sections else Purpose.DUTIES
    items = [piece for piece, section in pieces if piece.is_item and section is Purpose.GENERAL]
    asks = sum(item.cues.has("sentence", "ask") for item in items)
    return Purpose.REQUIRED if asks >= _LEAST_SHARE_OF_ASKS * len(items) else Purpose.GENERAL


def _assign_sections(text: str) -> Iterator[tuple[Piece, Purpose]]:
    section, resumed = Purpose.GENERAL, None
    for line in _WAGE_ON_NEXT_LINE.sub(": ", text).splitlines():
        parts = [part for piece in split_line(line) for part in _split_headings(piece, line)]
        if resumed and parts and not (isinstance(parts[0], Piece) and parts[0].is_item):
            section = resumed
        before, resumed = section, None
        for part in parts:
            if isinstance(part, Purpose):
                section = part
            else:
                yield part, section
        # "Salary: $20 an hour" speaks for its own line, and then the section goes on.
        if _is_labelled_line(parts) and section is not Purpose.DUTIES:
            resumed = None if section is Purpose.REQUIRED else before


def _is_labelled_line(parts: list[Piece | Purpose]) -> bool:
    return len(parts) == 2 and isinstance(parts[0], Purpose) and isinstance(parts[1], Piece)


def _split_headings(piece: Piece, line: str) -> Iterator[Piece | Purpose]:
    """The piece's text, with each heading in it replaced by the purpose that it announces."""
    text, cues, _ = piece
    titles = longest([*cues.of("heading"), *cues.of("label")])
    if titles and _is_only_heading(text, titles) and _may_be_heading(piece, titles):
        yield _announced(titles)
        return
    if not piece.is_item and _ABOUT_NAME.fullmatch(text) and line.strip(" #*") == text:
        yield Purpose.COMPANY
        return
    position = 0
    for cue in titles:
        if cue.start >= position and (end := _end_of_inline_heading(text, cue)):
            lead = text[position : cue.start]
            neighbours = [other for other in titles if position <= other.start <= cue.start]
            if position or not _is_only_heading(text[: cue.end], neighbours):
                neighbours = [cue]
                if any(map(str.isalpha, lead)):
                    yield Piece.of(lead.strip(" 【["), piece.is_item)
            yield _announced(neighbours)
            position = end
    rest = text[position:].strip()
    if any(map(str.isalpha, rest)):
        yield Piece.of(rest, is_item=False) if position else piece
    if titles and not position and text.endswith((":", "：")) and len(text) <= _LONGEST_HEADING:
        yield _announced(titles)


def _announced(titles: list[Cue]) -> Purpose:
    """In "Preferred skills and experience", "preferred" takes precedence."""
    names = {cue.name for cue in titles}
    return next(purpose for purpose in Purpose if purpose in names)


def _may_be_heading(piece: Piece, titles: list[Cue]) -> bool:
    if piece.text.endswith((":", "：")):
        return True
    if piece.is_item:
        return has_chinese(piece.text) and titles[0].table == "heading"
    return not piece.text.endswith(".") or titles[0].table == "heading"


def _is_only_heading(text: str, titles: list[Cue]) -> bool:
    return len(text) <= _LONGEST_HEADING and all(
        fold(word.text) in phrases_of("words", "filler")
        or any(cue.start <= word.start < cue.end for cue in titles)
        for word in split_words(text)
    )


def _end_of_inline_heading(text: str, cue: Cue) -> int | None:
    phrase = text[cue.start : cue.end]
    opens = cue.start == 0 or (has_chinese(phrase) and not text[cue.start - 1].isalpha())
    if colon := _COLON.match(text, cue.end):
        is_heading = cue.table == "heading" or opens or phrase[0].isupper()
        return colon.end() if is_heading or cue.name == Purpose.PREFERRED else None
    if cue.table != "heading":
        return None
    if has_chinese(phrase):
        return cue.end if opens and not text[cue.end : cue.end + 1].isalpha() else None
    if text.islower():
        # Only a phrase that could hardly be part of a sentence.
        is_heading = phrase.startswith("what ") or phrase.endswith("qualifications")
        is_heading |= phrase.endswith("responsibilities") and (opens or " " in phrase)
    else:
        is_heading = phrase[0].isupper() and bool(_NEW_SENTENCE.match(text, cue.end))
        is_heading &= cue.name != Purpose.PERKS or " " in phrase
    return cue.end if is_heading and phrase.lower() != "must have" else None


def _purpose(piece: Piece, section: Purpose) -> Purpose:
    """The heading stands, unless the sentence's own words say otherwise."""
    text, cues, is_item = piece
    said = {cue.name for cue in cues.of("sentence")}
    wanted = "ask" in said and cues.has("necessity", "preferred_after")
    if section in ASKING and ("ask" in said or not said & {"note", "perk", "company"}):
        # "Knowledge of equal opportunity law" is an item of the list, and boilerplate follows it.
        is_note = "note" in said and "demand" not in said and not is_item
        return Purpose.NOTES if is_note else section
    if "note" in said:
        return Purpose.NOTES
    if "company" in said and not _ASKS_OF_READER.search(text):
        return Purpose.COMPANY
    if section is Purpose.DUTIES and (is_item or "duty" in said or "perk" not in said):
        return Purpose.REQUIRED if "demand" in said or wanted else section
    if "perk" in said:
        return Purpose.PERKS
    if section is Purpose.COMPANY and not _ASKS_OF_READER.search(text):
        return section
    if "demand" in said or wanted:
        return Purpose.REQUIRED
    if section in IGNORED and not (section is Purpose.NOTES and said & {"ask", "duty"}):
        return section
    if "duty" in said:
        return Purpose.DUTIES
    return Purpose.REQUIRED if "ask" in said else Purpose.GENERAL
