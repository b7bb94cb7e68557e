"""How a text has changed, word by word."""

from difflib import SequenceMatcher

from tailorbird.v1.edit_pb2 import WordDiff
from tailorbird_common.language.words import split_words

# Matching takes cubic time at worst, so longer texts are shown as replaced whole.
_MOST_TOKENS = 500
_MOST_CHANGES = 3


def word_diff(before: str, after: str) -> WordDiff:
    old, new = _tokens(before), _tokens(after)
    if max(len(old), len(new)) > _MOST_TOKENS:
        old, new = [before], [after]
    diff = WordDiff(hunks=[WordDiff.Hunk()])
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    for place, (tag, old_start, old_end, new_start, new_end) in enumerate(steps):
        removed, added = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        # Two changes with only a space or a comma between them read better as one.
        is_gap = 0 < place < len(steps) - 1 and not any(map(str.isalnum, added))
        if tag != "equal" or is_gap:
            diff.hunks[-1].removed += removed
            diff.hunks[-1].added += added
        elif place:
            diff.hunks.add(kept=added)
        else:
            diff.hunks[0].kept = added
    changes = [hunk.added for hunk in diff.hunks if hunk.removed or hunk.added]
    diff.is_rewrite = len(changes) > _MOST_CHANGES or 2 * len("".join(changes)) > len(after)
    return diff


def _tokens(text: str) -> list[str]:
    """Each word, and each character between the words."""
    tokens: list[str] = []
    end = 0
    for word in split_words(text):
        tokens += [*text[end : word.start], word.text]
        end = word.end
    return [*tokens, *text[end:]]
