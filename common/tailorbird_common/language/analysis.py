"""One analysis of a line, for every service: its words, clauses, numbers, names and terms."""

from dataclasses import dataclass

from tailorbird_common.caching import cached_property, text_cache
from tailorbird_common.language.numbers import Quantity, find_quantities
from tailorbird_common.language.vocabulary import Mention, Term, load_vocabulary
from tailorbird_common.language.words import (
    Span,
    has_chinese,
    is_stop_word,
    split_clauses,
    split_sentences,
    split_words,
    stem,
)

_OPENS_AN_ITEM = ".;:!?•·|-–—"


@dataclass(frozen=True)
class Analysis:
    """Each part is worked out when it is first asked for. It is shared, so change none of them."""

    text: str

    @cached_property
    def words(self) -> list[Span]:
        return split_words(self.text)

    @cached_property
    def stems(self) -> frozenset[str]:
        """The stems of all but the stop words."""
        return frozenset(stem(word.text) for word in self.words if not is_stop_word(word.text))

    @cached_property
    def sentences(self) -> list[Span]:
        return split_sentences(self.text)

    @cached_property
    def clauses(self) -> list[Span]:
        return split_clauses(self.text)

    @cached_property
    def numbers(self) -> list[Quantity]:
        return find_quantities(self.text)

    @cached_property
    def terms(self) -> list[Mention]:
        """Where it names a term of the vocabulary, which need not mean that it shows it."""
        return load_vocabulary().find(self.text)

    @cached_property
    def implied_terms(self) -> dict[Term, Mention]:
        """Each term that it names or implies, with the first words that do: Flask for Python."""
        implied = load_vocabulary().implied_by
        broader = {term: at for at in reversed(self.terms) for term in implied(at.term)}
        return broader | {at.term: at for at in reversed(self.terms)}

    @cached_property
    def names(self) -> list[Span]:
        """The Latin words that are written as names: with a capital that opens no sentence."""
        in_numbers = {place for each in self.numbers for place in range(each.start, each.end)}
        return [
            word
            for word in self.words
            if word.start not in in_numbers and self._is_written_as_name(word)
        ]

    def _is_written_as_name(self, word: Span) -> bool:
        if len(word.text) < 2 or has_chinese(word.text):
            return False
        before = self.text[: word.start].rstrip()
        is_first = not before or before[-1] in _OPENS_AN_ITEM
        return any(map(str.isupper, word.text[is_first:]))


@text_cache(2_000)
def analyse(text: str) -> Analysis:
    return Analysis(text)
