"""Cutting the heading of an entry into the pieces that may be its fields."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tailorbird.v1.resume_pb2 import Period
from tailorbird_common.language.dates import find_periods
from tailorbird_common.language.words import has_chinese
from tailorbird_parser.reading.source import SourceLine
from tailorbird_parser.structure.cues import DURATION, split_label
from tailorbird_parser.structure.lexicon import cue, key_of, labels, place_names
from tailorbird_parser.structure.places import is_known_place, is_place, split_off_place

_BREAK = re.compile(r"[\t|｜丨•⋅∙◆♦▪]|\s·\s|\s//\s")
_NEXT_LABEL = re.compile(r"\s(?=[^\s:：]{2,6}：)")
_EDGE_MARKS = " ,，;；:：·-–—－/@、[]【】"
_EMPTY_BRACKETS = re.compile(r"[(（\[][\s,]*\t[\s,]*(?i:expected|anticipated|预计)?[)）\]]")
_WEB_ADDRESS = re.compile(r"(?:https?://|www\.)\S+|[a-z0-9.-]+\.[a-z]{2,4}(?:/\S*)?")


@dataclass(frozen=True)
class Fragment:
    """A piece of a heading: the `place`th of its `line`th line. A label may name its `field`."""

    text: str
    line: int
    place: int
    field: str = ""


@dataclass
class Heading:
    """An entry's heading, with its dates and its place taken out."""

    fragments: list[Fragment] = field(default_factory=list)
    period: Period | None = None
    location: str = ""
    # The last line that gave a date, a place or a labelled field.
    last_used: int = 0


def cut_heading(lines: Sequence[SourceLine], columns: Sequence[str] = ()) -> Heading:
    """`columns` are the fields that a table's head row names."""
    heading = Heading()
    periods: list[tuple[int, Period]] = []
    for number, line in enumerate(lines):
        texts = [_with_style_breaks(line, index) for index in range(len(line.cells))]
        if len(texts) == len(columns):
            pieces = [piece for pair in zip(columns, texts, strict=True) for piece in _cell(*pair)]
        else:
            pieces = list(_labelled_pieces("\t".join(texts)))
        place = 0
        for label, piece in pieces:
            mentions = [
                m for m in find_periods(piece) if _is_entry_date(piece, m.start, m.end, m.is_range)
            ]
            if label != "other":
                periods += [(number, mention.period) for mention in mentions]
            for mention in reversed(mentions):
                piece = f"{piece[: mention.start]}\t{piece[mention.end :]}"
            for text in _BREAK.split(_EMPTY_BRACKETS.sub("\t", piece)):
                place += _add(heading, Fragment(_trimmed(text), number, place, label))
    if periods:
        number, heading.period = _chosen_period(periods)
        heading.last_used = max(heading.last_used, number)
    return heading


def _cell(column: str, text: str) -> list[tuple[str, str]]:
    return [(column, text)]


def _chosen_period(periods: list[tuple[int, Period]]) -> tuple[int, Period]:
    """The first range; or two lone dates, which a timeline writes for one."""
    if ranges := [each for each in periods if each[1].start]:
        return ranges[0]
    if len(periods) == 2 and periods[0][1].end != periods[1][1].end:
        first, last = sorted((period for _, period in periods), key=lambda period: period.end)
        return periods[1][0], Period(
            text=f"{first.text} – {last.text}", start=first.end, end=last.end
        )
    return periods[0]


def _is_entry_date(text: str, start: int, end: int, is_range: bool) -> bool:
    """A bare year between words, as in "Expo 2020 Dubai", is part of a name."""
    inside = text[:start].rstrip(" ")[-1:].isalpha() and text[end:].lstrip(" ")[:1].isalpha()
    return is_range or end - start > 4 or not inside


def _labelled_pieces(text: str) -> Iterator[tuple[str, str]]:
    pending = ""
    for piece in _BREAK.split(_NEXT_LABEL.sub("\t", text)):
        label, value = split_label(piece, "entry")
        if label and not value.strip():
            pending = label
            continue
        yield label or pending, value
        pending = ""


def _add(heading: Heading, fragment: Fragment) -> bool:
    """File the fragment as a place, as nothing, or as a possible name."""
    text = fragment.text
    if DURATION.fullmatch(text):
        heading.last_used = fragment.line
    text = (
        _trimmed(DURATION.sub("", text))
        if text.endswith((")", "）")) or DURATION.fullmatch(text)
        else text
    )
    if (
        not key_of(text)
        or fragment.field in ("other", "period")
        or (_WEB_ADDRESS.fullmatch(text)
        and fragment.line + fragment.place)
    ):
        return False
    if labels("entry").get(key_of(text)) == "period" or (
        len(text) == 1 and not has_chinese(text) and fragment.place
    ):
        return False
    if (
        fragment.field == "location"
        or is_known_place(text)
        or (is_place(text)
        and _has_names(heading))
    ):
        heading.location = heading.location or text
        heading.last_used = fragment.line
        return False
    name, place = split_off_place(text)
    if place and not _is_campus(name, place):
        text, heading.location = _trimmed(name), heading.location or place
    if fragment.field:
        heading.last_used = fragment.line
    heading.fragments.append(Fragment(text, fragment.line, fragment.place, fragment.field))
    return True


def _has_names(heading: Heading) -> bool:
    """ "Initech, TX" is a company and a state, unless the company has been named already."""
    from tailorbird_parser.structure.cues import role_likeness

    return any(role_likeness(fragment.text) < 3 for fragment in heading.fragments)


def _is_campus(name: str, place: str) -> bool:
    """As in "University of California, Los Angeles"."""
    state = (
        name.casefold()
        .removeprefix("the ")
        .removeprefix("university of ")
        .removesuffix(" state university")
    )
    return (
        state != name.casefold()
        and is_known_place(state)
        and "," not in place
        and place in place_names("cities")
    )


def _with_style_breaks(line: SourceLine, index: int) -> str:
    """The cell's text with a tab wherever its style changes between two words."""
    text, last = "", None
    for span in line.cells[index].spans:
        if any(map(str.isalnum, span.text)):
            style = span.style
            look = (style.bold, style.italic, style.color)
            at_a_gap = (
                not (text[-1:].isalnum() and span.text[0].isalnum())
                or (has_chinese(text[-1:])
                and has_chinese(span.text[0]))
            )
            in_brackets = text.count("(") > text.count(")") or span.text.lstrip().startswith("(")
            if (
                last
                and look != last
                and at_a_gap
                and not in_brackets
                and not _is_in_date(line.cells[index].text, len(text.replace("\t", "")))
            ):
                text += "\t"
            last = look
        text += span.text
    return text


def _is_in_date(text: str, position: int) -> bool:
    return any(mention.start < position < mention.end for mention in find_periods(text))


def _trimmed(text: str) -> str:
    text = re.sub(r"^(?:at|@)\s+|\s+(?:at|from|since|in)$", "", text.strip(_EDGE_MARKS))
    for opening, closing in ("()", "（）"):
        if (
            text.count(opening) != text.count(closing)
            or (text.startswith(opening)
            and text.endswith(closing))
        ):
            text = text.strip(opening + closing + _EDGE_MARKS)
    if text.endswith(".") and not cue("legal_forms").ends(text) and text.count(".") == 1:
        return text[:-1]
    return text
