"""An entry's body. What is plainly a list gets bullets, and a grid of skills becomes one line."""

from dataclasses import replace
from itertools import groupby

from tailorbird.v1.resume_pb2 import Entry, Line, Section, SectionKind
from tailorbird_common.language.dates import is_period
from tailorbird_common.language.lists import split_list
from tailorbird_common.language.words import split_sentences
from tailorbird_common.language.writing import COLONS, writing, writing_of
from tailorbird_common.resume.json_resume import SKILL_LEVEL
from tailorbird_common.resume.references import is_note_on_references
from tailorbird_common.resume.walk import EXPERIENCE
from tailorbird_rewriter.export.outline.lines import (
    BULLET,
    Cell,
    LineKind,
    OutlineLine,
    Span,
    embolden,
    join,
    number_of,
    spans_of,
    split,
    text_of,
    width_of,
)

_SKILLS = (SectionKind.SECTION_KIND_SKILLS, SectionKind.SECTION_KIND_LANGUAGES)
_PROSE = (SectionKind.SECTION_KIND_SUMMARY, SectionKind.SECTION_KIND_OTHER)
_STOPS = (".", "。", ";", "；", "!", "！")
_WIDEST_SKILL = 48
_FEWEST_FOR_ONE_LINE = 4


def body_lines(section: Section, entry: Entry, language: str) -> list[OutlineLine]:
    lines = [line for line in map(_line, entry.body) if line.cells]
    note = []
    is_list = section.kind not in (*EXPERIENCE, *_PROSE)
    if is_list and lines and is_note_on_references(text_of(lines[-1].cells[0])):
        note = [replace(lines.pop(), kind=LineKind.PARAGRAPH, marker="", opens_entry=True)]
    if section.kind in _SKILLS:
        # If one row of a table has a label before its list, the first column is one of labels.
        is_table = any(_label_of(line.cells) == text_of(line.cells[0]) for line in lines)
        lines = _as_one_line([_labelled(line, is_table) for line in lines], language)
    lines = _with_bullets(section, entry, lines) + note
    if lines and not entry.heading:
        lines[0] = replace(lines[0], opens_entry=True)
    return lines


def _line(line: Line) -> OutlineLine:
    """Dates that stand apart, as an award's often do, are set flush right."""
    cells = split(spans_of(line))
    narrow = (cell for cell in cells if width_of(text_of(cell)) < _WIDEST_SKILL)
    dates = [cell for cell in narrow if is_period(text_of(cell))]
    is_dated = len(cells) == 2 and len(dates) == 1
    if is_dated:
        cells.sort(key=lambda cell: cell in dates)
    marker = number_of(line) or (BULLET if line.marker else "")
    kind = LineKind.ITEM if marker else LineKind.PARAGRAPH
    return OutlineLine(kind, cells, marker, is_spread=is_dated)


def _label_of(cells: list[Cell]) -> str:
    return split_list(text_of(join(cells, "\t"))).label


def _labelled(line: OutlineLine, is_table: bool) -> OutlineLine:
    """A line of skills with its label in bold, and each level beside the skill that it rates."""
    if line.is_spread:
        return line
    cells: list[Cell] = []
    for cell in line.cells:
        if cells and SKILL_LEVEL.fullmatch(f" {text_of(cell)}"):
            opening, closing = writing_of(text_of(cell)).brackets
            cells[-1] = [*cells[-1], Span(opening), *cell, Span(closing)]
        else:
            cells.append(cell)
    label = _label_of(cells) or (text_of(cells[0]) if is_table and len(cells) == 2 else "")
    if not label:
        return replace(line, cells=cells)
    first, *others = cells
    if others and text_of(first).rstrip(":： ") == label:
        colon = " " if text_of(first).endswith(COLONS) else writing_of(label).colon
        first = [*first, Span(colon), *others.pop(0)]
    joined = join([first, *others], writing_of(label).list_separator)
    return replace(line, cells=[embolden(joined, label)])


def _as_one_line(lines: list[OutlineLine], language: str) -> list[OutlineLine]:
    """The cells of a grid, or a column of single skills, as one line."""
    tidy, marks = [], writing(language)
    for is_bare, group in groupby(lines, _holds_bare_skills):
        run = list(group)
        cells = [cell for line in run for cell in line.cells]
        if is_bare and (len(cells) >= _FEWEST_FOR_ONE_LINE or len(cells) > len(run)):
            has_commas = any(split_list(text_of(cell)).separator for cell in cells)
            separator = marks.group_separator if has_commas else marks.list_separator
            run = [OutlineLine(LineKind.PARAGRAPH, [join(cells, separator)])]
        tidy += run
    return tidy


def _holds_bare_skills(line: OutlineLine) -> bool:
    texts = list(map(text_of, line.cells))
    return (
        not line.is_spread
        and not any(span.strong for span in line.cells[0])
        and (len(texts) > 1 or len(split_list(texts[0]).items) < 3)
        and all(width_of(text) <= _WIDEST_SKILL for text in texts)
        and not any(text.endswith(COLONS + _STOPS) for text in texts)
    )


def _with_bullets(section: Section, entry: Entry, lines: list[OutlineLine]) -> list[OutlineLine]:
    marked: list[OutlineLine] = []
    for is_bare, group in groupby(lines, _may_take_a_bullet):
        run = list(group)
        later = lines[len(marked) + len(run) :]
        if is_bare and _is_list(section, entry, run, marked, later):
            run = [replace(line, kind=LineKind.ITEM, marker=BULLET) for line in run]
        marked += run
    return marked


def _may_take_a_bullet(line: OutlineLine) -> bool:
    return not line.marker and not text_of(line.cells[-1]).endswith(COLONS)


def _is_list(
    section: Section,
    entry: Entry,
    run: list[OutlineLine],
    earlier: list[OutlineLine],
    later: list[OutlineLine],
) -> bool:
    texts = [text_of(line.cells[0]) for line in run]
    has_bullets = any(line.marker for line in earlier + later)
    if section.kind in EXPERIENCE and entry.heading:
        # A line before an entry's bullets describes the entry, or heads a part of it.
        if later and later[0].marker:
            return len(run) > 2
        bodies = (each.body for each in section.entries)
        return len(run) > 1 or any(line.marker or body[1:] for body in bodies for line in body)
    # Where titles alternate with sentences, the lines are not of one kind.
    are_alike = len({text.endswith(_STOPS) for text in texts}) == 1
    if section.kind in _PROSE:
        are_single = all(len(split_sentences(text)) == 1 for text in texts)
        if has_bullets and are_single and section.kind == SectionKind.SECTION_KIND_OTHER:
            return all(width_of(text) > _WIDEST_SKILL for text in texts)
        return are_alike and are_single and len(run) > 2 and not any(b.cells[1:] for b in run)
    return (are_alike and len(run) > 1) or (has_bullets and section.kind in _SKILLS)
