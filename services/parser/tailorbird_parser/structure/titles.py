"""What a section's title says that it holds."""

import re
from functools import lru_cache

from tailorbird_common.language.words import HAN, fold, has_chinese
from tailorbird_parser.structure.cues import without_brackets
from tailorbird_parser.structure.lexicon import heading_kinds, key_of, words_of

_LONGEST_TITLE = 64
# Numbering, or an icon that was read as a letter.
_ORNAMENT = re.compile(r"^(?:[一二三四五六七八九十]、|\d{1,2}[.、)]?\s*|\S\s+(?=\S\S)|my\s)", re.I)
_JOINER = re.compile(r"\s*(?:[&/,+、|与及和]|\band\b)\s*", re.IGNORECASE)
_NOT_CHINESE = re.compile(f"[^{HAN}/、]")
_LETTER_SPACED = re.compile(r"(?:\b\w{1,2} ){3}")
# "Volunteer Experience" is not work, whichever word comes first.
_OVERRULES_WORK = ("projects", "volunteer", "education")


@lru_cache(maxsize=4096)
def title_kind(text: str) -> str | None:
    """The kind of a title in data/headings.toml, or of several joined by "and"."""
    if len(text) > _LONGEST_TITLE or text.endswith((".", "。", ",")):
        return None
    titles = heading_kinds("titles")
    plain = _ORNAMENT.sub("", without_brackets(text))
    if kind := titles.get(key_of(text)) or titles.get(key_of(plain)):
        return kind
    if has_chinese(plain) and not re.search(r"\d|[:：]\s*\S", plain):
        # A Chinese title often has its English beside it.
        if words_of(plain) and not _kind_by_words(re.sub(f"[{HAN}]", " ", plain)):
            beside = "".join(words_of(plain))
            if beside not in titles and not re.search("info|eval|assess|intent|self|job", beside):
                return None
        plain = _NOT_CHINESE.sub("", plain)
    kinds = [titles.get(key_of(part)) for part in _JOINER.split(plain) if part]
    if not kinds or None in kinds:
        return None
    return "skills" if "skills" in kinds and kinds[0] not in ("work", "education") else kinds[0]


def guess_kind(text: str) -> str | None:
    """The kind that a title's words suggest, known title or not."""
    return title_kind(text) or _kind_by_words(text)


def _kind_by_words(text: str) -> str | None:
    known = heading_kinds("words")
    if has_chinese(text) or _LETTER_SPACED.search(text):
        key = key_of(text)
        words = sorted((word for word in known if word in key), key=key.index)
    else:
        words = [word for word in re.findall("[a-z]+", fold(text)) if word in known]
    kinds = [known[word] for word in words]
    if "work" in kinds and not _JOINER.search(text):
        others = [kind for kind in kinds if kind in _OVERRULES_WORK]
        return others[0] if others else "skills" if kinds[-1] == "skills" else "work"
    return kinds[0] if kinds else None
