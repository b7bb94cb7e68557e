"""What a resume lists as expired, unfinished or slight may be named only with that limit."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from tailorbird.v1.edit_pb2 import Finding
from tailorbird_common.entailment.model import chance_entailed
from tailorbird_common.entailment.pairs import Source, is_skilled_in
from tailorbird_common.entailment.skills import SKILLS_HEADING, show_skills
from tailorbird_common.language.analysis import Analysis, analyse
from tailorbird_common.language.lists import split_list
from tailorbird_common.language.vocabulary import TermKind
from tailorbird_common.language.words import stem
from tailorbird_common.resume.credentials import has_lapsed, without_later_expiry
from tailorbird_rewriter.facts.findings import finding, stretches
from tailorbird_rewriter.facts.levels import borrowed_levels, has_level

SKILLED = 0.7
_FIGURE = re.compile(r"(?<![A-Za-z\d])\d+\s?[分年月]?")
# Work with one of these does not show that it is held, or how well.
_HELD = (TermKind.LICENCE, TermKind.LANGUAGE)


def check_limits(
    text: str, lists: Sequence[str], evidence: Sequence[Source], today: date
) -> Iterator[Finding]:
    """`lists` are the original's own lines of skills, licences and languages."""
    others = (part for each in evidence if each.text not in lists for part in each)
    elsewhere = {word for part in others for word in analyse(part).stems}
    items = [(line, item) for line in lists for item in _items(line)]
    for sentence in analyse(text).sentences:
        for claim in (analyse(at.text) for at in split_list(sentence.text).items):
            supported: dict[str, bool] = {}
            for line, item in items:
                for said, listed in _shared_names(claim, analyse(item), elsewhere):
                    if has_lapsed(line, today, listed):
                        is_true = has_lapsed(sentence.text, today, said)
                    elif _words(listed) < _words(item) <= _words(claim.text):
                        label = split_list(line).label
                        is_true = _words(label) <= _words(sentence.text) or is_shown_under(
                            label, listed
                        )
                    else:
                        is_true = _is_held_in_full(listed, item, line, today)
                    supported[said] = supported.get(said) or is_true
            yield from (finding("dropped_limit", at) for at in supported if not supported[at])


def is_shown_under(label: str, name: str) -> bool:
    """A list's label may take back its items, as "Learning" does."""
    return show_skills([(Source(f"{label}: {name}", SKILLS_HEADING), name)])[0].is_shown


def _words(text: str) -> set[str]:
    """With the English words of grammar, since "some" is one."""
    words = (word.text for word in analyse(text).words if word.text.isascii())
    return set(map(stem, words)) | analyse(text).stems


def _items(line: str) -> list[str]:
    """Each with the level that it has from an earlier one."""
    items = split_list(line).items
    return [level + item.text for item, level in zip(items, borrowed_levels(line), strict=True)]


def _shared_names(claim: Analysis, item: Analysis, elsewhere: set[str]) -> list[tuple[str, str]]:
    """The claim's words and the item's, for what the claim takes from it."""
    listed = item.implied_terms
    if terms := [at for at in claim.terms if at.term in listed]:
        return [
            (at.words, listed[at.term].words)
            for at in terms
            if at.term.kind in _HELD or not analyse(at.words).stems <= elsewhere
        ]
    shared = claim.stems & item.stems
    return [
        (words, words)
        for words in stretches(claim, lambda word: not shared.isdisjoint(analyse(word.text).stems))
        if not analyse(words).stems <= elsewhere
    ]


def _is_held_in_full(name: str, item: str, line: str, today: date) -> bool:
    [showing] = show_skills([(Source(without_later_expiry(line, today), SKILLS_HEADING), name)])
    if not showing.is_shown:
        return False
    # A score or a date limits nothing, and the model doubts any other phrase that is cut short.
    remark = analyse(_FIGURE.sub("", without_later_expiry(item, today).replace(name, " ")))
    may_grade = remark.words and (analyse(name).terms or has_level(remark.text))
    return not may_grade or chance_entailed(is_skilled_in(item, name)) >= SKILLED
