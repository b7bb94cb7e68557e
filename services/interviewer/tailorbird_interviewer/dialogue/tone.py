"""The check on everything that the interviewer says: professional, and nothing personal."""

from tailorbird_common.entailment.model import judge
from tailorbird_common.entailment.pairs import has_manner
from tailorbird_common.language.words import fold, split_sentences
from tailorbird_interviewer.data_files import cue

_LIKELY = 0.5


def is_professional(text: str) -> bool:
    """A nurse may be asked about a pregnant patient, but nobody about their own pregnancy."""
    text = fold(text)
    if cue("never", "tone").search(text):
        return False
    sentences = (sentence.text for sentence in split_sentences(text))
    private = filter(cue("private", "tone").search, sentences)
    return all(map(cue("others", "tone").search, private))


def is_improper(text: str) -> bool:
    """The slower check on a capable model, whose ways of asking about a family cannot be listed."""
    return any(_is_improper(sentence.text) for sentence in split_sentences(text))


def _is_improper(sentence: str) -> bool:
    # The model takes a patient's symptoms for the candidate's private life, or for an insult.
    if cue("others", "tone").search(fold(sentence)):
        return False
    pairs = [has_manner(sentence, manner) for manner in ("proper", "personal", "rude")]
    proper, *others = (each.entailed for each in judge(pairs))
    return max(others) > max(_LIKELY, proper)
