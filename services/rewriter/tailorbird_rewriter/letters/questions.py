"""What a form's question asks: its parts, which are about experience, and which are answered."""

import re

from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.encoder import load_encoder
from tailorbird_common.language.words import fold
from tailorbird_rewriter.drafting.similarity import share_in
from tailorbird_rewriter.letters.options import without_limits
from tailorbird_rewriter.letters.wording import examples

_NEXT_PART = re.compile(r"[;；]|, and (?:also )?| and (?=wh|how\b)|，(?:并且?|以及)")
_NEXT_ITEM = re.compile(r" and |[,、和及与并]")
_SHARE_ANSWERED = 0.5


def parts_of(question: str) -> list[str]:
    parts = []
    for sentence in analyse(without_limits(question)).sentences:
        mark = sentence.text[-1] * sentence.text.endswith(("?", "？"))
        pieces = (at.strip(" ,，.。?？") for at in _NEXT_PART.split(sentence.text))
        parts += [piece + mark for piece in pieces if re.search(r"\w\w", piece)]
    return parts or [question]


def open_parts(question: str, own_words: str) -> list[str]:
    """The user's words are taken for the whole answer only if one thing is asked."""
    parts = parts_of(question)
    is_one_thing = len(parts) == len(_items(parts[0])) == 1
    if own_words and is_one_thing and not is_about_experience(parts[0]):
        return []
    return [
        part
        for part in parts
        if any(share_in(at, own_words) <= _SHARE_ANSWERED for at in _items(part))
    ]


def is_about_experience(part: str) -> bool:
    """Whether it is nearer in meaning to a question that a resume answers than to any other."""
    encoder = load_encoder()
    [meaning] = encoder.encode([part])
    work, other = (max(encoder.encode(examples(at)) @ meaning) for at in ("experience", "personal"))
    return bool(work > other)


def _items(part: str) -> list[str]:
    return [at for at in _NEXT_ITEM.split(fold(part)) if at.strip()] or [part]
