"""A headline or a summary draws on the whole resume, where the entailment model is weakest.

So the model's yes is not enough. Each claim must also be in the resume's own words, and keep what
limits a licence, a language or a skill there. Every claim is checked, whatever the others show.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cache
from pathlib import Path

from tailorbird.v1.edit_pb2 import Finding
from tailorbird_common.entailment.pairs import Source
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.encoder import load_encoder
from tailorbird_common.language.words import (
    Span,
    fold,
    has_chinese,
    is_stop_word,
    read_data_lines,
    stem,
)
from tailorbird_rewriter.facts.check import Rewrite, check_claims
from tailorbird_rewriter.facts.clauses import check_clauses, split_clauses
from tailorbird_rewriter.facts.findings import add_findings, finding, is_refusal, stretches
from tailorbird_rewriter.facts.form import check_form
from tailorbird_rewriter.facts.limits import check_limits
from tailorbird_rewriter.facts.names import Known
from tailorbird_rewriter.facts.probes import takes_shared_work

# Two forms of a word open alike and mean much the same. Meaning alone would let 欧美 pass for 欧洲.
_SHORTEST_ROOT, _SAME_MEANING = 5, 0.55
_RETOLD = 0.5
_PUNCTUATION = re.compile(r"\s*(?:[|｜·•,;，；、。]|\. )\s*")


def check_summary(
    text: str, lists: Sequence[str], evidence: Sequence[Source], today: date
) -> list[Finding]:
    """`lists` are the original's own lines of skills, licences and languages."""
    if unfit := list(check_form("", text, [part for each in evidence for part in each])):
        return unfit
    sentences = [at.text for at in analyse(text).sentences]
    rewrites = [Rewrite(Source(""), sentence, evidence) for sentence in sentences]
    for clause in (at for sentence in sentences for at in split_clauses(sentence)):
        if line := _line_behind(clause, evidence):
            rewrites.append(Rewrite(line, clause, evidence))
    findings: list[Finding] = []
    for found in (*check_claims(rewrites), check_clauses(Source(""), text, evidence)):
        add_findings(findings, found)
    for part in (at.text for at in analyse(text).clauses):
        if (line := _line_behind(part, evidence)) and takes_shared_work(line.text, part):
            add_findings(findings, [finding("raised_ownership", part)])
    return with_wording(findings, text, lists, evidence, today)


def with_wording(
    findings: Sequence[Finding],
    text: str,
    lists: Sequence[str],
    evidence: Sequence[Source],
    today: date,
) -> list[Finding]:
    """The findings, and those of dropped limits and of new words that are not yet marked."""
    limits = list(check_limits(text, lists, evidence, today))
    # Of two doubts about the same words, this one gives the real reason.
    named = {each.span for each in limits}
    found = [at for at in findings if at.span not in named or is_refusal(at)] + limits
    return found + list(check_words(text, evidence, [each.span for each in found]))


def check_words(text: str, evidence: Sequence[Source], marked: Sequence[str]) -> Iterator[Finding]:
    """The words that no source has, in any form or under another name. Numbers have their check."""
    texts = [analyse(part) for part in dict.fromkeys(at for each in evidence for at in each)]
    line, known = analyse(text), Known(texts)
    own = {fold(word.text) for each in texts for word in each.words}
    spans = [(at.start, at.end) for at in line.numbers]
    spans += [(at.start, at.end) for at in line.terms if at.term in known.terms]
    spans += [at.span() for words in marked for at in re.finditer(re.escape(words), text)]
    spans += _known_chinese(text, known)
    settled = {place for span in spans for place in range(*span)}

    def is_new(word: Span) -> bool:
        if settled.issuperset(range(word.start, word.end)) or fold(word.text) in own:
            return False
        if has_chinese(word.text):
            return True
        return not (
            stem(word.text) in _linking_words()
            or known.has_word(word.text)
            or known.may_abbreviate(word.text)
            or _has_other_form(fold(word.text), own)
        )

    for words in stretches(line, is_new):
        yield from (finding("new_words", at) for at in _PUNCTUATION.split(words) if at)


def _known_chinese(text: str, known: Known) -> Iterator[tuple[int, int]]:
    """By pairs of characters, since the same words may be cut differently in two sentences."""
    for start in range(len(text)):
        for piece in filter(has_chinese, (text[start], text[start : start + 2])):
            is_pair = len(piece) == 2 and piece.isalpha() and fold(piece) in known.written
            if is_pair or is_stop_word(piece) or piece in _linking_words():
                yield start, start + len(piece)


def _has_other_form(word: str, others: Iterable[str]) -> bool:
    """As "supervisor" has in "supervise"."""
    alike = [at for at in others if at.startswith(word[:_SHORTEST_ROOT])]
    if len(word) < _SHORTEST_ROOT or not alike:
        return False
    encoder = load_encoder()
    return bool((encoder.encode(alike) @ encoder.encode([word])[0]).max() >= _SAME_MEANING)


def _line_behind(clause: str, evidence: Sequence[Source]) -> Source | None:
    """The line that the clause retells. Beside it alone, the model sees a dropped "helped"."""
    stems = analyse(clause).stems
    best = max(evidence, key=lambda at: len(stems & analyse(at.text).stems), default=Source(""))
    return best if len(stems & analyse(best.text).stems) > _RETOLD * len(stems) else None


@cache
def _linking_words() -> frozenset[str]:
    lines = read_data_lines(Path(__file__).with_name("linking_words.txt"))
    return frozenset(stem(word) for line in lines for word in line.split())
