"""A sentence that the user has confirmed or typed in one letter is not doubted in the next."""

from collections.abc import Iterable, Iterator, Sequence

from tailorbird.v1.edit_pb2 import Decision, Verdict
from tailorbird.v1.letters_pb2 import LetterSentence
from tailorbird_common.language.words import fold
from tailorbird_rewriter.letters.evidence import Evidence, Jobs
from tailorbird_rewriter.letters.wording import words_of


def confirmed_before(sentences: Sequence[LetterSentence], evidence: Evidence) -> Iterator[str]:
    """The ids of the doubtful ones that an earlier letter had in the same words, of the same job.

    What is said of an employer, or leans on another sentence, means something else in each letter.
    """
    decisions = {
        _meaning(at, letter.sentences, evidence): at.decision
        for letter in reversed(evidence.earlier)
        for at in letter.sentences
        if at.decision and (at.typed or at.verdict == Verdict.VERDICT_DOUBTFUL)
    }
    for at in sentences:
        decision = decisions.get(_meaning(at, sentences, evidence), Decision.DECISION_REJECTED)
        is_relative = at.refers_to or words_of("employer", "echoes").search(fold(at.text))
        is_doubtful = at.verdict == Verdict.VERDICT_DOUBTFUL
        if is_doubtful and decision != Decision.DECISION_REJECTED and not is_relative:
            yield at.id


def _meaning(
    sentence: LetterSentence, letter: Iterable[LetterSentence], evidence: Evidence
) -> tuple[str, Jobs]:
    """Its words, and the jobs that an earlier sentence has named for it."""
    naming = next((at.text for at in letter if at.id == sentence.job_named_in), "")
    jobs = frozenset(id for at in evidence.named_jobs(naming) for id in at.jobs)
    return " ".join(fold(sentence.text).split()), jobs or evidence.held_as(naming)
