"""An entry's heading, cut into its parts and set in one or two tidy rows."""

import re
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Literal

from tailorbird.v1.resume_pb2 import Entry, Section, SectionKind
from tailorbird_common.language.dates import find_period
from tailorbird_common.language.words import has_chinese
from tailorbird_common.language.writing import writing_of
from tailorbird_rewriter.export.outline.lines import (
    BULLET,
    Cell,
    LineKind,
    OutlineLine,
    Span,
    cut,
    embolden,
    join,
    number_of,
    spans_of,
    split,
    text_of,
    tidy,
    width_of,
    with_any_spacing,
)

# "stacked" has no columns, "two rows" has the dates flush right, and "one row" is the Chinese
# form, with a column each for the dates, the employer and the role.
HeadingLayout = Literal["stacked", "two rows", "one row"]

_GAP = re.compile(r"[\s|｜·•,，:：/–—-]+")
_WIDE_GAP = re.compile(r"[\t\n|｜]")
_DASH = re.compile(r" [·•–—-]+ ")
_DOUBLED_LABEL = re.compile(r"\b(\w[\w ]{1,30}?) ?[:：] *(?=\1 ?[:：])")
# In Latin letters.
_WIDEST_LEAD = 72
_WIDEST_ROW = 92
_WIDEST_COLUMNS = 60  # beside the dates


@dataclass(frozen=True)
class _Part:
    """Its kind is "dates", "place" or "words". `line` counts the heading's lines from 0."""

    kind: str
    spans: Cell
    line: int


def heading_lines(section: Section, entry: Entry, layout: HeadingLayout) -> list[OutlineLine]:
    if len(entry.heading) == 1 and entry.heading[0].marker and not _has_bodies(section):
        line = entry.heading[0]
        return [OutlineLine(LineKind.ITEM, split(spans_of(line)), number_of(line) or BULLET)]
    parts = _take_apart(entry)
    words = [part for part in parts if part.kind == "words"]
    if not words:
        return [_row(LineKind.HEADING, parts, layout)]
    name = tidy(entry.organization or entry.role or entry.degree)
    lead = words[0]
    is_only_a_school = section.kind == SectionKind.SECTION_KIND_EDUCATION and not entry.degree
    if layout == "one row" or is_only_a_school:
        lead = next((part for part in words if name in text_of(part.spans)), lead)
    elif entry.role and len(entry.heading) == 1 and _all_share_an_employer(section):
        lead = next((part for part in words if tidy(entry.role) == text_of(part.spans)), lead)
    text = text_of(lead.spans)
    bold = embolden(lead.spans, text if width_of(text) <= _WIDEST_LEAD else name)
    number = number_of(entry.heading[0])
    lead.spans[:] = [Span(f"{number} ", True), *bold] if number else bold
    dates = [part for part in parts if part.kind == "dates"]
    others = [part for part in parts if part is not lead and part.kind != "dates"]
    if layout == "one row" and dates:
        return _in_columns(lead, others, dates[0], dates_first=parts[0] in dates)
    rows = [list(row) for _, row in groupby(parts, lambda part: part.line)]
    if not _keeps_its_rows(rows, lead, layout):
        others.sort(key=lambda part: part.kind == "place")
        is_stacked = layout == "stacked" and others
        rows = [[lead], others + dates] if is_stacked else [[lead, *dates], others]
    return [
        _row(kind, row, layout)
        for kind, row in zip((LineKind.HEADING, LineKind.SUBHEADING), rows, strict=False)
    ]


def _all_share_an_employer(section: Section) -> bool:
    """Then it is the role that tells the entries apart."""
    employers = [each.organization for each in section.entries if each.role]
    return len(employers) > 1 and len(set(employers)) == 1


def _has_bodies(section: Section) -> bool:
    return any(each.heading and (each.body or each.heading[1:]) for each in section.entries)


def _keeps_its_rows(rows: list[list[_Part]], lead: _Part, layout: HeadingLayout) -> bool:
    """Whether it is tidy as it was written: in two rows at most, with its dates at a row's end."""
    return (
        rows[0][0] is lead
        and (len(rows) == 2 or (len(rows) == 1 and layout != "stacked"))
        and not any(part.kind == "dates" for row in rows for part in row[:-1])
        and _width(rows[0]) <= _WIDEST_ROW
    )


def _in_columns(
    lead: _Part, others: list[_Part], dates: _Part, dates_first: bool
) -> list[OutlineLine]:
    """What does not fit goes into a second row."""
    counts = range(1, len(others) + 1)
    fitting = sum(_width([lead, *others[:count]]) <= _WIDEST_COLUMNS for count in counts)
    cells = [lead.spans, join(part.spans for part in others[:fitting])]
    cells.insert(0 if dates_first else 2, dates.spans)
    return [
        OutlineLine(LineKind.HEADING, cells, opens_entry=True, is_spread=True),
        _row(LineKind.SUBHEADING, others[fitting:], "stacked"),
    ]


