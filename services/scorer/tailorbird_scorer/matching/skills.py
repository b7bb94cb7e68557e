"""The verdict on a skill, a licence or a language."""

import re
from collections.abc import Collection, Iterator
from itertools import islice, pairwise, product

from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.vocabulary import Term, TermKind
from tailorbird_common.language.words import has_chinese, is_stop_word
from tailorbird_scorer.matching.levels import falls_short
from tailorbird_scorer.matching.other_words import MET, PERHAPS, Found, find_in_other_words
from tailorbird_scorer.matching.pair import Pair
from tailorbird_scorer.matching.prepared_job import (
    LANGUAGE,
    LICENCE,
    SKILL,
    SOFT_SKILL,
    Option,
)
from tailorbird_scorer.matching.prepared_resume import PreparedResume
from tailorbird_scorer.matching.proofs import (
    MOST_LINES_TRIED,
    ask_model,
    best_proofs,
    find_proofs,
    find_together,
    proof_at,
    prove_by_name,
    prove_by_suite,
    prove_by_writing,
)
from tailorbird_scorer.matching.relatives import find_relative, is_equivalent, nearest_credential
from tailorbird_scorer.matching.verdict import (
    PERHAPS_CREDIT,
    SIMILAR,
    Verdict,
)

_DOUBTFUL_MENTION, _MET_IF_DOUBTFUL = 0.4, 0.85
# A line with a word this like each of a skill's words counts as having them.
_SYNONYM = 0.8
# Under this chance, a line that names the thing surely does not show it.
_RULED_OUT = 0.05
# Likeness of meaning alone never brings a skill all the way.
_NEAR_SKILL = 0.6
_RELATIVE = 0.75
_MOST_FORMS_TRIED = 16
# As "auditor" is to "audit", and 跨部门 to 部门.
_MOST_LETTERS_ADDED, _SHORTEST_ROOT, _SHORTEST_CHINESE_ROOT = 3, 4, 2


def assess_skill(option: Option, pair: Pair) -> Verdict:
    found = _find_skill(option, pair)
    if found.is_met and found.line_index is not None and falls_short(found, option, pair):
        return perhaps_at(found.line_index)
    return found


def perhaps_at(index: int) -> Verdict:
    return Verdict(False, PERHAPS_CREDIT, _NEAR_SKILL, index, perhaps=True)


def _find_skill(option: Option, pair: Pair) -> Verdict:
    if proof := prove_by_name(option, pair) or prove_by_suite(option, pair):
        return proof
    if option.kind == LANGUAGE and (proof := prove_by_writing(option, pair.resume)).is_met:
        return proof
    mere = pair.mere_mentions[option]
    found = None if option.needs_naming else find_in_other_words(option, pair, mere)
    # Nobody holds a licence, or speaks a language, by having done something like it.
    if found and _is_sure(found, option, pair) and option.kind not in (LICENCE, LANGUAGE):
        return proof_at(option, pair.resume, found.line_index, "", SIMILAR)
    if found and found.chance >= PERHAPS:
        # The candidate is asked anyway, and best about a line that names the thing.
        index = _doubtful_mention(option, pair, _RULED_OUT)
        return perhaps_at(found.line_index if index is None else index)
    least = _DOUBTFUL_MENTION if option.needs_naming else PERHAPS
    if (index := _doubtful_mention(option, pair, least)) is not None:
        return perhaps_at(index)
    if option.kind not in (LICENCE, LANGUAGE):
        near = _nearest(option, pair, mere)
        return near if near.is_met else _holding_its_words(option, pair) or near
    near = nearest_credential(option, pair)
    unsure = _holding_its_words(option, pair)
    # A lower grade has most of the higher one's words, and is known to fall short.
    return unsure if unsure and not (near.words and near.line_index == unsure.line_index) else near


def _is_sure(found: Found, option: Option, pair: Pair) -> bool:
    """The model errs most about software, and where the line has none of the skill's words."""
    line, encoder = pair.resume.lines[found.line_index], pair.job.encoder
    asked = encoder.encode([word.text for word in analyse(option.subject).words])
    likeness = (encoder.combine([[word] for word in line.meaning]) @ asked.T).max(0, initial=0)
    has_synonyms = bool((likeness >= _SYNONYM).all())
    is_unlike = option.stems.isdisjoint(analyse(line.text).stems) and not has_synonyms
    is_doubtful = option.kind == SKILL and (is_unlike or option.is_software)
    return found.chance >= (_MET_IF_DOUBTFUL if is_doubtful else MET)


def _doubtful_mention(option: Option, pair: Pair, least: float) -> int | None:
    """A line that names it, of which the entailment model was not sure."""
    for proof in best_proofs(find_proofs(option, pair.resume), option, pair):
        if ask_model(pair, proof.line_index, proof.words, proof.to_check).chance >= least:
            return proof.line_index
    return None


