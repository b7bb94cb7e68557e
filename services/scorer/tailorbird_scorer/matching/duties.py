"""Finding the line that shows a duty done."""

from collections.abc import Collection

from tailorbird_common.entailment.pairs import Source
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.vocabulary import Term, TermKind
from tailorbird_scorer.matching.other_words import MET, PERHAPS, find_in_other_words
from tailorbird_scorer.matching.pair import Pair
from tailorbird_scorer.matching.prepared_job import Option
from tailorbird_scorer.matching.roles import practices_of
from tailorbird_scorer.matching.skills import assess_skill
from tailorbird_scorer.matching.verdict import Verdict

# The most that a duty earns from likeness, with no line found to show it.
_UNPROVED = 0.6
# The share of a duty's words that two bullets must hold for the model to read them together.
_HELD_BY_TWO = 0.5
# How near a bullet must be for a perhaps, with the duty's practices and without them.
_NEAR_WITH_A_TERM, _VERY_NEAR = 0.4, 0.75


def assess_duty(option: Option, pair: Pair) -> Verdict:
    mere = set[int]()
    has_its_tools = True
    for need in pair.job.needs_of_duties[option]:
        has_its_tools &= (
            any(assess_skill(at, pair).is_met for at in need.options) or not need.is_tool
        )
        mere = mere.union(*(pair.mere_mentions.get(at, ()) for at in need.options))
    closeness, index = pair.nearest(option, mere)
    # To have deployed services is only near to deploying them on Kubernetes.
    can_be_met = has_its_tools and not pair.is_another_trade
    found = find_in_other_words(option, pair, mere, most=2) if can_be_met else None
    if found and found.chance >= MET and not _is_half_shown(option, pair):
        return Verdict(True, 0, 1.0, found.line_index)
    if found and found.chance >= PERHAPS:
        return Verdict(False, 0, _UNPROVED, found.line_index, perhaps=True)
    if can_be_met and (first := _shown_by_two(option, pair, mere)) is not None:
        return Verdict(False, 0, _UNPROVED, first, perhaps=True)
    if can_be_met and (near := _near_bullet(option, pair, mere)) is not None:
        return Verdict(False, 0, _UNPROVED * closeness, near, perhaps=True)
    return Verdict(False, 0, _UNPROVED * closeness, index)


def _practices(option: Option, pair: Pair) -> set[Term]:
    """Those that a duty names, but for the job's own, which nearly every line of its trade has."""
    title = pair.job.parsed.title
    named = {at.term for at in analyse(option.subject).terms if at.term.kind is TermKind.SKILL}
    return named - {*analyse(title).implied_terms, *practices_of(title)}


def _is_half_shown(option: Option, pair: Pair) -> bool:
    """The model says yes to "A and B" for a line with A, though the resume has no B."""
    return {at.name in pair.resume.occurrences for at in _practices(option, pair)} == {True, False}


def _near_bullet(option: Option, pair: Pair, without: Collection[int]) -> int | None:
    """A bullet that is very near, or that shows half of the practices which the duty names."""
    named = _practices(option, pair)
    for nearness, index, part in pair.nearest_parts(option, without):
        if nearness >= _VERY_NEAR:
            return index
        shared = named & analyse(part.source.text).implied_terms.keys()
        if nearness >= _NEAR_WITH_A_TERM and shared and 2 * len(shared) >= len(named):
            return index if pair.entailment.ask(part.source, min(shared).name).is_shown else None
    return None


def _shown_by_two(option: Option, pair: Pair, without: Collection[int]) -> int | None:
    """The nearest bullet, if it shows the duty together with the one that adds most to it."""
    wanted, nearest = pair.job.meanings[option.row], pair.nearest_parts(option, without)
    if len(nearest) < 2:
        return None
    (_, index, first), *others = nearest
    left = wanted - first.meaning
    second = max((part for _, _, part in others), key=lambda part: len(left & part.meaning))
    held = wanted & (first.meaning | second.meaning)
    if left.isdisjoint(second.meaning) or len(held) < _HELD_BY_TWO * len(wanted):
        return None
    both = Source(f"{first.source.text}; {second.source.text}")
    return index if pair.entailment.ask(both, option.subject).chance >= MET else None
