"""The clues to whether a new word rewords the source or adds to it.

Paraphrase puts a like word in the place of one that it drops. Invention brings an unlike word,
often in a phrase of its own, or puts one thing of a kind in the place of another.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from tailorbird_common.language.words import has_chinese
from tailorbird_rewriter.facts.grounds import Grounds
from tailorbird_rewriter.facts.passage import Word
from tailorbird_rewriter.facts.quantities import RELATIVE
from tailorbird_rewriter.facts.support import find_glosses

if TYPE_CHECKING:
    from tailorbird_common.language.encoder import Vector

Clues = dict[str, float]
_Found = Iterator[tuple[str, float]]

_LIST_JOINT = re.compile(r"\s*(?:[,，;；、与和及并]|\band\b|\.\s)\s*")
_JOINT_AT_END = re.compile(f"{_LIST_JOINT.pattern}$")
_PROPER_NOUN_TAGS = ("nr", "ns", "nt", "nz")
_NEAR_A_NUMBER = 4


def gather_clues(grounds: Grounds) -> dict[Word, Clues]:
    """The clues about each word of the rewrite that is not itself in the source."""
    scene = _Scene(grounds)
    return {word: scene.clues(word) for word in scene.new_words}


class _Scene:
    """What the clues about all the words of one rewrite have in common."""

    def __init__(self, grounds: Grounds) -> None:
        self._grounds, self._rewrite = grounds, grounds.rewrite
        self._words = [word for word in grounds.rewrite.words if not word.is_grammar]
        self._source = [word for word in grounds.source.words if not word.is_grammar]
        self._dropped = [word for word in self._source if not grounds.uses(word)]
        self.new_words = [word for word in self._words if self._is_new(word)]
        self._novel = set(filter(grounds.is_novel, self.new_words))
        self._anchors = set(self._find_anchors())
        self._glosses = find_glosses(grounds)

    def _is_new(self, word: Word) -> bool:
        # A number that has support supports its "cutting" or "raising".
        is_measured = "outcome" in word.marks and any(
            each.quantity for each in self._rewrite.clause_of(word)
        )
        return not (self._grounds.same[word] or word.quantity or is_measured)

    def _find_anchors(self) -> Iterator[Word]:
        """The words that tie a phrase to the source. A word said once there ties only one."""
        said = Counter[str]()
        for word in self._words:
            said[word.stem] += 1
            is_first_use = said[word.stem] <= len(self._grounds.same[word])
            if word.quantity or (word.is_content and is_first_use):
                yield word

    def clues(self, word: Word) -> Clues:
        """Each clue has one weight for a novel word, and another for a listed or general one."""
        found = [*self._of_meaning(word), *self._of_phrase(word), *self._of_slot(word)]
        if has_chinese(word.text):
            found += self._of_characters(word)
        group = "novel" if word in self._novel else "mild"
        return {f"{group}.{name}": float(value) for name, value in [("base", 1), *found] if value}

    def _of_meaning(self, word: Word) -> _Found:
        yield "likeness", _likeness(word, self._source)
        yield "likeness_to_dropped", _likeness(word, self._dropped)
        yield "listed", bool(self._grounds.origins[word])
        yield "echo", self._grounds.echoes(word)
        yield "everyday", bool(word.takes)
        yield "verb", _is_action(word)
        yield (
            "clipped",
            word.text.isascii()
            and any(
                len(each.stem) > 1 and word.stem.startswith(each.stem) for each in self._dropped
            ),
        )
        yield (
            "new_term",
            word.mention is not None
            and not any(
                self._grounds.origins[each] for each in self._words if each.mention is word.mention
            ),
        )

    def _of_phrase(self, word: Word) -> _Found:
        rewrite, text = self._rewrite, self._rewrite.text
        clause = rewrite.clause_of(word)
        phrase = [each for each in clause if each.phrase == word.phrase]
        is_loose = self._anchors.isdisjoint(phrase)
        is_baseless = not any(self._grounds.origins[each] for each in phrase if not each.is_grammar)
        is_item = bool(
            "and" in phrase[0].marks
            or _JOINT_AT_END.search(text, 0, phrase[0].start)
            or _LIST_JOINT.match(text, phrase[-1].end)
        )
        joints = [len(_LIST_JOINT.findall(each)) for each in (self._grounds.source.text, text)]
        yield "loose_phrase", is_loose
        yield "loose_clause", self._anchors.isdisjoint(clause)
        yield "loose_item", is_loose and is_item
        yield "loose_ending", is_loose and word.phrase == rewrite.words[-1].phrase
        yield "baseless_item", is_loose and is_baseless and is_item
        yield "longer_list", is_item and joints[1] > joints[0]
        yield (
            "bare_outcome",
            not any(each.quantity for each in clause)
            and any("outcome" in each.marks for each in [*rewrite.before(word), word]),
        )
        yield "gloss", word in self._glosses
        yield "novel_company", any(each in self._novel for each in phrase if each is not word)
        yield "nothing_dropped", not any(each.is_content for each in self._dropped)
        yield (
            "new_metric",
            self._has_lost_metric()
            and any(each.quantity for each in rewrite.after(word)[:_NEAR_A_NUMBER]),
        )

    def _has_lost_metric(self) -> bool:
        """Whether the word just before a percentage of the source is gone."""
        source = self._grounds.source
        for number, quantity in source.numbers:
            before = [w for w in source.before(number) if w.is_content and "change" not in w.marks]
            if quantity.dimension in RELATIVE and before and before[-1] in self._dropped:
                return True
        return False

    def _of_slot(self, word: Word) -> _Found:
        """Compare the word with what stood beside its neighbours in the source."""
        before, after = (_neighbour(self._words, word, step) for step in (-1, 1))
        old_modifiers = self._displaced(word, after, -1)
        replaced = self._displaced(word, before, 1) + old_modifiers
        yield (
            "head",
            before in self._anchors and before is not None and before.phrase == word.phrase,
        )
        yield "replaces_term", any(each.mention for each in replaced)
        yield "replaces_acronym", any(each.text.isupper() for each in self._dropped)
        if _is_action(word):
            yield "paired_verb", self._is_paired(before, word) or self._is_paired(word, after)
            yield "replaces_verb", any(each.is_verb or each is self._source[0] for each in replaced)
        else:
            yield "replaces_modifier", any(w.is_content and not w.is_verb for w in old_modifiers)

    def _is_paired(self, first: Word | None, second: Word | None) -> bool:
        """Whether two verbs share one object, as in "reported and repaired leaks"."""
        if not (first and second and _is_action(first) and _is_action(second)):
            return False
        return self._rewrite.text[first.end : second.start] == " and "

    def _displaced(self, word: Word, neighbour: Word | None, step: int) -> list[Word]:
        if not neighbour or neighbour.clause != word.clause:
            return []
        origins = [each for each in self._grounds.same[neighbour] if each in self._source]
        beside = [_neighbour(self._source, origin, step) for origin in origins]
        return [each for each in self._dropped if each in beside]

    def _of_characters(self, word: Word) -> _Found:
        known = "".join(passage.text for passage in self._grounds.passages)
        dropped = "".join(each.text for each in self._dropped)
        tag = _tags(self._rewrite.text)[word.start]
        yield "chinese", 1
        yield "chinese_verb", tag.startswith("v")
        yield "proper_noun", tag in _PROPER_NOUN_TAGS
        yield "shared_characters", sum(each in known for each in word.text) / len(word.text)
        yield "dropped_characters", any(each in dropped for each in word.text)
        # 铣床 is to 车床 as one thing of a kind is to another.
        yield (
            "replaces_sibling",
            any(len(each.text) > 1 and each.text[-1] == word.text[-1] for each in self._dropped),
        )


@lru_cache(maxsize=16)
def _tags(text: str) -> list[str]:
    """For each character of Chinese text, its word's part of speech."""
    import rjieba

    return [tag for word, tag in rjieba.tag(text) for _ in word]


def _is_action(word: Word) -> bool:
    return word.is_verb or word.text.endswith("ing")


def _neighbour(words: list[Word], word: Word, step: int) -> Word | None:
    index = words.index(word) + step
    return words[index] if 0 <= index < len(words) else None


def _likeness(word: Word, others: list[Word]) -> float:
    return max((float(_vector(word.text) @ _vector(each.text)) for each in others), default=0)


@lru_cache(maxsize=20_000)
def _vector(word: str) -> "Vector":
    # Always the built-in encoder: the weights are fitted to it.
    from tailorbird_common.language.encoder import load_encoder

    vector: Vector = load_encoder().encode([word])[0]
    return vector
