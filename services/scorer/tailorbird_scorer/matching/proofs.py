"""Finding the lines that name a requirement, and the best of them that proves it."""

from collections.abc import Iterable, Iterator
from itertools import islice

from tailorbird.v1.match_pb2 import Wording
from tailorbird.v1.resume_pb2 import SectionKind
from tailorbird_common.entailment.skills import Showing
from tailorbird_common.language.vocabulary import Term, TermKind, load_vocabulary
from tailorbird_common.language.words import Span, fold, has_chinese
from tailorbird_common.resume.credentials import without_later_expiry
from tailorbird_scorer.matching.families import suites_by_program
from tailorbird_scorer.matching.pair import Pair
from tailorbird_scorer.matching.prepared_job import (
    LANGUAGE,
    LICENCE,
    SKILL,
    SOFT_SKILL,
    Option,
    Stems,
    wording_key,
)
from tailorbird_scorer.matching.prepared_resume import Occurrence, PreparedResume
from tailorbird_scorer.matching.verdict import (
    ALIAS,
    IMPLIED,
    LISTED_CREDIT,
    SAME,
    SIMILAR,
    WORDING_CREDIT,
    Verdict,
)

MOST_LINES_TRIED = 4
_WORDS_BETWEEN = 2
_LANGUAGE_NAMES = {"en": "English", "zh": "Mandarin"}


def prove_by_name(option: Option, pair: Pair) -> Verdict | None:
    proofs = find_proofs(option, pair.resume)
    proof = first_shown(proofs, option, pair)
    # All that would have been a better proof was found not to be one.
    pair.mere_mentions[option] = {
        at.line_index
        for at in proofs
        if at.line_index is not None
        and (not proof or _proof_rank(at, option, pair) > _proof_rank(proof, option, pair))
    }
    if not proof or proof.only_listed or proof.credit == 1:
        return proof
    # A bullet shows the skill, so the posting's own words anywhere earn full credit.
    is_found = first_shown((at for at in proofs if at.wording == SAME), option, pair)
    return proof._replace(credit=1.0) if is_found else proof


def prove_by_suite(option: Option, pair: Pair) -> Verdict | None:
    """A suite shows its programs, and two of its programs show a suite."""
    suites = suites_by_program()
    if suite := suites.get(option.term):
        return _prove_by_other(suite, option, pair)
    programs = (at for at, suite in suites.items() if at and suite is option.term)
    proofs = filter(None, (_prove_by_other(at, option, pair) for at in programs))
    return next(islice(proofs, 1, None), None)


def prove_by_writing(option: Option, resume: PreparedResume) -> Verdict:
    """A resume is itself proof of the language that it is written in."""
    language = load_vocabulary().lookup(_LANGUAGE_NAMES.get(resume.parsed.language, ""))
    if not language or not resume.bodies:
        return Verdict()
    if option.term not in (language, *load_vocabulary().implied_by(language)):
        return Verdict()
    _, index = max(resume.bodies, key=lambda body: len(resume.lines[body[1]].text.strip()))
    return Verdict(True, 1.0, 1.0, index)


def find_proofs(option: Option, resume: PreparedResume) -> list[Verdict]:
    """Every line that names the thing, implies it, or tells of it in nearly its words.

    Each may yet be a mere mention: see `first_shown`.
    """
    occurrences = resume.occurrences.get(option.term.name, ()) if option.term else ()
    proofs = [
        proof_at(option, resume, at.line_index, at.words, _wording(option, at), name_to_check(at))
        for at in occurrences
    ]
    phrases = option.phrases if resume.has_chinese else option.english_phrases
    for stems in filter(resume.stems.issuperset, phrases):
        named = {
            occurrence.line_index for occurrence in occurrences if occurrence.term is option.term
        }
        found = _find_phrase(stems, phrases[stems], option, resume)
        proofs += (proof for proof in found if proof.line_index not in named)
    return proofs


def rank_proofs(proofs: Iterable[Verdict], option: Option, pair: Pair) -> list[Verdict]:
    return sorted(proofs, key=lambda proof: _proof_rank(proof, option, pair), reverse=True)


def best_proofs(proofs: Iterable[Verdict], option: Option, pair: Pair) -> Iterator[Verdict]:
    ranked = rank_proofs(proofs, option, pair)
    for only_listed in (False, True):
        alike = (proof for proof in ranked if proof.only_listed == only_listed)
        yield from islice(alike, MOST_LINES_TRIED)