def _width(parts: list[_Part]) -> int:
    return width_of(text_of(join(part.spans for part in parts)))


def _row(kind: LineKind, parts: list[_Part], layout: HeadingLayout) -> OutlineLine:
    cells = [part.spans for part in parts]
    is_spread = layout != "stacked" and len(parts) > 1 and parts[-1].kind != "words"
    if is_spread:
        cells = [join(cells[:-1]), cells[-1]]
    return OutlineLine(kind, cells, opens_entry=kind == LineKind.HEADING, is_spread=is_spread)


def _take_apart(entry: Entry) -> list[_Part]:
    spans = join(map(spans_of, entry.heading), "\n")
    while doubled := _DOUBLED_LABEL.search(text_of(spans)):
        spans = cut(spans, 0, doubled.start()) + cut(spans, doubled.end())
    text = text_of(spans)
    fields = _find_fields(entry, text)
    kinds = {fields[key]: key for key in ("dates", "place") if key in fields}
    edges = [0, *(edge for gap in _cuts(text, fields) for edge in gap), len(text)]
    parts = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        kind = kinds.get(range(start, end), "words")
        if kind == "dates" and text[start] in "(（":
            start, end = start + 1, end - 1
        # Job boards print the field of study a second time.
        if (
            text[start:end].endswith(entry.major)
            and start > fields.get("major", range(end, 0)).start
        ):
            before = text[start : end - len(entry.major)].rstrip()
            end = start + len(before) if not before[-1:].isalpha() else end
        if text[start:end].strip(" .。"):
            parts.append(_Part(kind, _unwrap(cut(spans, start, end)), text.count("\n", 0, start)))
    has_dates = any(part.kind == "dates" for part in parts)
    if "dates" in fields and not has_dates and not _WIDE_GAP.search(text):
        return [_Part("words", spans, 0)]  # The dates are part of a sentence.
    return parts


def _find_fields(entry: Entry, text: str) -> dict[str, range]:
    """Each field's range in the text, even across lines. That of dates includes their brackets."""
    dates = entry.period.text
    # A JSON file gives its dates as fields, which its heading may write in another way.
    if (written := find_period(text)) and dates and dates not in text:
        is_same = (written.start, written.end) == (entry.period.start, entry.period.end)
        dates = written.text if is_same and "\n" not in written.text else dates
    values = {
        "dates": dates,
        "organization": entry.organization,
        "role": entry.role,
        "degree": entry.degree,
        "major": entry.major,
        "place": entry.location,
    }
    fields: dict[str, range] = {}
    for key, value in values.items():
        words = with_any_spacing(tidy(value))
        pattern = rf"[(（]{words}[)）]|{words}" if key == "dates" else words
        for match in re.finditer(pattern, text) if words else ():
            if all(match.end() <= at.start or at.stop <= match.start() for at in fields.values()):
                fields[key] = range(*match.span())
                break
    return fields


def _cuts(text: str, fields: dict[str, range]) -> list[tuple[int, int]]:
    """The gaps that part a heading: wide ones, and those that plainly end or begin a field."""
    ends = {field.stop: key for key, field in fields.items()}
    starts = {field.start: key for key, field in fields.items()}
    bounds = sorted({0, len(text), *ends, *starts})
    gaps = {(edge, edge) for edge in ends if edge in starts}
    if (dates := fields.get("dates")) and text[dates.start] in "(（":
        gaps.add((dates.start, dates.start))
    for start, end in pairwise(bounds):
        if start not in starts:
            gaps |= {match.span() for match in _GAP.finditer(text, start, end)}
    cuts = []
    for start, end in sorted(gaps):
        gap, sides = text[start:end], {ends.get(start), starts.get(end)}
        if (
            _WIDE_GAP.search(gap)
            or (sides != {None} and (not start or end == len(text)))
            # An employer's name may go on after a dash.
            or (sides != {None} and _DASH.search(gap) and ends.get(start) != "organization")
            or (None not in sides and sides != {"degree", "major"})
            # "BSc Physics" is one phrase, but Chinese parts its fields with a space.
            or (None not in sides and gap and has_chinese(text[start - 1] + text[end]))
            or ("dates" in sides and (not gap or re.search("[,，:：(（]", text[start : end + 1])))
            or (ends.get(start) == "place" and gap == " " and text[end:][:1].isupper())
        ):
            cuts.append((start, end))
    return cuts


def _unwrap(spans: Cell) -> Cell:
    """Put a field that ran over several lines on one."""
    space = writing_of(text_of(spans)).space
    return [
        replace(span, text=re.sub(r"\s*[\n\t]\s*", space, span.text).replace(" : ", ": "))
        for span in spans
    ]
