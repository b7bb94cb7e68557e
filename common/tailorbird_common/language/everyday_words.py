"""Tells a name, such as Go, R or Excel, from the everyday word that is spelt the same."""

import re

from tailorbird_common.language.lexicon import LEXICON
from tailorbird_common.language.words import has_chinese

_SEPARATOR = r"[,;/|、，；·•&]"
_CONJUNCTION = LEXICON.regex("conjunction")
_LIST_GAP = re.compile(rf"\s*(?:{_SEPARATOR}\s*{_CONJUNCTION}?|{_CONJUNCTION}|[(（:：+])\s*", re.I)
_ITEM_OPENS = re.compile(rf"(?:^|\n|{_SEPARATOR}|[:：(（]|{_CONJUNCTION})[ \t*-]*\Z")
_ITEM_CLOSES = re.compile(rf"[ \t]*(?:$|\n|{_SEPARATOR}|[.。](?!\w)|[(（)）]|{_CONJUNCTION})")
_SENTENCE_OPENS = re.compile(r"(?:^|[.!?\n•])[\s*-]*\Z")
_CUE_BEFORE = re.compile(rf"{LEXICON.regex('before_name')}\Z", re.I)
_CUE_AFTER = re.compile(LEXICON.regex("after_name"), re.I)
_SKILL_BEFORE = re.compile(rf"{LEXICON.regex('surely_before_name')}\Z", re.I)
_SKILL_AFTER = re.compile(LEXICON.regex("surely_after_name"), re.I)
_OTHER_SENSE_AFTER = re.compile(LEXICON.regex("after_other_sense"))
_LOOK_BACK = 24


def is_list_gap(gap: str) -> bool:
    """Whether this is all that stands between two items of a list, or its label and the first."""
    return _LIST_GAP.fullmatch(gap) is not None


def is_meant_as_name(name: str, text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]` is `name`, going by its capitals and the words around it."""
    words, before = text[start:end], text[max(0, start - _LOOK_BACK) : start]
    if _OTHER_SENSE_AFTER.match(text, end):
        return False
    if len(name) > len("Go") and (_SKILL_BEFORE.search(before) or _SKILL_AFTER.match(text, end)):
        return True
    is_item = bool(_ITEM_OPENS.search(before) and _ITEM_CLOSES.match(text, end))
    if name == name.lower():
        # With no capital to go by, it counts only in a list: "Skills: training, payroll".
        return is_item
    if has_chinese(before[-2:] + text[end : end + 2]):
        return True
    if words not in (name, name.upper()):
        return bool(
            len(name) > len("Go") and _CUE_BEFORE.search(before) and _ITEM_CLOSES.match(text, end)
        )
    if is_item or _CUE_BEFORE.search(before) or _CUE_AFTER.match(text, end):
        return True
    return len(name) > 1 and (name.isupper() or not _SENTENCE_OPENS.search(before))
