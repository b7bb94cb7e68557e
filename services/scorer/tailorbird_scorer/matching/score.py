"""The arithmetic of the score, and its explanation."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tailorbird.v1.match_pb2 import (
    Breakdown,
    Gap,
    GapCategory,
    GapNature,
    Judgement,
    Match,
    Severity,
)
from tailorbird.v1.progress_pb2 import Maker, Notice
from tailorbird_common.language.words import fold
from tailorbird_scorer.cues import cue
from tailorbird_scorer.matching.assess import Assessment, assess_all
from tailorbird_scorer.matching.pair import Pair
from tailorbird_scorer.matching.prepared_job import (
    DEGREE,
    DUTY,
    LANGUAGE,
    LICENCE,
    MAJOR,
    SKILL,
    SOFT_SKILL,
    YEARS,
    Need,
    PreparedJob,
)
from tailorbird_scorer.matching.years import level_fit

# The parts of semantic fit.
_WORK_SHARE, _LEVEL_SHARE, _TRADE_SHARE, _RESULTS_SHARE = 0.40, 0.20, 0.35, 0.05
# Where a posting asks for less than this, having worked in its trade makes up the weight.
_LEAST_HARD_WEIGHT = 3.0
_ENOUGH_RESULTS = 0.75
_ENOUGH_TRADE_FIT = 0.5
_NEAR = 0.4
# Under this, the closer look at the gaps names them.
FAIR_SCORE = 60
_CATEGORIES = {
    SOFT_SKILL: GapCategory.GAP_CATEGORY_SOFT_SKILL,
    YEARS: GapCategory.GAP_CATEGORY_EXPERIENCE,
    DUTY: GapCategory.GAP_CATEGORY_EXPERIENCE,
}


class Weights(NamedTuple):
    """The shares of coverage and of semantic fit in the score. They add up to 1."""

    coverage: float
    semantic: float


class Scorecard:
    """One pair's assessments, and what each is worth."""

    def __init__(self, pair: Pair, weights: Weights, judgements: Mapping[str, Judgement]) -> None:
        job = pair.job
        self._pair, self._weights = pair, weights
        self._assessments = assess_all(pair, judgements)
        # A model's or the candidate's word on these outweighs a shared word.
        self._judged = judgements.keys()
        by_model = not all(each.by_candidate for each in judgements.values())
        self._maker = Maker.MAKER_MODEL if by_model else Maker.MAKER_CODE
        # What a weight of 1 is worth in coverage, and in semantic fit, out of 100.
        self._per_hard = 100 / max(job.hard_weight, _LEAST_HARD_WEIGHT)
        self._per_semantic = 100 * _WORK_SHARE / (job.semantic_weight or 1)
        # What the trade is worth in each.
        self._trade_in_coverage = 100 - self._per_hard * job.hard_weight
        self._trade_in_fit = 100 * (_TRADE_SHARE + _WORK_SHARE * (not job.semantic_weight))

    def to_match(self) -> Match:
        pair, assessments = self._pair, self._assessments
        credit = sum(need.hard_weight * verdict.credit for need, _, verdict in assessments)
        closeness = sum(need.semantic_weight * at.closeness for need, _, at in assessments)
        coverage = self._per_hard * credit + self._trade_in_coverage * pair.trade_fit
        semantic_fit = (
            self._per_semantic * closeness
            + self._trade_in_fit * pair.trade_fit
            + 100 * _LEVEL_SHARE * level_fit(pair)
            + 100 * _RESULTS_SHARE * pair.resume.quantified
        )
        gaps = [self._gap(each) for each in assessments if not each.verdict.is_met]
        gaps.sort(key=lambda gap: -gap.points_at_stake)
        match = Match(
            score=self._points(coverage, semantic_fit),
            coverage=round(coverage, 2),
            semantic_fit=round(semantic_fit, 2),
            breakdown=self._breakdown(),
            gaps=[*gaps, *self._whole_resume_gaps()],
            maker=self._maker,
            relevance=pair.relevance(),
        )
        match.notices.extend(_notices(gaps, match.score, pair.job))
        for each in assessments:
            if each.verdict.is_met:
                self._add_proof(match, each)
        return match

    def _points(self, coverage: float, semantic_fit: float) -> float:
        return round(self._weights.coverage * coverage + self._weights.semantic * semantic_fit, 2)

    def _at_stake(self, assessment: Assessment) -> float:
        need, _, verdict = assessment
        return self._points(
            self._per_hard * need.hard_weight * (1 - verdict.credit),
            self._per_semantic * need.semantic_weight * (1 - verdict.closeness),
        )

    def _add_proof(self, match: Match, assessment: Assessment) -> None:
        need, requirement, verdict = assessment
        proof = match.matched.add(
            requirement_id=requirement.id,
            name=requirement.name,
            words=verdict.words,
            wording=verdict.wording,
            only_listed=verdict.only_listed,
            confirmed=verdict.confirmed,
            # No other wording makes a job longer, or a degree another.
            points_at_stake=self._at_stake(assessment) if need.semantic_weight else 0,
        )
        if verdict.line_index is not None:
            line = self._pair.resume.lines[verdict.line_index]
            proof.line_id, proof.evidence = line.line_id, line.written

    def _gap(self, assessment: Assessment) -> Gap:
        need, requirement, verdict = assessment
        gap = Gap(
            requirement_id=requirement.id,
            name=need.name,
            category=_CATEGORIES.get(need.kind, GapCategory.GAP_CATEGORY_HARD_SKILL),
            severity=_severity(need),
            points_at_stake=self._at_stake(assessment),
            nature=GapNature.GAP_NATURE_REAL,
        )
        if (index := self._nearest_line(assessment)) is not None:
            is_wording = verdict.perhaps and verdict.credit and need.kind == SKILL
            gap.nature = GapNature.GAP_NATURE_WORDING if is_wording else GapNature.GAP_NATURE_NEAR
            gap.nearest_line_id = self._pair.resume.lines[index].line_id
            gap.nearest_line = self._pair.resume.lines[index].written
            gap.shown_instead, gap.perhaps = verdict.words, verdict.perhaps
        return gap

    def _nearest_line(self, assessment: Assessment) -> int | None:
        need, requirement, verdict = assessment
        # A line that is only of like meaning says nothing of a tool.
        is_near = verdict.closeness >= _NEAR and not need.is_tool
        if is_near or verdict.perhaps or verdict.words or need.kind in (LICENCE, LANGUAGE):
            return verdict.line_index
        is_work = need.kind in (SKILL, YEARS, DUTY) and not need.is_tool
        if not is_work or self._pair.is_another_trade or requirement.id in self._judged:
            return None
        indexes = map(self._pair.sharing_key_words, need.options)
        return next((index for index in indexes if index is not None), None)

    def _whole_resume_gaps(self) -> Iterator[Gap]:
        if (trade_fit := self._pair.trade_fit) < _ENOUGH_TRADE_FIT:
            missing = 1 - trade_fit
            yield Gap(
                name="Experience in this line of work",
                category=GapCategory.GAP_CATEGORY_EXPERIENCE,
                severity=Severity.SEVERITY_HIGH,
                points_at_stake=self._points(
                    self._trade_in_coverage * missing, self._trade_in_fit * missing
                ),
                nature=GapNature.GAP_NATURE_REAL,
            )
        if (quantified := self._pair.resume.quantified) < _ENOUGH_RESULTS:
            yield Gap(
                name="Results with numbers",
                category=GapCategory.GAP_CATEGORY_ACHIEVEMENT,
                severity=Severity.SEVERITY_LOW if quantified else Severity.SEVERITY_MEDIUM,
                points_at_stake=self._points(0, 100 * _RESULTS_SHARE * (1 - quantified)),
                nature=GapNature.GAP_NATURE_WORDING,
            )

    def _breakdown(self) -> Breakdown:
        years, trade_fit = self._topic(YEARS), 100 * self._pair.trade_fit
        return Breakdown(
            skills=self._topic(SKILL, LICENCE, LANGUAGE),
            experience=round(trade_fit if years is None else (years + trade_fit) / 2, 1),
            education=self._topic(DEGREE, MAJOR),
            duties=self._topic(DUTY),
            quantified_results=round(100 * self._pair.resume.quantified, 1),
        )

    def _topic(self, *kinds: int) -> float | None:
        earned = total = 0.0
        for need, _, verdict in self._assessments:
            if need.kind in kinds:
                weight = need.hard_weight or need.semantic_weight
                earned += weight * (verdict.credit if need.hard_weight else verdict.closeness)
                total += weight
        return round(100 * earned / total, 1) if total else None


