"""Every name, tool, language and credential must be in the sources, under some name."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from tailorbird.v1.edit_pb2 import Finding
from tailorbird_common.caching import cached_property
from tailorbird_common.language.analysis import Analysis, analyse
from tailorbird_common.language.vocabulary import Mention, TermKind, load_vocabulary
from tailorbird_common.language.words import Span, fold, has_chinese, is_stop_word, stem
from tailorbird_rewriter.facts.findings import finding

_KINDS = {
    TermKind.TOOL: "new_skill",
    TermKind.LANGUAGE: "new_skill",
    TermKind.LICENCE: "new_credential",
    TermKind.DEGREE: "new_credential",
}
_QUOTED = re.compile(r"[《「“]([^》」”]+)")
_DEGREE_TITLE = re.compile(r"\b(associate|bachelor|master|doctor) (?:of|in) ")
_LONGEST_SHORT_FORM = 5


class Known:
    """What the sources name."""

    def __init__(self, texts: Sequence[Analysis]) -> None:
        self._texts = texts
        self.written = fold("\n".join(text.text for text in texts))
        self.terms = {term for text in texts for term in text.implied_terms}
        self._stems = {stem(word.text) for text in texts for word in text.words}

    def has_word(self, word: str) -> bool:
        if has_chinese(word):
            return word in self.written
        is_grammar = is_stop_word(word) and not (word.isupper() and len(word) > 1)
        return is_grammar or stem(word) in self._stems

    def has_name(self, word: str) -> bool:
        return any(at.text == word for text in self._texts for at in text.names)

    def may_abbreviate(self, words: str) -> bool:
        """Whether one could be short for the other, as GH is for GitHub."""
        if any(_is_short_for(short, words) for short in self._short_forms):
            return True
        letters = fold(words).removesuffix("s").replace(".", "")
        return _is_acronym(words) and any(letters in initials for initials in self._initials)

    def spelt_out(self, words: Sequence[Span]) -> set[Span]:
        """The words whose initials make an acronym of the sources: "Los Angeles" for LA."""
        acronyms = {fold(short).replace(".", "") for short in self._short_forms if short.isupper()}
        found: set[Span] = set()
        for run in (words, [word for word in words if not is_stop_word(word.text)]):
            initials = "".join(fold(word.text)[:1] or " " for word in run)
            for acronym in acronyms:
                for match in re.finditer(re.escape(acronym), initials):
                    found.update(run[match.start() : match.end()])
        return found

    @cached_property
    def _short_forms(self) -> set[str]:
        return {
            word.text
            for text in self._texts
            for word in text.words
            if 1 < len(word.text) <= _LONGEST_SHORT_FORM and word.text.isascii()
            if not is_stop_word(word.text)
            # "Sales" is a word of its own, and not short for Salesforce.
            if word.text.isupper() or not load_vocabulary().lookup(word.text)
        }

    @cached_property
    def _initials(self) -> list[str]:
        return [
            fold("".join(word.text[0] for word in text.words if not is_dropped(word.text)))
            for text in self._texts
            for is_dropped in (is_stop_word, str.isspace)
        ]


def check_names(line: Analysis, texts: Sequence[Analysis]) -> Iterator[Finding]:
    known = Known(texts)
    for mention in line.terms:
        kind = _KINDS.get(mention.term.kind)
        if kind and not _is_known(mention, known):
            # In everyday words, such as "spreadsheets", it may only describe what the source names.
            is_name = (
                kind != "new_skill" or not mention.term.name.islower() or _is_one_word(mention)
            )
            is_new = is_name and not _may_be_unlisted_degree(mention, known)
            yield finding(kind if is_new else "new_claim", mention.words)
    for quoted in _QUOTED.finditer(line.text):
        if fold(quoted[1]) not in known.written:
            yield finding("new_name" if quoted[0].startswith("《") else "new_claim", quoted[1])
    yield from _check_capitals(line, known)


def _may_be_unlisted_degree(mention: Mention, known: Known) -> bool:
    """No list has them all, but a title, as "Master of Planning", opens with its level."""
    levels = tuple(_DEGREE_TITLE.findall(known.written))
    return mention.term.kind == TermKind.DEGREE and fold(mention.words).startswith(levels)


def _is_one_word(mention: Mention) -> bool:
    return len(analyse(mention.words).words) == 1 and not has_chinese(mention.words)


def _is_known(mention: Mention, known: Known) -> bool:
    words, vocabulary = [word.text for word in analyse(mention.words).words], load_vocabulary()
    # The "LMS" of "Canvas LMS" only says what kind of tool Canvas is.
    kinds = {at for at in vocabulary.implied_by(mention.term) if at.kind not in _KINDS}
    name = [word for word in words if vocabulary.lookup(word) not in kinds]
    return (
        mention.term in known.terms
        or known.may_abbreviate(mention.words)
        # "Canvas" alone may be cloth, but it is there, and it is one of the tool's names.
        or any(known.has_name(word) and vocabulary.lookup(word) is mention.term for word in words)
        or (bool(name) and all(map(known.has_name, name)))
        or all(known.has_word(word) or known.may_abbreviate(word) for word in words)
    )


def _check_capitals(line: Analysis, known: Known) -> Iterator[Finding]:
    def is_new(word: Span) -> bool:
        is_term = any(at.start <= word.start < at.end for at in line.terms)
        return not (is_term or known.has_word(word.text) or known.may_abbreviate(word.text))

    names = set(line.names)
    is_all_capitals = line.text.isupper() and not has_chinese(line.text) and len(line.words) > 1
    for is_name, run in groupby(line.words, key=names.__contains__):
        words = list(run)
        if not is_name or not (new := list(filter(is_new, words))):
            continue
        span = line.text[new[0].start : new[-1].end]
        if all(_is_acronym(word.text) for word in new) and not is_all_capitals:
            # It may be a trade's short form, such as KPI, and no name.
            yield finding("new_claim", span)
        elif not _is_in_title_case(line, new[0]):
            # Beside the source's own words it may be a title, as in "Marketing Professional".
            # Initials fit many names, so one that is spelt out from them is still in doubt.
            is_unknown = new == words and not known.spelt_out(line.words).issuperset(new)
            yield finding("new_name" if is_unknown else "new_claim", span)


def _is_in_title_case(line: Analysis, word: Span) -> bool:
    """In a headline or a list of skills, capitals tell nothing."""
    clause = next((each for each in line.clauses if each.end > word.start), word)
    words = [each.text for each in analyse(clause.text).words if not is_stop_word(each.text)]
    return len(words) > 1 and not any(each.islower() or has_chinese(each) for each in words)


def _is_acronym(word: str) -> bool:
    return word.removesuffix("s").isupper() and len(word) <= _LONGEST_SHORT_FORM + 1


def _is_short_for(short: str, long: str) -> bool:
    if not _is_acronym(short):
        return len(short) > 2 and short.istitle() and long.startswith(short) and short != long
    letters = iter(fold(long))
    is_spelt = all(letter in letters for letter in fold(short.removesuffix("s")).replace(".", ""))
    return is_spelt and fold(short[0]) == fold(long[0]) and not _is_acronym(long)