def first_shown(proofs: Iterable[Verdict], option: Option, pair: Pair) -> Verdict | None:
    """The best of the proofs whose line really shows the thing. No later one is asked about."""
    tried = best_proofs(proofs, option, pair)
    return next(
        (at for at in tried if ask_model(pair, at.line_index, at.words, at.to_check).is_shown), None
    )


def proof_at(
    option: Option,
    resume: PreparedResume,
    index: int,
    words: str,
    wording: Wording.ValueType,
    to_check: str = "",
) -> Verdict:
    if option.kind == LANGUAGE and to_check and index not in resume.non_bullets:
        # In a bullet, "Japanese" is as often said of a market or a system.
        to_check = f"会说{words}" if has_chinese(words) else f"speaking {words}"
    # To list a licence or a degree is all that anyone can do with it.
    can_be_shown = option.kind in (SKILL, SOFT_SKILL)
    only_listed = can_be_shown and not resume.lines[index].shows_use
    credit = WORDING_CREDIT[wording] if can_be_shown or wording == SIMILAR else 1.0
    credit *= LISTED_CREDIT if only_listed else 1
    return Verdict(True, credit, 1.0, index, words, wording, only_listed, to_check)


def ask_model(pair: Pair, index: int | None, words: str, skill: str) -> Showing:
    if index is None or not skill:
        return Showing(True, 1.0, words)
    source = pair.resume.lines[index].source(words)
    text = without_later_expiry(source.text, pair.resume.today)
    return pair.entailment.ask(source._replace(text=text), skill)


def name_to_check(occurrence: Occurrence) -> str:
    return "" if occurrence.is_certain else occurrence.term.name


def _prove_by_other(term: Term, option: Option, pair: Pair) -> Verdict | None:
    resume = pair.resume
    named = (at for at in resume.occurrences.get(term.name, ()) if at.term is term)
    proofs = (
        proof_at(option, resume, at.line_index, at.words, SIMILAR, name_to_check(at))
        for at in named
    )
    return first_shown(proofs, option, pair)


def _proof_rank(proof: Verdict, option: Option, pair: Pair) -> tuple[float, bool, float, str]:
    """Of two proofs of equal credit, the better is the line that is more about the thing."""
    section = None if proof.line_index is None else pair.resume.lines[proof.line_index].section_kind
    is_certificate = option.kind == LICENCE and section == SectionKind.SECTION_KIND_CERTIFICATES
    return (
        proof.credit,
        is_certificate,
        float(pair.likeness[option.row, proof.line_index]),
        proof.words,
    )


def _wording(option: Option, occurrence: Occurrence) -> Wording.ValueType:
    if occurrence.term is not option.term:
        return IMPLIED
    # A resume stays in its language, so a translation is as near as it can come.
    if (
        occurrence.term.kind is not TermKind.TOOL
        and has_chinese(occurrence.words) != option.is_chinese
    ):
        return SAME
    return SAME if wording_key(occurrence.words) in option.wordings else ALIAS


def _find_phrase(
    stems: Stems, name: str, option: Option, resume: PreparedResume
) -> Iterator[Verdict]:
    for index, phrase in min((resume.phrases[stem] for stem in stems), key=len):
        if not (found := find_together(stems, phrase)):
            continue
        words = resume.lines[index].text[found[0].start : found[-1].end]
        # "Mentored" is mentoring, but "accounts" are not accounting, nor "market" marketing.
        if option.term and len(stems) == 1 and not fold(words).endswith("ed"):
            continue
        is_same = wording_key(words) in option.wordings
        yield proof_at(option, resume, index, words, SAME if is_same else SIMILAR, name)


def find_together(stems: Stems, phrase: tuple[Span, ...]) -> tuple[Span, ...]:
    """The shortest stretch of `phrase` with all the stems, in any order, and little else."""
    wanted = set(stems)
    starts = [index for index, word in enumerate(phrase) if word.text in wanted]
    if len(starts) >= len(wanted):
        for length in range(len(wanted), len(stems) + _WORDS_BETWEEN + 1):
            for start in starts:
                stretch = phrase[start : start + length]
                if wanted <= {word.text for word in stretch}:
                    return stretch
    return ()