def _severity(need: Need) -> Severity.ValueType:
    if need.kind == DUTY:
        return Severity.SEVERITY_MEDIUM
    if not need.required:
        return Severity.SEVERITY_LOW
    if need.kind == SOFT_SKILL:
        return Severity.SEVERITY_MEDIUM
    said = fold(f"{need.name} {need.options[0].requirement.sentence}")
    is_credential = any(at.term for at in need.options) or cue("credential").search(said)
    is_must_have = need.kind in (LICENCE, LANGUAGE) and is_credential
    return Severity.SEVERITY_BLOCKING if is_must_have else Severity.SEVERITY_HIGH


def _notices(gaps: list[Gap], score: float, job: PreparedJob) -> Iterator[Notice]:
    missing = [gap for gap in gaps if not gap.perhaps]
    lacking = "; ".join(gap.name for gap in missing if gap.severity == Severity.SEVERITY_HIGH)
    if lacking and score >= FAIR_SCORE:
        message = f"This is required, and was not found in the resume: {lacking}."
        yield Notice(code="REQUIRED_MISSING", message=message, particulars=lacking)
    for gap in missing:
        if gap.severity == Severity.SEVERITY_BLOCKING:
            message = f"The posting requires {gap.name}, which was not found in the resume."
            yield Notice(code="MUST_HAVE_MISSING", message=message, particulars=gap.name)
    if job.hard_weight < _LEAST_HARD_WEIGHT:
        message = "The posting names few requirements, so the score rests more on the kind of work."
        yield Notice(code="FEW_REQUIREMENTS", message=message)
