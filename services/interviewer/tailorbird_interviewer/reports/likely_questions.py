"""The five questions that a candidate is likeliest to get, with the resume's lines for each."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from tailorbird.v1.interview_pb2 import Briefing, Material, PreparedQuestion, TurnKind
from tailorbird.v1.job_pb2 import RequirementKind
from tailorbird.v1.match_pb2 import Wording
from tailorbird.v1.resume_pb2 import Entry
from tailorbird_common.requirements import is_duty, name_for_reader
from tailorbird_common.resume.years import jobs_of
from tailorbird_interviewer.data_files import cue
from tailorbird_interviewer.dialogue.phrases import Phrasebook, excerpt
from tailorbird_interviewer.questions.catalogue import Stock, load_abilities, load_subjects
from tailorbird_interviewer.questions.claims import Claim, as_quoted, find_claims, is_sayable
from tailorbird_interviewer.questions.requirements import is_askable, is_office_tool
from tailorbird_interviewer.questions.similar_topics import find_keys, key_of, subjects_by_key
from tailorbird_interviewer.questions.trade import suited_areas

_COUNT = 5
_ON_THE_POSTING = 2
_MOST_MATERIAL = 2
_LONGEST_LINE = 260
_RELEVANT_FROM = 0.4
_RELEVANT_ENOUGH = 0.6
_FOR_TELLING_WELL = 0.25
_SENIOR = 3
_LOOSE = (Wording.WORDING_IMPLIED, Wording.WORDING_SIMILAR)
_ASKED_ABOUT = (RequirementKind.REQUIREMENT_KIND_SKILL, RequirementKind.REQUIREMENT_KIND_DUTY)


def best_claims(briefing: Briefing, work: Sequence[Entry]) -> list[Claim]:
    """The lines of `work`, first those that bear on the job, have a figure and are easy to say."""

    def worth(claim: Claim) -> float:
        is_clerical = any(map(is_office_tool, claim.skills("en")))
        relevance = min(relevance_of(claim, briefing), _RELEVANT_ENOUGH) * (not is_clerical)
        told_well = is_sayable(as_quoted(claim.line)) + _has_a_figure(claim) + _is_a_result(claim)
        told_well -= len(claim.line.text) > _LONGEST_LINE
        return relevance + _FOR_TELLING_WELL * told_well

    claims = [claim for claim in find_claims(briefing) if claim.entry in work or not work]
    return sorted(claims, key=worth, reverse=True)


def likeliest_questions(
    briefing: Briefing, work: Sequence[Entry], claims: Sequence[Claim], phrases: Phrasebook
) -> list[PreparedQuestion]:
    """The posting's questions choose their lines first, as no other line would do for them."""
    writer = _Writer(briefing, claims, phrases)
    on_posting = list(islice(writer.on_the_posting(), _ON_THE_POSTING))
    proudest, why = list(writer.on_a_result()), writer.on_the_reason(work)
    on_trade = writer.on_the_trade()
    rest = (islice(on_trade, 1), writer.on_a_line(), islice(on_trade, 1), writer.on_any_job())
    return list(islice(chain([why], on_posting, proudest, *rest), _COUNT))


def relevance_of(claim: Claim, briefing: Briefing) -> float:
    return briefing.match.relevance.get(claim.line.id, _RELEVANT_FROM)


