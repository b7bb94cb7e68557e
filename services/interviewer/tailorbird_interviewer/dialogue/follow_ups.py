"""Follow-ups, aimed at what an answer lacked."""

from collections.abc import Iterator
from typing import NamedTuple

from tailorbird.v1.interview_pb2 import Turn
from tailorbird_common.language.words import content_stems
from tailorbird_interviewer.dialogue.intents import is_giving_up
from tailorbird_interviewer.dialogue.phrases import Phrasebook, excerpt
from tailorbird_interviewer.dialogue.tone import is_professional
from tailorbird_interviewer.dialogue.turns import (
    aims_of,
    answer_of,
    last_asked,
    question_of,
    replies_of,
    wants_yes_or_no,
)
from tailorbird_interviewer.grading import Assessment, Flaw, Trait
from tailorbird_interviewer.grading.assessment import DOUBT_AIM, OMITTED
from tailorbird_interviewer.questions.catalogue import stock_wording

MOST_FOLLOW_UPS = 3

_LEAST_GAIN = 5
_GIVEN_AWAY_SHARE = 0.6
_LONGEST_QUOTE, _LONGEST_SUSPECT_QUOTE = 70, 200


class FollowUp(NamedTuple):
    """`lacking` says what it is after, for a model to ask in its own words; it may be empty."""

    aim: str
    text: str
    lacking: str = ""
    wrong_words: str = ""


def find_follow_up(
    turn: Turn, assessment: Assessment, credit: int, language: str
) -> FollowUp | None:
    """The next follow-up, or None if the question should close. `credit` is code's score so far."""
    aims, replies = aims_of(turn), replies_of(turn)
    phrases = Phrasebook(language, turn.number + len(aims))
    if assessment.may_be_off_topic and not aims:
        return FollowUp("link", phrases.say("follow_up.link"))
    if len(aims) >= MOST_FOLLOW_UPS:
        return None
    guess = [assessment.guess] if assessment.guess and not assessment.flaws else []
    unasked = (each for each in (*assessment.suspicions, *guess) if each.aim not in aims)
    if (suspicion := next(unasked, None)) and (wording := stock_wording(turn)):
        said = phrases.say("follow_up.said", quote=excerpt(suspicion.quote, _LONGEST_SUSPECT_QUOTE))
        asked = phrases.fill("follow_up.mistake", mistake=wording.mistakes[suspicion.number - 1])
        return FollowUp(suspicion.aim, asked if suspicion.is_guess else phrases.join(said, asked))
    if assessment.is_full:
        return None
    if is_giving_up(replies[-1].text) and not wants_yes_or_no(last_asked(turn)):
        # One "I don't know" earns a second chance; to press after that would be badgering.
        return None if aims else FollowUp("attempt", phrases.say("follow_up.unknown"))
    if assessment.is_empty:
        return None if aims else FollowUp("attempt", phrases.say("follow_up.no_answer"))
    has_gained = credit >= last_asked(turn).credit + _LEAST_GAIN
    candidates = _candidates(turn, assessment, phrases, has_gained)
    if len(aims) > 1 and not has_gained:
        # A point that the grader is unsure of is asked about even when the replies have stalled.
        unsure = [point.point for point in assessment.missed if point.may_be_made]
        candidates = (follow_up for follow_up in candidates if follow_up.lacking in unsure)
    fresh = (each for each in candidates if each.aim not in aims)
    return next((each for each in fresh if each.text not in ("", last_asked(turn).text)), None)


def gives_away(text: str, key_points: list[str], known: str) -> bool:
    """Whether the text holds most of what some key point adds to what has been said already."""
    said, old = set(content_stems(text)), set(content_stems(known))
    news = (set(content_stems(point)) - old for point in key_points)
    return any(len(new) > 1 and len(new & said) >= _GIVEN_AWAY_SHARE * len(new) for new in news)


