"""The preparation sheet. All that it says of the candidate or the job is quoted from them."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import filterfalse, islice

from tailorbird.v1.interview_pb2 import (
    Briefing,
    GapToPrepare,
    LikelyQuestions,
    PreparationSheet,
)
from tailorbird.v1.job_pb2 import Requirement, RequirementKind
from tailorbird.v1.match_pb2 import Gap
from tailorbird_common.entailment.model import chance_entailed
from tailorbird_common.entailment.pairs import Pair
from tailorbird_common.language.encoder import load_encoder
from tailorbird_common.language.words import detect_language
from tailorbird_common.requirements import is_duty
from tailorbird_interviewer.dialogue.phrases import Phrasebook, excerpt, is_tool
from tailorbird_interviewer.questions.catalogue import CODE_AREA
from tailorbird_interviewer.questions.claims import Claim
from tailorbird_interviewer.questions.requirements import is_askable, is_office_tool
from tailorbird_interviewer.questions.trade import suited_areas, title_of, work_in_trade
from tailorbird_interviewer.reports.introduction import introduce
from tailorbird_interviewer.reports.likely_questions import (
    best_claims,
    likeliest_questions,
    relevance_of,
)

_MORE_LINES = 2
_QUESTIONS_PER_LINE = 2
_MOST_GAPS = 5
_LONGEST_QUOTE = 200
_NEAR_FROM = 0.5
_STATED_FROM = 0.1
_CENTRAL_FROM = 0.3
# Resumes seldom name duties or soft skills, so their absence is no gap.
_NO_GAPS = (RequirementKind.REQUIREMENT_KIND_DUTY, RequirementKind.REQUIREMENT_KIND_SOFT_SKILL)


def write_sheet(briefing: Briefing, today: date) -> PreparationSheet:
    phrases, work = Phrasebook(briefing.language), work_in_trade(briefing)
    claims = best_claims(briefing, work)
    questions = likeliest_questions(briefing, work, claims, phrases)
    used = {each.line_id for question in questions for each in question.material}
    introduction = introduce(briefing, work, claims, phrases, today)
    return PreparationSheet(
        introduction=phrases.join(*introduction) if briefing.resume.sections else "",
        questions=questions,
        lines=_questions_on([claim for claim in claims if claim.line.id not in used], phrases),
        gaps=_gaps(briefing, claims, phrases),
        questions_to_ask=filter(None, _questions_to_ask(briefing, phrases)),
        language=phrases.language,
        title=title_of(briefing),
        candidate=briefing.resume.person.name,
        company=briefing.job.company,
    )


def _questions_on(claims: Sequence[Claim], phrases: Phrasebook) -> Iterator[LikelyQuestions]:
    used: list[str] = []
    for claim in claims[:_MORE_LINES]:
        texts = [stock.wording[phrases.language].text for stock in claim.questions]
        questions = [text for text in texts if text not in used][:_QUESTIONS_PER_LINE]
        used += questions
        yield LikelyQuestions(line=claim.line.text, questions=questions)


def _gaps(
    briefing: Briefing, claims: Sequence[Claim], phrases: Phrasebook
) -> Iterator[GapToPrepare]:
    """The most important of those that the posting states, with its sentence."""
    wanted = {each.id: each for each in briefing.job.requirements}
    gaps = [
        (gap, wanted[key]) for gap in briefing.match.gaps if (key := gap.requirement_id) in wanted
    ]
    gaps.sort(key=lambda each: (not each[1].required, -each[0].points_at_stake))
    near = {claim.line.id for claim in claims if relevance_of(claim, briefing) >= _NEAR_FROM}
    stated = (each for each in gaps if _is_stated(each[1]))
    for number, (gap, requirement) in enumerate(islice(stated, _MOST_GAPS)):
        rotated = Phrasebook(phrases.language, number)
        is_skill = requirement.kind == RequirementKind.REQUIREMENT_KIND_SKILL
        form = "sheet.gap_question" if is_skill else "sheet.formal_question"
        yield GapToPrepare(
            name=gap.name,
            posting_words=_words_around(requirement),
            question=rotated.say(form, topic=gap.name),
            advice=_advise(gap, near, rotated) if is_skill else rotated.say("sheet.formal_advice"),
        )


def _is_stated(requirement: Requirement) -> bool:
    """A posting may name a degree or a licence in passing, without asking for it."""
    if (
        requirement.kind in _NO_GAPS
        or not is_askable(requirement)
        or is_office_tool(requirement.name)
    ):
        return False
    if requirement.kind == RequirementKind.REQUIREMENT_KIND_SKILL or requirement.added:
        return True
    phrases = Phrasebook(detect_language(requirement.sentence))
    claim = phrases.say("sheet.is_required", topic=requirement.name)
    return chance_entailed(Pair(requirement.sentence, claim)) >= _STATED_FROM


def _words_around(requirement: Requirement) -> str:
    """Its sentence, or the part of a long one that starts with it."""
    sentence, start = requirement.sentence, max(0, requirement.sentence.find(requirement.quote))
    if requirement.quote in (words := excerpt(sentence, _LONGEST_QUOTE)) or not start:
        return words
    return "…" + excerpt(sentence[start:], _LONGEST_QUOTE)


def _advise(gap: Gap, near: set[str], phrases: Phrasebook) -> str:
    is_near = gap.perhaps and not gap.denied and gap.nearest_line_id in near
    line = excerpt(gap.nearest_line, _LONGEST_QUOTE) if is_near else ""
    return (
        phrases.say("sheet.gap_instead", instead=gap.shown_instead)
        or phrases.say("sheet.gap_wording", line=line)
        or phrases.say("sheet.gap_real")
    )


def _questions_to_ask(briefing: Briefing, phrases: Phrasebook) -> Iterator[str]:
    """First about the duty that is nearest to the job's title, and a programmer's main tool."""
    askable = list(filter(is_askable, briefing.job.requirements))
    duties = [each.name for each in askable if is_duty([each])]
    title, *vectors = load_encoder().encode([title_of(briefing), *duties])
    nearness = (float(title @ vector) for vector in vectors)
    best, duty = max(zip(nearness, duties, strict=True), default=(0, ""))
    if best >= _CENTRAL_FROM:
        yield phrases.say("sheet.about_duty", topic=excerpt(duty))
    if CODE_AREA.id in suited_areas(briefing):
        tools = (each.name for each in askable if is_tool(each.name))
        yield phrases.say("sheet.about_tool", topic=next(filterfalse(is_office_tool, tools), ""))
    yield from phrases.wordings("sheet.to_ask")
