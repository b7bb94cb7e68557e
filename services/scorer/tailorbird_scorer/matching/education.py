"""Degrees and majors."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from tailorbird.v1.resume_pb2 import SectionKind
from tailorbird_common.language.vocabulary import Term, TermKind, load_vocabulary
from tailorbird_common.language.words import read_data_lines
from tailorbird_common.resume.walk import EXPERIENCE
from tailorbird_scorer.matching.demand import DEGREE, Option
from tailorbird_scorer.matching.pair import Pair
from tailorbird_scorer.matching.passages import Passage
from tailorbird_scorer.matching.skills import best_proof, find_proofs
from tailorbird_scorer.matching.standing import SIMILAR, WORDING_CREDIT, Standing
from tailorbird_scorer.matching.years import related_years

_YEARS_WORTH_A_DEGREE = 4
_RELATED_MAJOR = 0.55


def assess_degree(option: Option, pair: Pair) -> Standing:
    """A degree named under a job is likely to be someone else's, such as a pupil's."""
    passages = pair.profile.passages
    proofs = [
        proof
        for proof in find_proofs(option, pair.profile)
        if proof.place is not None and passages[proof.place].section_kind not in EXPERIENCE
    ]
    if proof := best_proof(proofs, option, pair):
        return proof
    return _equivalent_work(option, pair)


def assess_major(option: Option, pair: Pair) -> Standing:
    profile = pair.profile
    proofs = [
        proof
        for proof in find_proofs(option, profile)
        if proof.place is not None and _names_a_major(profile.passages[proof.place])
    ]
    if proof := best_proof(proofs, option, pair):
        return proof
    if not (related := min(_related_studies(option, pair), default=None)):
        return _equivalent_work(option, pair)
    is_met = option.requirement.or_equivalent
    return Standing(is_met, WORDING_CREDIT[SIMILAR] if is_met else 0, 1.0, *related)


def _equivalent_work(option: Option, pair: Pair) -> Standing:
    """Where experience may stand in for a degree, it stands in for the major too."""
    is_waived = any(
        other.kind == DEGREE
        and other.or_equivalent
        and other.sentence == option.requirement.sentence
        for other in pair.demand.job.requirements
    )
    if is_waived and (work := related_years(_YEARS_WORTH_A_DEGREE, pair.job_fits, pair)).is_met:
        return work._replace(credit=work.credit * WORDING_CREDIT[SIMILAR], wording=SIMILAR)
    return Standing()


def _related_studies(option: Option, pair: Pair) -> Iterator[tuple[int, str]]:
    """The place and the words of each major that is near the one asked for."""
    profile = pair.profile
    for relative in _related_majors().get(option.term, ()):
        for naming in profile.namings.get(relative.name, ()):
            if naming.term is relative and _names_a_major(profile.passages[naming.place]):
                yield naming.place, naming.words
    likenesses = profile.major_vectors @ pair.demand.option_vectors[option.row]
    for study, likeness in zip(profile.studies, likenesses.tolist(), strict=True):
        if likeness >= _RELATED_MAJOR:
            place = profile.heading_place(study, study.major)
            if place is not None:
                yield place, study.major


@cache
def _related_majors() -> dict[Term | None, set[Term]]:
    relatives: dict[Term | None, set[Term]] = defaultdict(set)
    for line in read_data_lines(Path(__file__).with_name("related_majors.txt")):
        family = set(filter(None, map(load_vocabulary().lookup, line.split(" | "))))
        for major in family:
            relatives[major] |= family
    return relatives


def _names_a_major(passage: Passage) -> bool:
    """To have taken a course in statistics, or to use them at work, is not to have majored."""
    if passage.section_kind == SectionKind.SECTION_KIND_EDUCATION and not passage.is_body:
        return True
    return passage.section_kind not in EXPERIENCE and any(
        mention.term.kind is TermKind.DEGREE for mention in passage.mentions
    )
