"""Every word that claims something needs support. Paraphrase replaces words; invention adds them."""

from collections.abc import Iterator
from itertools import groupby

from tailorbird.v1.edit_pb2 import Finding
from tailorbird_common.language.vocabulary import TermKind
from tailorbird_common.language.words import has_chinese
from tailorbird_rewriter.facts.findings import finding
from tailorbird_rewriter.facts.grounds import Grounds
from tailorbird_rewriter.facts.lexicon import load_lexicon
from tailorbird_rewriter.facts.passage import Passage, Word

_NAMED_KINDS = {
    TermKind.TOOL: "new_skill",
    TermKind.LANGUAGE: "new_skill",
    TermKind.LICENCE: "new_credential",
    TermKind.DEGREE: "new_credential",
    TermKind.MAJOR: "new_credential",
}
_STANCES = {"shared", "together", "pending", "unfinished", "novice", "trial", "lead", "manage"}


def check_support(grounds: Grounds) -> Iterator[Finding]:
    rewrite = grounds.rewrite
    glosses = _glosses(grounds)
    faults = {
        word: kind
        for word in rewrite.words
        if not word.quantity and (kind := _fault(word, grounds, word in glosses))
    }
    for word in _paraphrases([w for w, kind in faults.items() if kind == "new_claim"], grounds):
        del faults[word]
    for kind, run in groupby(rewrite.words, faults.get):
        if kind:
            yield finding(kind, rewrite.quote(list(run)))


def _fault(word: Word, grounds: Grounds, is_gloss: bool) -> str | None:
    """The kind of claim that a word makes without support, if any."""
    if grounds.same[word] or word.is_grammar:
        return None
    if word.mention and word.mention.term.kind in _NAMED_KINDS and not is_gloss:
        return _NAMED_KINDS[word.mention.term.kind]
    if _is_name(word, grounds.rewrite):
        return "new_name"
    if _contradicts(word, grounds):
        return "changed_fact"
    origins = grounds.origins[word]
    for kind in load_lexicon().claim_kinds:
        if kind in word.marks and not origins:
            return kind
    if origins or is_gloss or word.marks & _STANCES:
        return None
    if "outcome" in word.marks:
        return None if _has_result(word, grounds) else "new_outcome"
    if "light" in word.marks or _shares_characters(word, grounds):
        return None
    return "new_claim"


def _is_name(word: Word, passage: Passage) -> bool:
    text = word.text
    if has_chinese(text):
        return passage.text[word.start - 1 : word.start] in ("“", "《", "「")
    if has_chinese(passage.text) or any(map(str.isdigit, text)):
        return True
    before = passage.text[: word.start].rstrip()
    opens_sentence = not before or before[-1] in ".;:!?•-"
    return not text[opens_sentence:].islower() and len(text) > opens_sentence


def _contradicts(word: Word, grounds: Grounds) -> bool:
    """Whether it says "weekly" or "median" where the source says "monthly" or "mean"."""
    if not word.contrasts:
        return False
    given = {choice for other in grounds.words for choice in other.contrasts}
    rows = {choice.partition(":")[0] for choice in word.contrasts}
    return not word.contrasts & given and any(c.partition(":")[0] in rows for c in given)


def _has_result(verb: Word, grounds: Grounds) -> bool:
    """Whether a verb of outcome has a number or a result of the source to rest on."""
    clause = grounds.rewrite.clause_of(verb)
    return any(word.quantity for word in clause) or bool(grounds.marked("outcome", "change"))


def _shares_characters(word: Word, grounds: Grounds) -> bool:
    """Whether a Chinese word is made of the source's characters, as 校招 is of 校园招聘."""
    if not has_chinese(word.text):
        return False
    lexicon = load_lexicon()
    text = "".join(passage.text for passage in grounds.passages)
    return all(c in text or c in lexicon.light or c in lexicon.marks for c in word.text)


def _glosses(grounds: Grounds) -> set[Word]:
    """The words that only say what a named thing is: "the payroll system (Workday)"."""
    words = grounds.rewrite.words
    glosses: set[Word] = set()
    for index, word in enumerate(words):
        if "category" not in word.marks:
            continue
        phrase = [
            each for each in words[max(0, index - 4) : index + 1] if each.phrase == word.phrase
        ]
        beside = phrase + [each for each in words[index + 1 : index + 4] if not each.is_grammar][:1]
        if any(grounds.same[each] and _is_product(each, grounds.rewrite) for each in beside):
            glosses.update(phrase)
    return glosses


def _is_product(word: Word, passage: Passage) -> bool:
    is_tool = word.mention is not None and word.mention.term.kind is TermKind.TOOL
    return is_tool or _is_name(word, passage) or passage.text[word.start - 1 : word.start] == "（"


def _paraphrases(novel: list[Word], grounds: Grounds) -> list[Word]:
    """The unknown words that stand where the source has a word that the rewrite dropped."""
    used = {origin for origins in grounds.origins.values() for origin in origins}
    dropped = [w for w in grounds.source.words if w not in used and not w.is_grammar]
    if len(novel) > min(2, len(dropped)):
        return []
    accepted = []
    for word in novel:
        phrase = [each for each in grounds.rewrite.words if each.phrase == word.phrase]
        anchored = any(
            each.quantity or (each.is_content and grounds.origins[each]) for each in phrase
        )
        if anchored and sum(each in novel for each in phrase) == 1 and not word.mention:
            accepted.append(word)
    return accepted