class _Writer:
    """Gives a line to one question, so that no story is told twice."""

    def __init__(self, briefing: Briefing, claims: Sequence[Claim], phrases: Phrasebook) -> None:
        self._briefing, self._voice = briefing, phrases
        self._left = list(claims)

    def on_the_reason(self, work: Sequence[Entry]) -> PreparedQuestion:
        jobs = jobs_of(self._briefing.resume)
        other = jobs[0].role if jobs and jobs[0].body and jobs[0] not in work else ""
        form = "sheet.why_now" if other else "sheet.why"
        return PreparedQuestion(
            question=self._voice.say(form, role=other) or self._voice.say("sheet.why"),
            material=self._take(self._left[:1]),
            advice=self._voice.say(f"{form}_advice"),
        )

    def on_the_posting(self) -> Iterator[PreparedQuestion]:
        """What it requires and a line of work shows."""
        job, count = self._briefing.job, 0
        asked = {each.id: each for each in job.requirements if each.kind in _ASKED_ABOUT}
        proofs = {proof.requirement_id: proof for proof in self._briefing.match.matched}
        shown = [each for each in asked.values() if each.id in proofs and is_askable(each)]
        shown.sort(key=lambda each: (not each.required, proofs[each.id].wording in _LOOSE))
        for requirement in shown:
            proof, key = proofs[requirement.id], key_of(requirement.name)
            claims = [
                claim
                for claim in self._left
                if key in find_keys(excerpt(claim.line.text, _LONGEST_LINE))
                or (
                    claim.line.id == proof.line_id
                    and proof.words in excerpt(claim.line.text, _LONGEST_LINE)
                    and relevance_of(claim, self._briefing) >= _RELEVANT_FROM
                )
            ]
            name = name_for_reader(requirement.name, job.language, self._voice.language)
            phrases = Phrasebook(self._voice.language, count)
            is_like = proof.wording == Wording.WORDING_SIMILAR or is_duty([requirement])
            form = "sheet.on_the_like" if is_like else "sheet.on_skill"
            question = phrases.say(form, topic=excerpt(name))
            is_broad = is_office_tool(name) or key in find_keys(job.title)
            if claims and question and not is_broad:
                count += 1
                advice = phrases.say("sheet.story_advice")
                yield PreparedQuestion(
                    question=question, material=self._take(claims), advice=advice
                )

    def on_a_result(self) -> Iterator[PreparedQuestion]:
        claims = [*filter(_is_a_result, self._left), *filter(_has_a_figure, self._left)]
        if claims:
            yield PreparedQuestion(
                question=self._voice.say("sheet.proudest"),
                material=self._take(claims[:1]),
                advice=self._voice.say("sheet.result_advice"),
            )

    def on_a_line(self) -> Iterator[PreparedQuestion]:
        """What the best line that is left invites."""
        for claim in self._left[:1]:
            asked = claim.questions[0].wording[self._voice.language].text
            form = "sheet.result_advice" if _has_a_figure(claim) else "sheet.numbers_advice"
            yield PreparedQuestion(
                question=self._voice.join(self._voice.say("sheet.on_line"), asked),
                material=self._take([claim]),
                advice=self._voice.say(form),
            )

    def on_the_trade(self) -> Iterator[PreparedQuestion]:
        """The bank's questions that share the rarest terms with the posting, one to a topic."""
        areas, job = suited_areas(self._briefing), self._briefing.job
        wanted = find_keys("\n".join([job.text, *self._briefing.profile.stack]))

        def shared(stock: Stock) -> set[str]:
            return wanted.intersection(map(key_of, stock.terms))

        def fit(stock: Stock) -> tuple[float, int]:
            return sum(1 / len(subjects_by_key()[key]) for key in shared(stock)), -stock.level

        best = [
            max(usual, key=fit)
            for subject in load_subjects()
            if subject.area.titles and subject.area.id in areas
            if (usual := [stock for stock in subject.questions if _is_usual(stock)])
        ]
        for stock in sorted(best, key=fit, reverse=True):
            own = {key for key in shared(stock) if len(subjects_by_key()[key]) == 1}
            claims = [claim for claim in self._left if own & find_keys(claim.line.text)]
            wording = stock.wording[self._voice.language]
            yield PreparedQuestion(
                question=wording.text,
                material=self._take(claims[:1]),
                advice=self._voice.say("sheet.points_advice"),
                key_points=wording.key_points,
            )

    def on_any_job(self) -> Iterator[PreparedQuestion]:
        for question in self._voice.wordings("sheet.on_any_job"):
            yield PreparedQuestion(question=question, advice=self._voice.say("sheet.line_advice"))

    def _take(self, claims: Sequence[Claim]) -> list[Material]:
        taken = claims[:_MOST_MATERIAL]
        self._left = [claim for claim in self._left if claim not in taken]
        return [
            Material(
                line_id=claim.line.id,
                text=excerpt(claim.line.text, _LONGEST_LINE),
                place=" · ".join(filter(None, (claim.entry.role, claim.entry.organization))),
            )
            for claim in taken
        ]


def _is_usual(stock: Stock) -> bool:
    return stock.kind == TurnKind.TURN_KIND_KNOWLEDGE and stock.level < _SENIOR


def _is_a_result(claim: Claim) -> bool:
    return claim.ability is load_abilities()[0]


def _has_a_figure(claim: Claim) -> bool:
    """An amount, and not the number in a name such as "8th grade" or "ISO 13485"."""
    text = excerpt(claim.line.text, _LONGEST_LINE)
    return bool(cue("amount").search(text)) and is_sayable(as_quoted(claim.line))
