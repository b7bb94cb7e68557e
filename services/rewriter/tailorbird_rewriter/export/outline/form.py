"""A header that is a form, in which each label has a cell of its own before its value."""

import re
from collections.abc import Callable
from functools import partial

from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.language.words import HAN
from tailorbird_common.resume.person_labels import field_labelled
from tailorbird_rewriter.export.outline.lines import Cell, Span, join, spans_of, split, text_of
from tailorbird_rewriter.export.wording import WORDING

# Spread out to the width of the longer labels, or with a colon.
_SET_AS_LABEL = re.compile(rf"[{HAN}](?: [{HAN}]){{1,3}}|[{HAN} ]{{2,8}}[:：]")


def with_labels_joined(resume: Resume) -> list[Cell]:
    """The header's lines, with each label of a form joined to its value, as in "性别：女"."""
    lines = list(map(spans_of, resume.header))
    form = WORDING.of(resume.language).get("form")
    if not form:
        return lines
    rows = [
        [cell for cell in split(line) if not re.fullmatch(form["photo"], _without_spaces(cell))]
        for line in lines
    ]
    is_known_label = partial(_is_known_label, form["other_label"])
    if any(is_known_label(cell) for row in rows for cell in row[:-1]):
        name = "".join(resume.person.name.split())
        rows = [_paired(row, name, is_known_label) if row[1:] else row for row in rows]
    return [join(row, "\t") for row in rows]


def _paired(row: list[Cell], name: str, is_known_label: Callable[[Cell], bool]) -> list[Cell]:
    """Each label joined to its value. A label with no value is left out."""
    paired, rest = [], list(row)
    while rest:
        cell = rest.pop(0)
        label, is_known = _without_spaces(cell).rstrip(":："), is_known_label(cell)
        is_label = is_known or (_SET_AS_LABEL.fullmatch(text_of(cell)) and label != name)
        if is_label and rest and not is_known_label(rest[0]):
            value, lead = rest.pop(0), f"{label}："
            paired.append(value if text_of(value).startswith(lead) else [Span(lead), *value])
        elif not is_known:
            paired.append(cell)
    return paired


def _is_known_label(other_label: str, cell: Cell) -> bool:
    """A link may be worded like a label, as "GitHub" is."""
    text = _without_spaces(cell)
    is_label = field_labelled(text) or re.fullmatch(other_label, text)
    return bool(is_label) and not any(span.url for span in cell)


def _without_spaces(cell: Cell) -> str:
    return "".join(text_of(cell).split())
