"""Keeping the columns of a retyped heading. In a text box, a tab looks like a space."""

import re
from collections import Counter

from tailorbird_common.language.dates import is_period, locate_period

_LONGEST_HEADING = 300
# Beside a separator that the user typed, a space is only a space.
_SPACE = re.compile(r"(?<![\s,，、|｜·•–—-])\s+(?![\s|｜·•–—-])|\s*\t\s*")
_WORD = re.compile(r"[A-Za-z]+|\d+|\w")


def restore_tabs(old: str, new: str) -> str:
    """The new text, with a tab in place of the white space that stands where the old had one."""
    if "\t" not in old or max(len(old), len(new)) > _LONGEST_HEADING:
        return new
    olds, cells = old.split("\t"), []
    if new.count("\t") >= old.count("\t"):
        return new
    for place in range(1, len(olds)):
        if gap := _find_column_break(olds[place - 1], olds[place:], new):
            cells.append(new[: gap.start()])
            new = new[gap.end() :]
    return "\t".join([*cells, new])


def _find_column_break(left: str, later: list[str], text: str) -> re.Match[str] | None:
    spaces, dates, right = list(_SPACE.finditer(text)), locate_period(text), " ".join(later)
    if is_period(left):
        return next((at for at in spaces if dates and at.start() == dates.end), None)
    if is_period(later[0]):
        return next((at for at in spaces if dates and at.end() == dates.start), None)

    def rank(space: re.Match[str]) -> tuple[int, bool, int]:
        shared = _shared(left, text[: space.start()]) + _shared(right, text[space.end() :])
        return shared, space[0] != " ", space.start()

    # One of the columns may have been deleted.
    least = max(_shared(left, text), _shared(right, text), 1)
    return max((at for at in spaces if rank(at)[0] >= least), key=rank, default=None)


def _shared(one: str, other: str) -> int:
    return (Counter(_WORD.findall(one)) & Counter(_WORD.findall(other))).total()
