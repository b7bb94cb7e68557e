"""Every word that claims something needs support in the source."""

from collections.abc import Iterator
from itertools import groupby

from tailorbird.v1.edit_pb2 import Finding
from tailorbird_common.language.vocabulary import TermKind
from tailorbird_common.language.words import has_chinese
from tailorbird_rewriter.facts.findings import finding
from tailorbird_rewriter.facts.grounds import Grounds
from tailorbird_rewriter.facts.lexicon import ALIAS, load_lexicon
from tailorbird_rewriter.facts.passage import Word

_NAMED_KINDS = {
    TermKind.TOOL: "new_skill",
    TermKind.LANGUAGE: "new_skill",
    TermKind.LICENCE: "new_credential",
    TermKind.DEGREE: "new_credential",
}
_GLOSS_LENGTH = 5


def check_support(grounds: Grounds) -> Iterator[Finding]:
    """Object to the words that no paraphrase can excuse: names, honours, reach and opposites."""
    glosses = find_glosses(grounds)
    for kind, run in groupby(grounds.rewrite.words, lambda word: _fault(word, grounds, glosses)):
        if kind:
            yield finding(kind, grounds.rewrite.quote(list(run)))
    yield from _check_outcomes(grounds)


def _check_outcomes(grounds: Grounds) -> Iterator[Finding]:
    """A result needs a number, or words that the source too gives as a result."""
    results = {
        word
        for passage in grounds.passages
        for clause in passage.clauses
        if any(each.quantity or each.marks & {"outcome", "change", "negation"} for each in clause)
        for word in clause
    }
    rewrite = grounds.rewrite
    for verb in rewrite.marked("outcome"):
        clause = rewrite.clause_of(verb)
        is_stated = grounds.same[verb] or results.intersection(grounds.origins[verb])
        if is_stated or any(word.quantity for word in clause):
            continue
        result = clause if has_chinese(verb.text) else [verb, *rewrite.after(verb)]
        sources = [grounds.origins[word] for word in result if word.is_content]
        if not any(origin in results for origins in sources for origin in origins):
            yield finding("new_outcome", rewrite.quote(result))


def _fault(word: Word, grounds: Grounds, glosses: set[Word]) -> str | None:
    if word.quantity or word.is_grammar:
        return None
    if _contradicts(word, grounds):
        return "changed_fact"
    if grounds.same[word]:
        return None
    origins = grounds.origins[word]
    kind = _NAMED_KINDS.get(word.mention.term.kind) if word.mention else None
    # A field of work is no name, even where it is written as one: HVAC.
    if kind or (word.is_name and not (word.mention and word in glosses)):
        is_alias = any(meaning.startswith(ALIAS) for meaning in word.takes & _given(origins))
        is_description = word in glosses and not word.is_name
        return None if is_alias or is_description else kind or "new_name"
    if "deed" in word.marks and not (grounds.echoes(word) or word in glosses):
        return "new_claim"
    lexicon = load_lexicon()
    if word.takes & _given(origins) & lexicon.claiming_meanings:
        return None
    return next((kind for kind in lexicon.claim_kinds if kind in word.marks), None)


def _given(words: list[Word]) -> set[str]:
    return {meaning for word in words for meaning in word.gives}


def _contradicts(word: Word, grounds: Grounds) -> bool:
    """Whether it says "weekly" or "median" where the source says "monthly" or "mean"."""
    origins = grounds.origins[word]
    if not word.contrasts or (origins and not any(each.contrasts for each in origins)):
        return False
    # The check of numbers judges a rate, and knows that 12 a year is 1 a month.
    if "period" in word.marks and grounds.rewrite.has_rate and grounds.source.has_rate:
        return False
    given = {each for choice in word.contrasts for each in grounds.contrasts(choice.split(":")[0])}
    return bool(given) and not word.contrasts & given


def find_glosses(grounds: Grounds) -> set[Word]:
    """The words that only say what a named thing is: "the payroll system (Workday)"."""
    passage, glosses = grounds.rewrite, set[Word]()
    for index, word in enumerate(passage.words):
        before = passage.words[max(0, index - _GLOSS_LENGTH + 1) : index + 1]
        phrase = [each for each in before if each.phrase == word.phrase]
        after = [each for each in passage.words[index + 1 : index + 4] if not each.is_grammar][:1]
        is_bracket = passage.text[word.end :].lstrip().startswith(("(", "（"))
        if is_bracket:
            is_gloss = any(grounds.same[each] for each in after)
        else:
            named = [each for each in phrase + after if each.is_name or each.is_tool]
            is_gloss = "category" in word.marks and any(grounds.same[each] for each in named)
        if is_gloss:
            glosses.update(phrase)
    return glosses