def _holding_its_words(option: Option, pair: Pair) -> Verdict | None:
    """A line with the thing's own words is asked about, unless it denies the thing."""
    resume, subject = pair.resume, analyse(option.subject)
    edges = {edge for word in subject.words for edge in (word.start, word.end)}
    terms = [at.term for at in subject.terms if {at.start, at.end} <= edges]
    indexes = [at.line_index for at in best_proofs(find_proofs(option, resume), option, pair)]
    if not option.term or (option.kind == LICENCE and len(option.stems) > 1):
        holders = [{at for at, _ in resume.phrases.get(stem, ())} for stem in option.stems]
        indexes += sorted(set.intersection(*holders)) if holders else []
    if option.kind in (SKILL, SOFT_SKILL) and not option.needs_naming:
        indexes += _holding_related_words(option, pair)
    if terms and option.kind == SKILL and not option.term:
        holders = [
            {at.line_index for at in resume.occurrences.get(term.name, ())} for term in terms
        ]
        indexes += sorted(set.intersection(*holders))
    if not option.term and not pair.is_another_trade and re.fullmatch("[A-Z]{3,6}", option.subject):
        spelled = r"(?i)\b" + "[ -]".join(f"{initial}[a-z]{{3,}}" for initial in option.subject)
        indexes += (n for n, line in enumerate(resume.lines) if re.search(spelled, line.text))
    if option.term and option.term.kind is TermKind.TOOL and not pair.is_another_trade:
        indexes += _opening_with(option.term, resume)
        # People cut a tool's name to that of its kind: CAD, for AutoCAD.
        kinds = (at for at in option.term.implies if at in option.term.name)
        named = (at for kind in kinds for at in resume.occurrences.get(kind, ()))
        indexes += (at.line_index for at in named if at.words in option.term.name)
    # In a bullet, a licence or a language is mostly someone else's.
    is_held = option.kind in (LICENCE, LANGUAGE)
    kept = [at for at in indexes if not is_held or at in resume.non_bullets]
    for index in list(dict.fromkeys(kept))[:MOST_LINES_TRIED]:
        if not ask_model(pair, index, "", option.subject).is_denied:
            # The model found no proof there, so it earns nothing until the candidate says so.
            return Verdict(line_index=index, perhaps=True)
    return None


def _holding_related_words(option: Option, pair: Pair) -> Iterator[int]:
    """Lines with its words together in other forms. For a soft skill, one word may do."""
    resume = pair.resume
    forms = [
        sorted(at for at in resume.stems if _share_a_root(at, stem))
        for stem in sorted(option.stems)
    ]
    if len(forms) > 1 and all(forms):
        for stems in islice(product(*forms), _MOST_FORMS_TRIED):
            yield from (
                at for at, phrase in resume.phrases[stems[0]] if find_together(stems, phrase)
            )
    if option.kind == SOFT_SKILL and not pair.is_another_trade:
        holders = {at for each in forms for stem in each for at, _ in resume.phrases[stem]}
        for index in sorted(holders.difference(resume.non_bullets))[:MOST_LINES_TRIED]:
            if ask_model(pair, index, "", option.subject).is_shown:
                yield index


def _share_a_root(one: str, other: str) -> bool:
    root, word = (one, other) if len(one) < len(other) else (other, one)
    if root not in word or len(word) - len(root) > _MOST_LETTERS_ADDED:
        return False
    if has_chinese(root):
        return root == word or len(root) >= _SHORTEST_CHINESE_ROOT
    return root == word or (len(root) >= _SHORTEST_ROOT and word.startswith(root))


def _opening_with(tool: Term, resume: PreparedResume) -> Iterator[int]:
    """Bullets that open with a tool's name, where a capital cannot tell it from a plain word."""
    for _, index in resume.bodies:
        text = resume.lines[index].text
        for first, second in pairwise(analyse(text).words[:2]):
            is_name = text[first.start : first.end] in tool.names
            # Before a word of grammar it is a verb: "Excel at", "Go to".
            is_noun = not is_stop_word(second.text)
            if is_name and is_noun and index not in resume.non_bullets:
                yield index


def _nearest(option: Option, pair: Pair, mere: Collection[int]) -> Verdict:
    closeness, index = pair.nearest(option, without=mere)
    term = option.term if option.kind == SKILL else None
    if not term or not (relative := find_relative(term, pair, mere)):
        return Verdict(False, 0, _NEAR_SKILL * closeness, index)
    if option.requirement.or_equivalent and is_equivalent(relative.term, term):
        return proof_at(option, pair.resume, relative.line_index, relative.words, SIMILAR)
    closeness = _NEAR_SKILL * max(closeness, _RELATIVE)
    return Verdict(False, 0, closeness, relative.line_index, relative.words)