def is_fair_follow_up(text: str, turn: Turn, assessment: Assessment) -> bool:
    missed = [point.point for point in assessment.missed]
    known = f"{question_of(turn)}\n{answer_of(turn)}"
    is_new = all(text != remark.text for remark in turn.remarks)
    return is_new and is_professional(text) and not gives_away(text, missed, known)


def _candidates(
    turn: Turn, assessment: Assessment, phrases: Phrasebook, has_gained: bool
) -> Iterator[FollowUp]:
    rubric = turn.rubric
    if Flaw.OFF_TOPIC in assessment.flaws and not aims_of(turn):
        yield FollowUp("focus", phrases.say("follow_up.off_topic", question=question_of(turn)))
    if Flaw.KEYWORD_LIST in assessment.flaws and Flaw.CONTRADICTION not in assessment.flaws:
        yield FollowUp("explanation", phrases.say("follow_up.keyword_list"))
    yield from _on_missed_points(turn, assessment, phrases, has_gained)
    wanted = assessment.lacks or _what_would_deepen(turn, assessment)
    if rubric.traits and assessment.flaws & {Flaw.VAGUE, Flaw.OFF_TOPIC}:
        # With nothing concrete said, there is nothing to ask the reason for or the result of.
        wanted = [Trait.EXAMPLE, *(trait for trait in wanted if trait is Trait.OWN_PART)]
        if Trait.OWN_PART not in rubric.traits:
            yield FollowUp("steps", phrases.say("follow_up.steps"), phrases.say("trait.example"))
    quote = excerpt(assessment.quote, _LONGEST_QUOTE)
    # Words are read back once, and only if they make a whole clause that says something.
    is_fresh = not (aims_of(turn) or assessment.flaws or quote.endswith("…"))
    for trait in wanted:
        text = phrases.say(f"follow_up.{trait}", quote=quote if is_fresh else "")
        yield FollowUp(trait, text, phrases.say(f"trait.{trait}"))


def _on_missed_points(
    turn: Turn, assessment: Assessment, phrases: Phrasebook, has_gained: bool
) -> Iterator[FollowUp]:
    rubric = turn.rubric
    is_wrong = Flaw.CONTRADICTION in assessment.flaws
    follow_ups = dict(zip(rubric.key_points, rubric.follow_ups, strict=False))
    for point in assessment.missed:
        # A listed mistake has had its own follow-up.
        if point.is_correction and assessment.suspicions:
            continue
        if point.is_correction:
            aim = f"claim at {answer_of(turn).find(point.quote)}"
        else:
            aim = f"point {list(rubric.key_points).index(point.point) + 1}"
        if aim in (each.removeprefix(f"{DOUBT_AIM} ") for each in aims_of(turn)):
            continue
        lead = "after_progress" if has_gained and not is_wrong else "after_none"
        question = follow_ups.get(point.point, "")
        if not question or not is_fair_follow_up(question, turn, assessment):
            question = phrases.say("follow_up.sure" if point.contradicted else "follow_up.more")
        if point.contradicted:
            lead = "after_error"
        elif point.unsaid:
            # The point's own follow-up might ask for the part that was just said.
            question = phrases.say("follow_up.rest")
        elif point.may_be_made and not is_wrong:
            lead, aim = "after_doubt", f"{DOUBT_AIM} {aim}"
        if question in last_asked(turn).text:
            continue
        if said := excerpt(point.quote.split(OMITTED)[0], _LONGEST_QUOTE):
            question = phrases.join(phrases.say("follow_up.said", quote=said), question)
        text = phrases.say(f"follow_up.{lead}", question=question)
        yield FollowUp(aim, text, point.point, point.quote if point.contradicted else "")


def _what_would_deepen(turn: Turn, assessment: Assessment) -> list[Trait]:
    """One more thing to ask of an answer that has every part, and is still thin."""
    deeper = (Trait.REASONING, Trait.NUMBER if turn.rubric.traits else Trait.EXAMPLE)
    absent = [trait for trait in deeper if trait not in assessment.traits]
    return [] if assessment.missed else absent[:1]
