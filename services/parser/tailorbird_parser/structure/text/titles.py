"""What a section's title says that it holds."""

import re
from functools import lru_cache

from tailorbird_common.language.words import HAN, fold, has_chinese, split_sentences
from tailorbird_parser.lexicon import key_of, labels, regex, section_kinds, words_of
from tailorbird_parser.structure.text.classify import without_brackets

MAIN_KINDS = ("work", "education")
KINDS_WITH_ENTRIES = (*MAIN_KINDS, "projects", "volunteer")

_LONGEST_TITLE = 64
_RULE_MARKS = " \t_-=*─—"
_NUMBERING = r"\d{1,2}[.、)]?\s*"
_ICON_READ_AS_A_LETTER = r"\S\s+(?=\S\S)"
_ORNAMENT = re.compile(rf"^(?:{_NUMBERING}|{_ICON_READ_AS_A_LETTER}|{regex('title_prefix')})")
_JOINER = re.compile(rf"\s*(?:[&/,+、|]|{regex('title_joiner')})\s*")
_NOT_CHINESE = re.compile(f"[^{HAN}/、&]")
_HAS_A_VALUE = re.compile(r"\d|[:：]\s*\S")
_LETTER_SPACED = re.compile(r"(?:\b\w{1,2} ){3}")
# "Volunteer Experience" is not work, whichever word comes first.
_OVERRULES_WORK = ("projects", "volunteer", "education")


@lru_cache(maxsize=4096)
def title_kind(text: str) -> str | None:
    """The kind of a title that the lexicon lists, or of several joined by "and"."""
    text = text.strip(_RULE_MARKS)
    if len(text) > _LONGEST_TITLE or text.endswith((".", "。", ",")):
        return None
    plain = _ORNAMENT.sub("", without_brackets(text))
    if kind := _listed_kind(text) or _listed_kind(plain):
        return kind
    kinds = [_listed_kind(part) for part in title_parts(plain)]
    if not kinds or None in kinds:
        return None
    return next((kind for kind in ("work", "education", "skills") if kind in kinds), kinds[0])


def is_title_after_sentence(above: str, text: str) -> bool:
    """Whether the text is a known title, and the line above it ends a sentence."""
    if not (above.endswith((".", "!", "?")) and title_kind(text)):
        return False
    # The stop of "incl." ends nothing.
    return split_sentences(f"{above} {text.upper()}")[-1].start > len(above)


def _listed_kind(text: str) -> str | None:
    titles, key = section_kinds("titles"), key_of(text)
    # Alone, "Position" or "Degree" is more often a label than a title.
    is_label = key in labels("entry")
    return titles.get(key) or (None if is_label else titles.get(f"{key}s"))


def title_parts(text: str) -> list[str]:
    """The titles in "Skills & Interests", without any translation."""
    if has_chinese(text) and _is_bilingual(text):
        text = _NOT_CHINESE.sub("", text)
    return [part for part in _JOINER.split(text) if part]


def guess_kind(text: str) -> str | None:
    """The kind that a title's words suggest, known title or not."""
    return title_kind(text) or _kind_by_words(text)


def _is_bilingual(text: str) -> bool:
    """Whether the Latin words could be a translation, unlike those of "Python 项目"."""
    english = " ".join(words_of(text))
    if _HAS_A_VALUE.search(text):
        return False
    is_short = len(_NOT_CHINESE.sub("", text)) < 4 or "\t" in text
    return not is_short or bool(guess_kind(english)) or english.endswith(("tion", "ment", "info"))


def _kind_by_words(text: str) -> str | None:
    known = section_kinds("title_words")
    if has_chinese(text) or _LETTER_SPACED.search(text):
        key = key_of(text)
        words = sorted((word for word in known if word in key), key=key.index)
    else:
        words = [word for word in re.findall("[a-z]+", fold(text)) if word in known]
    kinds = sorted((known[word] for word in words), key=lambda kind: kind == "vague")
    if "work" not in kinds or _JOINER.search(text):
        return kinds[0] if kinds else None
    if kinds[-1] in ("skills", "awards", "other"):
        return kinds[-1]
    return next((kind for kind in kinds if kind in _OVERRULES_WORK), "work")
