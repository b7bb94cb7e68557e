"""Cutting the heading of an entry into the pieces that may be its fields."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from tailorbird.v1.resume_pb2 import Period
from tailorbird_common.language.dates import PeriodMention, find_periods
from tailorbird_common.language.words import has_chinese
from tailorbird_common.language.writing import COLONS
from tailorbird_parser.lexicon import key_of, keywords, labels, pattern, regex
from tailorbird_parser.reading.source import Cell, SourceLine
from tailorbird_parser.structure.text.classify import (
    DURATION,
    WEB_ADDRESS,
    is_duration,
    is_organization,
    is_prose,
    is_year_between_words,
    mentions_school,
    role_likeness,
    split_label,
)
from tailorbird_parser.structure.text.places import (
    is_campus,
    is_known_place,
    is_place,
    set_places_apart,
    split_off_place,
)

_BREAK = re.compile(r"[\t|｜丨•⋅∙◆♦▪]|\s·\s|\s//\s")
_EDGE_MARKS = " ,，;；:：·-–—－/@、[]【】"
_EMPTY_BRACKETS = re.compile(rf"[(（\[][\s,]*\t[\s,]*{regex('expected')}?[)）\]]")
_DATE_MARKS = str.maketrans("\t|", " -")
_NARROW_CELL = 7
_BARE_DOMAIN = re.compile(r"[a-z0-9.-]+\.[a-z]{2,4}(?:/\S*)?")


@dataclass(frozen=True)
class Fragment:
    """A piece of a heading, at a `position` within a `line`. A label may name its `field`."""

    text: str
    line: int
    position: int
    field: str = ""


@dataclass
class Heading:
    """An entry's heading, with its dates and its place taken out."""

    fragments: list[Fragment] = field(default_factory=list)
    period: Period | None = None
    location: str = ""
    # The last line that gave a date, a place or a labelled field.
    last_used: int = 0

    def use(self, line: int, location: str = "") -> None:
        self.last_used = max(self.last_used, line)
        self.location = self.location or location


def cut_heading(lines: Sequence[SourceLine], columns: Sequence[str] = ()) -> Heading:
    """`columns` are the fields that a table's header row names."""
    heading = Heading()
    periods: list[tuple[int, Period]] = []
    pieces: list[Fragment] = []
    for number, line in enumerate(lines):
        for label, piece in _labelled_pieces(line, columns):
            mentions = [each for each in find_periods(piece) if not _is_in_a_name(piece, each)]
            periods += [(number, mention.period) for mention in mentions if label != "other"]
            pieces += [Fragment(text, number, 0, label) for text in _cut(piece, mentions)]
    if periods:
        number, heading.period = _chosen_period(periods, lines)
        heading.use(number)
    _classify_pieces(heading, _with_stacked_name_joined(pieces, lines))
    return heading


def _labelled_pieces(line: SourceLine, columns: Sequence[str]) -> Iterator[tuple[str, str]]:
    texts = [_with_style_breaks(cell) for cell in line.cells]
    if len(texts) == len(columns):
        yield from zip(columns, texts, strict=True)
        return
    text = "\t".join(texts)
    for dates in find_periods(text):
        text = text.replace(dates.period.text, dates.period.text.translate(_DATE_MARKS))
    pieces = _BREAK.split(pattern("before_label").sub("\t", text))
    pieces = [piece for piece in pieces if piece.strip()]
    pending = ""
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=False):
        label, value = split_label(piece, "entry")
        if label and not value and _is_placeholder(piece, label, following):
            value = piece
        if value:
            yield label or pending, value
        pending = "" if value else label


def _is_placeholder(piece: str, label: str, following: str) -> bool:
    """A template that was never filled in gives "Company Name" as the name."""
    if label in ("period", "other", "location") or piece.rstrip().endswith(COLONS):
        return False
    is_other_field = split_label(following, "entry")[0] or is_place(following)
    return not following or bool(is_other_field) or any(find_periods(following))


def _with_style_breaks(cell: Cell) -> str:
    """The cell's text with a tab wherever its style changes between two words."""
    text, last = "", None
    for span in cell.spans:
        if any(map(str.isalnum, span.text)):
            style = (span.style.bold, span.style.italic, span.style.color)
            if last not in (None, style) and _may_break(text, span.text):
                text += "\t"
            last = style
        text += span.text
    return text


def _may_break(before: str, after: str) -> bool:
    if before.count("(") > before.count(")") or after.lstrip().startswith(("(", "（")):
        return False
    # A font that has no Chinese changes style in the middle of a name.
    ends, begins = before.rstrip()[-1:], after.lstrip()[:1]
    if ends.isalnum() and begins.isalnum() and has_chinese(ends) != has_chinese(begins):
        return False
    is_in_a_word = before[-1:].isalnum() and after[0].isalnum()
    return not is_in_a_word or (has_chinese(ends) and is_organization(before) and len(after) > 2)


