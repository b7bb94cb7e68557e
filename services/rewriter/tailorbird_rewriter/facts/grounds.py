"""What a rewrite may rest on, and which of its words each word of the rewrite comes from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from os.path import commonprefix

from tailorbird_common.language.vocabulary import TermKind, load_vocabulary
from tailorbird_common.language.words import has_chinese
from tailorbird_rewriter.facts.passage import Passage, Word, read_passage

# What is left of two forms of one word, such as "supervis-e" and "supervis-or", past their root.
_SUFFIXES = frozenset(
    ["e", "y", "i", "er", "or", "ion", "at", "ation", "ator", "ition", "al", "ial", "ly", "ally", "ic", "ical", "iv", "ativ", "ity", "ability", "abl", "ibl", "ant", "ent", "anc", "enc", "ency", "ancy", "ur", "ag", "ry", "ery", "ary", "ist", "is", "isat", "ful", "nes", "ous", "ship", "t", "d", "s", "sion", "tion"]
) | {""}
_SHORTEST_ROOT = 4
_LONGEST_ACRONYM = 6


class Grounds:
    """The source and its evidence, beside the rewrite that is checked against them."""

    def __init__(self, source: str, rewrite: str, evidence: Sequence[str]) -> None:
        self.source = read_passage(source)
        self.rewrite = read_passage(rewrite)
        self.passages = [self.source, *map(read_passage, evidence)]
        self.words = [word for passage in self.passages for word in passage.words]
        self._index: defaultdict[str, list[Word]] = defaultdict(list)
        for word in self.words:
            for key in _keys(word):
                self._index[key].append(word)
        self._spelt_out: defaultdict[Word, list[Word]] = defaultdict(list)
        for passage in self.passages:
            for short, long in _short_forms(passage, self.rewrite):
                self._spelt_out[long].append(short)
            for short, long in _short_forms(self.rewrite, passage):
                self._spelt_out[short].append(long)
        self.same = {word: self._same(word) for word in self.rewrite.words}
        """For each word of the rewrite, the words that are it under any form or name."""
        self.origins = {word: same or self._alike(word) for word, same in self.same.items()}
        """The same or, failing that, the words that it paraphrases."""

    def marked(self, *marks: str) -> list[Word]:
        return [word for passage in self.passages for word in passage.marked(*marks)]

    def uses(self, original: Word) -> list[Word]:
        """The words of the rewrite that come from `original`."""
        return [word for word, origins in self.origins.items() if original in origins]

    def _same(self, word: Word) -> list[Word]:
        found = self._index.get(word.stem, []) + self._spelt_out.get(word, [])
        if word.mention:
            found += self._index.get(f"term {word.mention.term.name}", [])
        if found or word.quantity:
            return found
        if has_chinese(word.text):
            return [
                other
                for passage in self.passages
                if len(word.text) > 1 and (at := passage.text.find(word.text)) >= 0
                for other in passage.words
                if other.start < at + len(word.text) and at < other.end
            ]
        if word.mention and word.mention.term.kind is TermKind.TOOL:
            return []
        relatives = self._index.get(f"root {word.stem[:_SHORTEST_ROOT]}", [])
        return [other for other in relatives if _share_root(word.stem, other.stem)]

    def _alike(self, word: Word) -> list[Word]:
        return [other for meaning in word.takes for other in self._index.get(meaning, [])]


def _keys(word: Word) -> Iterator[str]:
    yield word.stem
    yield f"root {word.stem[:_SHORTEST_ROOT]}"
    yield from word.gives
    if word.mention:
        term = word.mention.term
        for proved in (term, *load_vocabulary().implied_by(term)):
            yield f"term {proved.name}"


def _share_root(first: str, second: str) -> bool:
    shared = len(commonprefix([first, second]))
    return any(
        first[length:] in _SUFFIXES and second[length:] in _SUFFIXES
        for length in range(max(_SHORTEST_ROOT, shared - 2), shared + 1)
    )


def _short_forms(shorts: Passage, longs: Passage) -> Iterator[tuple[Word, Word]]:
    """Pair "PTO" with each word of "paid time off", and "workflow" with "work flow"."""
    words = [word for word in longs.words if word.text.isascii()]
    joined = {a.text.lower() + b.stem: (a, b) for a, b in zip(words, words[1:], strict=False)}
    for short in shorts.words:
        yield from ((short, long) for long in joined.get(short.stem, ()))
        letters = short.text.removesuffix("s")
        if 1 < len(letters) <= _LONGEST_ACRONYM and sum(map(str.isupper, letters)) > 1:
            for start in range(len(words)):
                for long in _spelling(letters.lower(), words[start : start + len(letters) + 2]):
                    yield short, long


def _spelling(letters: str, words: list[Word]) -> list[Word]:
    """The first of `words`, if their initials spell `letters`. Grammar may be passed over."""
    for count, word in enumerate(words, 1):
        if word.text[0].lower() == letters[0] and not (count == 1 and word.is_grammar):
            letters = letters[1:]
            if not letters:
                return words[:count]
        elif count == 1 or not word.is_grammar:
            break
    return []
