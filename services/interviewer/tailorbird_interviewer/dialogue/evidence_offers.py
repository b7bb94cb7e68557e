"""A fact in an answer that would close one of the resume's gaps."""

from collections.abc import Iterator

from tailorbird.v1.edit_pb2 import Question, Reply
from tailorbird.v1.interview_pb2 import Briefing, EntryChoice, EvidenceOffer, Turn
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.entailment.model import judge
from tailorbird_common.entailment.pairs import Source, states_result
from tailorbird_common.entailment.skills import read_reply, show_skills
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.vocabulary import comparable, load_vocabulary
from tailorbird_common.resume.walk import EXPERIENCE, all_entries, entry_label
from tailorbird_interviewer.dialogue.turns import answer_of, replies_of
from tailorbird_interviewer.grading.stories import chance_of_work
from tailorbird_interviewer.questions.similar_topics import find_keys, key_of

_MOST_SENTENCES_TRIED = 4
_FEWEST_WORDS_IN_A_FACT = 4
_STATES_A_RESULT, _WAS_DONE = 0.5, 0.35


def find_offer(briefing: Briefing, turn: Turn) -> EvidenceOffer | None:
    """The candidate's own sentence, if it tells of something done: no plan, denial or hearsay."""
    sentences = [sentence.text for sentence in analyse(answer_of(turn)).sentences]
    for question in sorted(briefing.open_questions, key=lambda each: -each.points_at_stake):
        find = _find_skill if question.topic else _find_result
        text = find(question, sentences, turn)
        # Asked what they know or would do, people state facts that they have never acted on.
        if text and (turn.rubric.traits or chance_of_work(text) >= _WAS_DONE):
            return EvidenceOffer(question=question, text=text, entries=_entries(briefing.resume))
    return None


def _entries(resume: Resume) -> Iterator[EntryChoice]:
    for section, entry in all_entries(resume):
        if section.kind in EXPERIENCE:
            label = ", ".join(filter(None, (entry.role, entry.organization)))
            yield EntryChoice(entry_id=entry.id, label=label or entry_label(section, entry))


def _find_result(question: Question, sentences: list[str], turn: Turn) -> str:
    if not question.line_id or question.line_id != turn.topic.line_id:
        return ""
    counting = [text for text in sentences if not all(at.is_year for at in analyse(text).numbers)]
    tried = counting[:_MOST_SENTENCES_TRIED]
    judged = zip(tried, judge(list(map(states_result, tried))), strict=True)
    return next((text for text, each in judged if each.entailed >= _STATES_A_RESULT), "")


def _find_skill(question: Question, sentences: list[str], turn: Turn) -> str:
    found = (
        _find_topic(topic, sentences, turn) for topic in question.alternatives or [question.topic]
    )
    return next(filter(None, found), "")


def _find_topic(topic: str, sentences: list[str], turn: Turn) -> str:
    if naming := [text for text in sentences if _names(text, topic)][:_MOST_SENTENCES_TRIED]:
        showings = zip(naming, show_skills([(Source(text), topic) for text in naming]), strict=True)
        return next((text for text, showing in showings if showing.is_shown), "")
    if key_of(turn.topic.name) != key_of(topic):
        return ""
    # Asked about this very thing, "Yes, I did that for two years" need not name it.
    opening = ""
    for sentence in analyse(replies_of(turn)[0].text).sentences[:_MOST_SENTENCES_TRIED]:
        opening = f"{opening} {sentence.text}".strip()
        if len(analyse(sentence.text).words) >= _FEWEST_WORDS_IN_A_FACT:
            return sentence.text if read_reply(opening, topic) == Reply.REPLY_YES else ""
    return ""


def _names(sentence: str, topic: str) -> bool:
    if load_vocabulary().lookup(topic):
        return key_of(topic) in find_keys(sentence)
    return comparable(topic) in comparable(sentence)
