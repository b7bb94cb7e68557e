"""The clues to whether a new word rewords the source or adds to it.

Paraphrase puts a like word in the place of one that it drops. Invention brings an unlike word,
often in a phrase of its own, or puts one thing of a kind in the place of another.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from tailorbird_common.language.encoder import Vector, load_encoder
from tailorbird_common.language.vocabulary import TermKind
from tailorbird_common.language.words import has_chinese
from tailorbird_rewriter.facts.grounds import Grounds
from tailorbird_rewriter.facts.passage import Word
from tailorbird_rewriter.facts.quantities import RELATIVE
from tailorbird_rewriter.facts.support import find_glosses

Clues = dict[str, float]
_Found = Iterator[tuple[str, float]]

_JUDGED_AS_STANCE = {
    "shared",
    "together",
    "pending",
    "unfinished",
    "cautious",
    "novice",
    "trial",
    "free",
}
_LIST_GOES_ON = re.compile(r"\s*(?:[,、与和及]|and\b)")
_LIST_WENT_ON = re.compile(r"(?:[,、，;；]|并)\s*$")
_NEAR_A_NUMBER = 4


def gather_clues(grounds: Grounds) -> dict[Word, Clues]:
    """The clues about each word of the rewrite that is not itself in the source."""
    words = [
        word
        for word, same in grounds.same.items()
        if not (same or word.is_grammar or word.quantity)
    ]
    scene = _Scene(grounds) if words else None
    return {word: scene.clues(word) for word in words if scene}


class _Scene:
    """What the clues about all the words of one rewrite have in common."""

    def __init__(self, grounds: Grounds) -> None:
        self._grounds, self._rewrite = grounds, grounds.rewrite
        self._words = [word for word in grounds.rewrite.words if not word.is_grammar]
        self._source = [word for word in grounds.source.words if not word.is_grammar]
        self._dropped = [word for word in self._source if not grounds.uses(word)]
        self._novel = {word for word in self._words if self._is_novel(word)}
        self._anchors = set(self._find_anchors())
        self._glosses = find_glosses(grounds)
        self._text = "\n".join(passage.text for passage in grounds.passages)

    def _is_novel(self, word: Word) -> bool:
        is_free = self._grounds.origins[word] or word.marks & _JUDGED_AS_STANCE
        return word.is_content and not is_free

    def _find_anchors(self) -> Iterator[Word]:
        """The words that tie a phrase to the source. A word said once there ties only one."""
        said = Counter[str]()
        for word in self._words:
            said[word.stem] += 1
            if word.quantity or (
                word.is_content and said[word.stem] <= len(self._grounds.same[word])
            ):
                yield word

    def clues(self, word: Word) -> Clues:
        """Each clue has one weight for a novel word, and another for a listed or general one."""
        group = "novel" if word in self._novel else "mild"
        found = [
            ("base", 1.0),
            *self._of_meaning(word),
            *self._of_phrase(word),
            *self._of_slot(word),
        ]
        if has_chinese(word.text):
            found += self._of_characters(word)
        return {f"{group}.{name}": float(value) for name, value in found if value}

    def _of_meaning(self, word: Word) -> _Found:
        vector = _vector(word.text)
        yield "likeness", max((_vector(each.text) @ vector for each in self._source), default=0)
        yield (
            "likeness_to_dropped",
            max((_vector(w.text) @ vector for w in self._dropped), default=0),
        )
        yield "specificity", load_encoder().specificity(word.text)
        yield "unknown", not vector.any()
        yield "listed", bool(self._grounds.origins[word])
        yield "light", "light" in word.marks
        yield "everyday", bool(word.takes)
        yield "stance", bool(word.marks & _JUDGED_AS_STANCE)
        yield "term", word.mention is not None and word.mention.term.kind is not TermKind.SOFT_SKILL
        yield (
            "clipped",
            word.text.isascii()
            and any(
                len(each.stem) > 1 and word.stem.startswith(each.stem) for each in self._dropped
            ),
        )
        yield "adverb", word.text.endswith("ly")
        yield "verb", word.is_verb or word.text.endswith("ing")
        if "outcome" in word.marks:
            has_number = any(each.quantity for each in self._rewrite.clause_of(word))
            yield "outcome", not has_number
            yield "first_outcome", not has_number and not self._grounds.marked("outcome", "change")

    def _of_phrase(self, word: Word) -> _Found:
        rewrite, origins = self._rewrite, self._grounds.origins
        clause = rewrite.clause_of(word)
        phrase = [each for each in clause if each.phrase == word.phrase]
        is_loose = self._anchors.isdisjoint(phrase)
        is_baseless = is_loose and not any(origins[w] for w in phrase if not w.is_grammar)
        is_listed = bool(
            "and" in phrase[0].marks
            or _LIST_WENT_ON.search(rewrite.text, 0, phrase[0].start)
            or _LIST_GOES_ON.match(rewrite.text, phrase[-1].end)
        )
        yield "first_word", word is self._words[0]
        yield "loose_phrase", is_loose
        yield "loose_clause", self._anchors.isdisjoint(clause)
        yield "loose_item", is_loose and is_listed
        yield "baseless_item", is_baseless and is_listed
        yield "loose_means", is_loose and "means" in phrase[0].marks
        yield "loose_ending", is_loose and word.phrase == rewrite.words[-1].phrase
        yield "extra_item", is_loose and is_listed and self._has_gained_items(word)
        yield (
            "bare_outcome",
            not any(each.quantity for each in clause)
            and any("outcome" in each.marks for each in rewrite.before(word)),
        )
        yield "novel_company", any(each in self._novel for each in phrase if each is not word)
        yield "gloss", word in self._glosses
        yield "nothing_dropped", not any(each.is_content for each in self._dropped)
        yield (
            "new_metric",
            self._has_lost_metric()
            and any(each.quantity for each in rewrite.after(word)[:_NEAR_A_NUMBER]),
        )

    def _has_gained_items(self, word: Word) -> bool:
        """Whether the source has no phrase left over that this one could be a rewording of."""
        kept = {
            each.phrase for each in self._source if each.is_content and each not in self._dropped
        }
        return all(each.phrase in kept for each in self._dropped if each.is_content)

    def _has_lost_metric(self) -> bool:
        source = self._grounds.source
        return any(
            metric in self._dropped
            for number, quantity in source.numbers
            if quantity.dimension in RELATIVE
            for metric in [
                w for w in source.before(number) if w.is_content and "change" not in w.marks
            ][-1:]
        )

    def _of_slot(self, word: Word) -> _Found:
        """Compare the word with what stood beside its neighbours in the source."""
        before, after = (_neighbour(self._words, word, step) for step in (-1, 1))
        replaced = [
            (displaced, step)
            for neighbour, step in ((before, 1), (after, -1))
            if neighbour and neighbour.clause == word.clause
            for origin in self._grounds.same[neighbour]
            if origin in self._source
            and (displaced := _neighbour(self._source, origin, step))
            and displaced in self._dropped
        ]
        is_modifier = after in self._anchors and after is not None and after.phrase == word.phrase
        is_verb = word.is_verb or word.text.endswith("ing")
        yield "modifier", is_modifier and not is_verb
        yield "verb_of_kept_object", is_modifier and is_verb
        yield (
            "head",
            before in self._anchors and before is not None and before.phrase == word.phrase,
        )
        yield "replaces_light", any(not each.is_content for each, _ in replaced)
        yield "replaces_content", any(each.is_content for each, _ in replaced)
        yield (
            "replaces_modifier",
            not is_verb
            and any(each.is_content and step == -1 and not each.is_verb for each, step in replaced),
        )
        yield "replaces_term", any(each.mention for each, _ in replaced)
        yield "replaces_acronym", any(each.text.isupper() for each in self._dropped)
        yield (
            "replaces_sibling",
            has_chinese(word.text)
            and any(
                len(each.text) > 1 and each.text[-1] == word.text[-1] for each in self._dropped
            ),
        )

    def _of_characters(self, word: Word) -> _Found:
        import rjieba

        spare = "".join(each.text for each in self._dropped)
        yield "chinese", 1
        yield "one_character", len(word.text) == 1
        yield "shared_characters", sum(each in self._text for each in word.text) / len(word.text)
        yield "dropped_characters", any(each in spare for each in word.text)
        yield "fuller_form", any(each.text in word.text for each in self._dropped)
        tag = rjieba.tag(word.text)[0][1]
        yield "proper_noun", tag in ("nr", "ns", "nt", "nz")
        yield "chinese_verb", tag.startswith("v")


def _neighbour(words: list[Word], word: Word, step: int) -> Word | None:
    index = words.index(word) + step
    return words[index] if 0 <= index < len(words) else None


@lru_cache(maxsize=20_000)
def _vector(word: str) -> Vector:
    vector: Vector = load_encoder().encode([word])[0]
    return vector
