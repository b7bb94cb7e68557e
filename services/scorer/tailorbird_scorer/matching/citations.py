"""What a language model's judgement counts for, once the line that it cites is checked."""

from tailorbird.v1.match_pb2 import Judgement
from tailorbird_scorer.matching.education import is_in_progress, names_a_major
from tailorbird_scorer.matching.other_words import PERHAPS
from tailorbird_scorer.matching.pair import Pair
from tailorbird_scorer.matching.prepared_job import DEGREE, MAJOR, YEARS, Need, Option
from tailorbird_scorer.matching.proofs import proof_at
from tailorbird_scorer.matching.skills import perhaps_at
from tailorbird_scorer.matching.verdict import SIMILAR, Verdict
from tailorbird_scorer.matching.years import related_years

TOP_LEVEL = 3
_PARTLY_SHOWN = 2
# The language model knows more of the world, so the entailment model need only not rule it out.
_CREDIBLE = 0.08


def with_judgement(need: Need, verdict: Verdict, judgement: Judgement, pair: Pair) -> Verdict:
    """Where the two models disagree, the candidate is asked."""
    index = pair.resume.index_of.get(judgement.line_id)
    if judgement.level < _PARTLY_SHOWN:
        if verdict.is_met and verdict.line_index is not None:
            return perhaps_at(verdict.line_index)._replace(words=verdict.words)
        return verdict._replace(perhaps=False, credit=verdict.credit * (not verdict.perhaps))
    if verdict.is_met or index is None or not pair.resume.lines[index].text.strip():
        # A cited line that is not in this version takes its judgement with it.
        return verdict
    if need.kind in (DEGREE, MAJOR) and is_in_progress(index, pair.resume):
        return verdict
    if judgement.level >= TOP_LEVEL:
        for option in need.options:
            if _is_credible(option, index, pair):
                return proof_at(option, pair.resume, index, "", SIMILAR)
    return perhaps_at(index)._replace(words=verdict.words)


def _is_credible(option: Option, index: int, pair: Pair) -> bool:
    line = pair.resume.lines[index]
    if option.kind in (DEGREE, MAJOR):
        return names_a_major(line)
    if option.kind == YEARS:
        # The model says that the field is right; the dates must still add up.
        if not related_years(option.requirement.years, pair).is_met:
            return False
        if not option.subject:
            return True
    least = PERHAPS if index in pair.mere_mentions.get(option, ()) else _CREDIBLE
    return pair.entailment.ask(line.source(), option.subject).chance >= least