def _is_in_a_name(text: str, dates: PeriodMention) -> bool:
    """As the year is in "Expo 2020 Dubai", but not in "BSc Physics 2020 Reed College"."""
    return is_year_between_words(text, dates) and not mentions_school(text)


def _cut(piece: str, dates: Sequence[PeriodMention]) -> list[str]:
    for mention in reversed(dates):
        piece = f"{piece[: mention.start]}\t{piece[mention.end :]}"
    piece = WEB_ADDRESS.sub("\t", _EMPTY_BRACKETS.sub("\t", piece))
    piece = DURATION.sub(
        lambda found: f"\t{found[0]}\t" if found[0][0] in "(（" else found[0], piece
    )
    piece = pattern("placeholder").sub("\t\\g<0>\t", piece)
    texts = (_trimmed(text) for text in _BREAK.split(set_places_apart(piece)))
    return [text for text in texts if key_of(text)]


def _trimmed(text: str) -> str:
    text = pattern("linking_words").sub("", text.strip(_EDGE_MARKS))
    for opening, closing in ("()", "（）"):
        is_wrapped = text.startswith(opening) and text.find(closing) == len(text) - 1
        if is_wrapped or text.count(opening) != text.count(closing):
            text = text.strip(opening + closing + _EDGE_MARKS)
    ends_sentence = text.count(".") == 1 and not keywords("legal_forms").ends(text)
    return text.removesuffix(".") if ends_sentence else text


def _chosen_period(
    periods: list[tuple[int, Period]], lines: Sequence[SourceLine]
) -> tuple[int, Period]:
    """The first range; or two single dates, which is how a timeline writes a range."""
    if ranges := [each for each in periods if each[1].start]:
        return ranges[0]
    is_in_remarks = any(is_prose(lines[number].cells[0].text) for number, _ in periods)
    if len(periods) != 2 or is_in_remarks or periods[0][1].end == periods[1][1].end:
        return periods[0]
    first, last = sorted((period for _, period in periods), key=lambda period: period.end)
    return periods[1][0], Period(text=f"{first.text} – {last.text}", start=first.end, end=last.end)


def _with_stacked_name_joined(
    pieces: list[Fragment], lines: Sequence[SourceLine]
) -> list[Fragment]:
    """A narrow table cell breaks a Chinese name over two paragraphs: "中国银行", "成都分行"."""
    if len(lines) < 2 or [piece.text for piece in pieces[:2]] != [line.text for line in lines[:2]]:
        return pieces
    first, second = pieces[0].text, pieces[1].text
    is_narrow = all(has_chinese(text) and len(text) <= _NARROW_CELL for text in (first, second))
    is_one_name = (
        is_organization(second) and not role_likeness(first) and not mentions_school(first)
    )
    if is_narrow and is_one_name and lines[0].style.size == lines[1].style.size:
        return [replace(pieces[1], text=first + second), *pieces[2:]]
    return pieces


def _classify_pieces(heading: Heading, pieces: Sequence[Fragment]) -> None:
    """Record each piece as a location or as a possible name, or drop it."""
    pieces = [piece for piece in pieces if not _is_noise(piece, is_first=piece is pieces[0])]
    names = [
        piece.text for piece in pieces if not is_place(piece.text) and not is_duration(piece.text)
    ]
    # "Initech, TX" is a company and a state, unless the company is named elsewhere.
    is_named = len(names) > 1 or any(is_organization(name) or "," in name for name in names)
    for piece in pieces:
        if is_duration(piece.text):
            heading.use(piece.line)
        elif (
            piece.field == "location"
            or is_known_place(piece.text)
            or (is_named and is_place(piece.text))
        ):
            heading.use(piece.line, piece.text)
        else:
            name, place = split_off_place(piece.text)
            if not place or is_campus(name, place):
                name, place = piece.text, ""
            heading.use(piece.line if piece.field else 0, place)
            order = sum(fragment.line == piece.line for fragment in heading.fragments)
            heading.fragments.append(replace(piece, text=_trimmed(name) or name, position=order))


def _is_noise(piece: Fragment, is_first: bool) -> bool:
    if piece.field in ("other", "period") or labels("entry").get(key_of(piece.text)) == "period":
        return True
    is_icon = len(key_of(piece.text)) == 1 and not has_chinese(piece.text)
    return not is_first and (is_icon or _BARE_DOMAIN.fullmatch(piece.text) is not None)
