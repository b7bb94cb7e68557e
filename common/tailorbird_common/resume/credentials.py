"""Whether a licence or a certificate is still in force. The entailment model knows no dates."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.dates import find_period
from tailorbird_common.language.lexicon import LEXICON
from tailorbird_common.language.vocabulary import TermKind
from tailorbird_common.language.words import fold

_EXPIRY = re.compile(rf"{LEXICON.regex('expiry')}[^,，;；|)）]*")
_EXPIRED = re.compile(LEXICON.regex("expired"))
_NEXT_ITEM, _NEXT_GROUP = re.compile("[,，、]"), re.compile("[;；。]")


class _Expiry(NamedTuple):
    start: int
    end: int
    has_passed: bool


def has_lapsed(line: str, today: date, name: str = "") -> bool:
    """Whether the line says that a credential has run out. With a name, that credential."""
    start = max(line.find(name), 0)
    expiries = (each for each in _expiries(line, today) if each.start >= start)
    if not name:
        return any(each.has_passed for each in expiries)
    own = next(expiries, None)
    return own is not None and own.has_passed and not _tells_of_another(line[start : own.start])


def without_later_expiry(line: str, today: date) -> str:
    """The model may take "expires 2099" for a lapse."""
    for start, end, has_passed in reversed(list(_expiries(line, today))):
        if start and not has_passed:
            line = (line[:start].rstrip(" ,，;；") + line[end:]).replace("()", "")
    return line


def _expiries(line: str, today: date) -> Iterator[_Expiry]:
    for found in _EXPIRY.finditer(fold(line)):
        period = find_period(line[found.start() : found.end()])
        if period and (end := period.end or period.start):
            yield _Expiry(*found.span(), end < today.isoformat()[: len(end)])
        elif _EXPIRED.match(found[0]):
            yield _Expiry(*found.span(), has_passed=True)


def _tells_of_another(text: str) -> bool:
    """Whether a list goes on to its next credential. An issuer or a state is none."""
    _, *rest = _NEXT_ITEM.split(text, maxsplit=1)
    later = (at.term.kind for part in rest for at in analyse(part).terms)
    return TermKind.LICENCE in later or _NEXT_GROUP.search(text.rstrip(" ;；")) is not None
