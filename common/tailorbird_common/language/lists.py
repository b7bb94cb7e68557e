"""Lines that list things, such as "Languages: Python, Go (daily), SQL"."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from tailorbird_common.caching import text_cache
from tailorbird_common.language.lexicon import LEXICON

_LABEL = re.compile(r"(?P<label>[^:：,，;；、|\t]{1,40}?)\s*(?::(?!//)|：)\s*(?=\S)")
_CELL_LABEL = re.compile(r"(?P<label>[^:：,，;；、|·•\t]{1,40})\t(?=[^\t]*[,，;；、|·•][^\t]*$)")
# A slash separates items only between spaces: "CI/CD" is one thing.
_SEPARATOR = re.compile(r"\s*(?:,(?!\d{3}\b)|[，;；、|｜•·∙⋅●▪■◆\t])\s*|\s+[/>]\s+")
_BRACKETED = re.compile(r"[(（\[][^()（）\[\]]*[)）\]]")
_CONJUNCTION = re.compile(rf"(?:{LEXICON.regex('before_last_item')}|&)\s+")
# In brackets, a grade such as "(basic)" is one item's own.
ASIDE = re.compile(r"\s*[(（][^()（）]*[)）]")
# Such words grade the items after them, which must then stay where they are.
LEVEL = re.compile(f"[<>=]|{LEXICON.regex('grades_items')}")


@dataclass(frozen=True)
class ListItem:
    """One thing in a list; `text` is `line[start:end]`."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class ListLine:
    """`label` has no colon, and may be empty. `separator` is the commonest one, as written."""

    label: str
    items: tuple[ListItem, ...]
    separator: str


@text_cache(1_000)
def split_list(text: str) -> ListLine:
    """Split a line at its separators, but never inside brackets.

    A line that is no list gives one item and an empty separator.
    """
    masked = _BRACKETED.sub(lambda match: "_" * len(match[0]), text)
    labelled = _LABEL.match(masked) or _CELL_LABEL.match(masked)
    label = text[: labelled.end("label")].strip() if labelled else ""
    start = labelled.end() if labelled else 0
    separators = list(_SEPARATOR.finditer(masked, start))
    commonest = Counter(match[0] for match in separators).most_common(1)
    items = tuple(_items(text, start, separators))
    return ListLine(label, items, commonest[0][0] if len(items) > 1 else "")


def _items(text: str, start: int, separators: list[re.Match[str]]) -> Iterator[ListItem]:
    starts = [start, *(match.end() for match in separators)]
    ends = [*(match.start() for match in separators), len(text.rstrip(" .。"))]
    for begin, end in zip(starts, ends, strict=True):
        if begin > start and (conjunction := _CONJUNCTION.match(text, begin, end)):
            begin = conjunction.end()
        if item := text[begin:end].strip():
            begin = text.index(item, begin)
            yield ListItem(item, begin, begin + len(item))
