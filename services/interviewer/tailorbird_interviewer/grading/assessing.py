"""Assesses the replies to one question so far, with no capable model."""

from dataclasses import replace
from itertools import starmap

from tailorbird.v1.interview_pb2 import Remark, Turn
from tailorbird.v1.progress_pb2 import Maker
from tailorbird_common.language.words import detect_language, fold, split_words
from tailorbird_interviewer.data_files import load_table
from tailorbird_interviewer.dialogue.turns import exchanges_of, graded_exchanges, question_of
from tailorbird_interviewer.grading import (
    Assessment,
    Flaw,
    Trait,
    grade_answer,
    grade_story,
    grade_telling,
)
from tailorbird_interviewer.grading.flaws import FEW_WORDS, count_particulars, parse_answer
from tailorbird_interviewer.grading.lexicon import cue
from tailorbird_interviewer.grading.mistakes import count_mistake, find_suspicions, worth_asking
from tailorbird_interviewer.questions.catalogue import stock_by_id, stock_wording

_WORDS_OF_AN_OPENING = 3


def assess(turn: Turn) -> Assessment:
    rubric, question = turn.rubric, question_of(turn)
    exchanges = graded_exchanges(turn)
    answer = "\n".join(reply for _, reply in exchanges)
    if not rubric.traits:
        return _grade_by_points(turn, [reply for _, reply in exchanges] or [""])
    wanted = list(map(Trait, rubric.traits))
    in_full = "\n".join(starmap(_in_full, exchanges))
    gist = "" if turn.maker == Maker.MAKER_MODEL else load_table("gists").get(rubric.source_id, "")
    link = next((reply for asked, reply in exchanges if asked.aim == "link"), "")
    story = grade_story(question, in_full, rubric.context, wanted=wanted, gist=gist, link=link)
    traits = {trait: _as_said(text, answer) for trait, text in story.traits.items()}
    lacks = tuple(trait for trait in wanted if trait not in story.traits)
    return replace(story, traits=traits, lacks=lacks, quote=_as_said(story.quote, answer))


def _grade_by_points(turn: Turn, replies: list[str]) -> Assessment:
    """In the answer's own language if the question exists in both, as the model is surer there."""
    *earlier, answer = replies
    if not (shown := stock_wording(turn)):
        return grade_answer(question_of(turn), turn.rubric.key_points, answer, earlier)
    wording = stock_by_id()[turn.rubric.source_id].wording[detect_language(replies[0])]
    graded = grade_answer(wording.text, wording.key_points, answer, earlier)
    suspicions = find_suspicions(wording, replies, graded)
    named = zip(graded.points, shown.key_points, strict=True)
    assessment = replace(graded, points=tuple(replace(each, point=point) for each, point in named))
    replies_to = {asked.aim: reply for asked, reply in exchanges_of(turn)}
    for each in worth_asking(suspicions, wording, replies_to):
        mistake = shown.mistakes[each.number - 1]
        assessment = count_mistake(assessment, each, mistake, replies_to.get(each.aim))
    return assessment


def _in_full(asked: Remark, reply: str) -> str:
    """Asked "Why?", people leave out "because". A reply with substance gets the word back."""
    opening = load_table("cues")["left_unsaid"].get(asked.aim)
    if not opening or _opens_with_denial(reply) or not _has_substance(asked.text, reply):
        return reply
    return f"{opening[detect_language(reply)]}{reply}"


def _opens_with_denial(reply: str) -> bool:
    """As "No" and "I didn't measure it" do, which give no reason and no result."""
    opening = split_words(reply)[:_WORDS_OF_AN_OPENING]
    return bool(opening and cue("denial").search(fold(reply), 0, opening[-1].end))


def _has_substance(follow_up: str, reply: str) -> bool:
    """A few plain words answer a narrow question, though they would be vague as a whole answer."""
    flaws, said = grade_telling(follow_up, reply).flaws, parse_answer(reply)
    is_plain = count_particulars(said) >= FEW_WORDS and not cue("platitude").search(said.folded)
    return not flaws or (flaws == {Flaw.VAGUE} and is_plain)


def _as_said(sentence: str, answer: str) -> str:
    openings = (
        text for each in load_table("cues")["left_unsaid"].values() for text in each.values()
    )
    bare = (sentence.removeprefix(opening) for opening in ["", *openings])
    return next((text for text in bare if text in answer), "")
