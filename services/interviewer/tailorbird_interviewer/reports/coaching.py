"""Feedback for the report: answers told better by a model, or a prompt that asks a chat for it."""

import asyncio
import json
from collections.abc import Sequence

from pydantic import BaseModel, Field

from tailorbird.v1.edit_pb2 import Claim
from tailorbird.v1.interview_pb2 import Briefing, Turn
from tailorbird.v1.interviewer_pb2 import ImproveAnswersRequest, ImprovedAnswer, ImprovedAnswers
from tailorbird.v1.progress_pb2 import Maker
from tailorbird_common.language.words import detect_language, split_sentences
from tailorbird_common.model import ModelClient
from tailorbird_common.model.masking import Mask
from tailorbird_common.rpc.progress import Reporter
from tailorbird_interviewer.dialogue.phrases import Phrasebook
from tailorbird_interviewer.dialogue.turns import answer_of, dialogue_of, is_scored, question_of
from tailorbird_interviewer.grading.marks import CONTRADICTED
from tailorbird_interviewer.model_calls import (
    ModelCaller,
    documents_of,
    read_prompt,
    require,
    require_quotes,
)
from tailorbird_interviewer.questions.trade import title_of


class Sentence(BaseModel):
    made_from: list[str] = Field(min_length=1)
    text: str = Field(min_length=1)


class Improved(BaseModel):
    sentences: list[Sentence] = Field(max_length=15)


async def improve_answers(
    request: ImproveAnswersRequest, model: ModelClient, report: Reporter
) -> ImprovedAnswers:
    """Only an answer in which the model found something right can be made stronger."""
    caller = ModelCaller(model, request.briefing, report, must_finish=True)
    turns = [turn for turn in request.turns if caller.is_available and turn.grade.points_hit]
    written = await asyncio.gather(*(_improve(caller, turn) for turn in turns))
    answers = {turn.number: each for turn, each in zip(turns, written, strict=True) if each}
    return ImprovedAnswers(answers=answers)


async def _improve(caller: ModelCaller, turn: Turn) -> ImprovedAnswer | None:
    answer = answer_of(turn)
    wrong = [mark.quote for mark in turn.grade.marks if mark.outcome == CONTRADICTED]
    wrong += turn.grade.earlier_errors

    def check(improved: Improved) -> None:
        quotes = [words for sentence in improved.sentences for words in sentence.made_from]
        require_quotes(quotes, answer)
        is_wrong = any(words in error or error in words for words in quotes for error in wrong)
        require(not is_wrong, "it builds on words that were wrong")

    data = {"question": question_of(turn), "answer": answer, "wrong_words": wrong}
    improved = await caller.ask("improve", data, Improved, check)
    if not improved or not improved.sentences:
        return None
    said = [sentence.text for sentence in split_sentences(answer)]
    evidence = [text for text in said if not any(text in e or e in text for e in wrong)]
    claims = [
        Claim(source=" ".join(each.made_from), evidence=evidence, rewrite=each.text)
        for each in improved.sentences
    ]
    text = Phrasebook(detect_language(answer)).join(*(claim.rewrite for claim in claims))
    return ImprovedAnswer(text=text, claims=claims)


def write_feedback_prompt(briefing: Briefing, turns: Sequence[Turn]) -> str:
    """Empty where nothing was answered, or a model has given its feedback already."""
    answered = [turn for turn in turns if is_scored(turn) and answer_of(turn)]
    if not answered or any(turn.grade.maker == Maker.MAKER_MODEL for turn in answered):
        return ""
    data = {
        "language": briefing.language,
        "role": title_of(briefing),
        **documents_of(briefing),
        "questions": [
            {"number": turn.number, "outline": [*turn.grade.outline], "dialogue": dialogue_of(turn)}
            for turn in answered
        ],
    }
    masked = json.dumps(Mask(briefing.resume.person).hide(data), ensure_ascii=False)
    return f"{read_prompt('feedback')}\n{masked}\n"
