"""What a rewrite may rest on, and which of its words each word of the rewrite comes from."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from tailorbird_common.language.vocabulary import load_vocabulary
from tailorbird_common.language.words import HAN, has_chinese
from tailorbird_rewriter.facts.lexicon import ALIAS
from tailorbird_rewriter.facts.passage import Passage, Word, read_passage
from tailorbird_rewriter.facts.word_forms import roots, short_forms

_TWO_CHARACTERS = re.compile(f"[{HAN}]{{2}}")
# These only weaken a claim.
_MODEST = {"shared", "together", "pending", "unfinished", "cautious", "novice", "trial", "free"}


class Grounds:
    """The source and its evidence, beside the rewrite that is checked against them."""

    def __init__(self, source: str, rewrite: str, evidence: Sequence[str]) -> None:
        self.source = read_passage(source)
        self.rewrite = read_passage(rewrite)
        self.passages, self._index = _index_passages((source, *evidence))
        self.same = {word: self._same(word) for word in self.rewrite.words}
        """For each word of the rewrite, the words that are it under any form or name."""
        self._add_short_forms()
        self._kept = {origin for same in self.same.values() for origin in same}
        self.origins = {word: same or self.reworded(word) for word, same in self.same.items()}
        """The same or, failing that, the words that it is a listed paraphrase of."""
        self._uses: defaultdict[Word, list[Word]] = defaultdict(list)
        for word, origins in self.origins.items():
            for origin in origins:
                self._uses[origin].append(word)

    def marked(self, *marks: str) -> list[Word]:
        return self._find([f"mark {mark}" for mark in marks])

    def uses(self, original: Word) -> list[Word]:
        """The words of the rewrite that come from `original`."""
        return self._uses.get(original, [])

    def is_novel(self, word: Word) -> bool:
        """Whether it claims something, and comes from no word of the grounds."""
        return word.is_content and not (self.origins[word] or word.marks & _MODEST)

    def passage_of(self, original: Word) -> Passage:
        return next(passage for passage in self.passages if original in passage.words)

    def rests_on(self, stance: str, word: Word) -> bool:
        """Whether all the word's support is governed by `stance`."""
        origins = self.origins[word]
        return bool(origins) and all(stance in origin.stance for origin in origins)

    def freed_from(self, stance: str) -> list[Word]:
        """The words that `stance` governs in the source, but no longer in the rewrite."""
        return [
            word
            for word in self.rewrite.words
            if not word.is_grammar and stance not in word.stance and self.rests_on(stance, word)
        ]

    def objects_of(self, verb: Word) -> list[Word]:
        """The words of a verb's object that come from the source."""
        kept = [word for word in self.rewrite.after(verb) if word.is_content and self.origins[word]]
        return [word for word in kept if word.phrase == kept[0].phrase]

    def echoes(self, word: Word) -> bool:
        """Whether a listed paraphrase of it is anywhere in the grounds, kept or not."""
        return bool(self._find(word.takes))

    def contrasts(self, row: str) -> set[str]:
        """The choices that are made from one line of contrasts.txt."""
        return {choice for word in self._find([f"row {row}"]) for choice in word.contrasts}

    def _find(self, keys: Sequence[str] | set[str]) -> list[Word]:
        return [word for key in sorted(keys) for word in self._index.get(key, ())]

    def _same(self, word: Word) -> list[Word]:
        found = self._find([word.stem])
        if word.mention:
            found += self._find([f"term {word.mention.term.name}"])
        if found or word.quantity:
            return found
        if not has_chinese(word.text):
            return [] if word.is_tool else self._find([f"root {root}" for root in roots(word.stem)])
        # The two texts may have been cut into words differently.
        text, start, end = self.rewrite.text, word.start, word.end
        spans = [(start, end)] if end - start > 1 else [(start - 1, end), (start, end + 1)]
        return [
            other
            for first, last in spans
            for passage in self.passages
            if _TWO_CHARACTERS.match(text[first:last])
            and (at := passage.text.find(text[first:last])) >= 0
            for other in passage.words
            if other.start < at + end - first and at + start - first < other.end
        ]

    def reworded(self, word: Word) -> list[Word]:
        """A word that is kept is not also reworded, though it may still prove a broader one."""
        return [
            origin
            for meaning in sorted(word.takes)
            for origin in self._find([meaning])
            if origin not in self._kept or " > " in meaning or meaning.startswith(ALIAS)
        ]

    def _add_short_forms(self) -> None:
        unknown = {word for word, same in self.same.items() if not same and not word.is_grammar}
        for passage in self.passages if unknown else ():
            for short, long in short_forms(passage.words, self.rewrite.words):
                self.same[long].append(short)
            for short, long in short_forms(list(unknown), passage.words):
                self.same[short].append(long)


@lru_cache(maxsize=16)
def _index_passages(texts: tuple[str, ...]) -> tuple[list[Passage], dict[str, list[Word]]]:
    passages = [read_passage(text) for text in texts]
    index: dict[str, list[Word]] = {}
    for passage in passages:
        for word in passage.words:
            for key in _keys(word):
                index.setdefault(key, []).append(word)
    return passages, index


def _keys(word: Word) -> Iterator[str]:
    yield word.stem
    yield from word.gives
    yield from (f"root {root}" for root in roots(word.stem))
    yield from (f"mark {mark}" for mark in word.marks)
    yield from (f"row {choice.partition(':')[0]}" for choice in word.contrasts)
    if word.mention:
        term = word.mention.term
        yield from (f"term {each.name}" for each in (term, *load_vocabulary().implied_by(term)))
