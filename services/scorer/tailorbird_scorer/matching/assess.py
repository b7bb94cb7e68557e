"""The verdict on each of a job's needs: by code, by a language model, and by the candidate."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from tailorbird.v1.job_pb2 import Requirement
from tailorbird.v1.match_pb2 import Judgement
from tailorbird_scorer.matching.citations import TOP_LEVEL, with_judgement
from tailorbird_scorer.matching.duties import assess_duty
from tailorbird_scorer.matching.education import assess_degree, assess_major
from tailorbird_scorer.matching.pair import Pair
from tailorbird_scorer.matching.prepared_job import DEGREE, DUTY, MAJOR, YEARS, Need, Option
from tailorbird_scorer.matching.skills import assess_skill
from tailorbird_scorer.matching.verdict import SIMILAR, WORDING_CREDIT, Verdict
from tailorbird_scorer.matching.years import assess_years

_ASSESSORS: dict[int, Callable[[Option, Pair], Verdict]] = {
    DUTY: assess_duty,
    YEARS: assess_years,
    DEGREE: assess_degree,
    MAJOR: assess_major,
}


class Assessment(NamedTuple):
    """`requirement` is the one of the need's options that the resume does best on."""

    need: Need
    requirement: Requirement
    verdict: Verdict


def assess_all(pair: Pair, judgements: Mapping[str, Judgement]) -> list[Assessment]:
    """It may run the entailment model, so never call it on the event loop."""
    needs = pair.job.needs
    return pair.entailment.settle(lambda: [_assess(need, pair, judgements) for need in needs])


def is_open_to_judgement(assessment: Assessment) -> bool:
    """No model is asked about a name that the resume has, or a degree that it holds."""
    need, _, verdict = assessment
    return not verdict.is_met or not verdict.words or need.kind == YEARS


def _assess(need: Need, pair: Pair, judgements: Mapping[str, Judgement]) -> Assessment:
    best = _best_option(need, pair)
    said = next(filter(None, (judgements.get(at.requirement.id) for at in need.options)), None)
    if said is not None and said.by_candidate:
        return best._replace(verdict=_as_the_candidate_says(best.verdict, said, pair))
    if said is not None and is_open_to_judgement(best):
        return best._replace(verdict=with_judgement(need, best.verdict, said, pair))
    return best


def _best_option(need: Need, pair: Pair) -> Assessment:
    """An option that the resume names is tried first, as each further one may cost questions."""
    occurrences, assessments = pair.resume.occurrences, []
    for option in sorted(
        need.options, key=lambda at: not (at.term and at.term.name in occurrences)
    ):
        verdict = _ASSESSORS.get(option.kind, assess_skill)(option, pair)
        assessments.append(Assessment(need, option.requirement, verdict))
        is_named = option.term is not None and option.term.name in occurrences
        if verdict.is_met and (verdict.credit == 1 or not is_named):
            break
    return max(assessments, key=_rank)


def _rank(assessment: Assessment) -> tuple[bool, bool, float, float]:
    verdict = assessment.verdict
    return verdict.is_met, verdict.perhaps, verdict.credit, verdict.closeness


def _as_the_candidate_says(verdict: Verdict, said: Judgement, pair: Pair) -> Verdict:
    index = pair.resume.index_of.get(said.line_id)
    if said.level < TOP_LEVEL:
        # A no is about one line, so a better proof elsewhere stands.
        return verdict if verdict.is_met and verdict.line_index != index else Verdict()
    if verdict.is_met:
        return verdict
    index = verdict.line_index if index is None else index
    return Verdict(True, WORDING_CREDIT[SIMILAR], 1.0, index, confirmed=True)
