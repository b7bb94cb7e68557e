"""What a candidate has said of a perhaps or a proof: whether that line shows a requirement.

It is kept among their stored answers. It moves the score, and is never evidence for an edit.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.edit_pb2 import (
    DECISION_REJECTED,
    EDIT_KIND_INSERT,
    REPLY_NO,
    REPLY_NOT_SURE,
    REPLY_YES,
    VERDICT_RETRACTED,
    Answer,
    Edit,
    Question,
)
from tailorbird.v1.job_pb2 import REQUIREMENT_KIND_LICENCE, Job
from tailorbird.v1.match_pb2 import Judgement, Match, Proof
from tailorbird.v1.orchestrator_pb2 import Settlement, StoredAnswer
from tailorbird.v1.progress_pb2 import MAKER_CODE
from tailorbird.v1.resume_pb2 import Resume
from tailorbird.v1.run_pb2 import RunResult
from tailorbird_common.entailment.pairs import Source, supports
from tailorbird_common.entailment.topics import (
    are_probably_same,
    denied_beside,
    no_holds_for,
    yes_holds_for,
)
from tailorbird_common.language.words import fold
from tailorbird_common.loading import importing
from tailorbird_common.requirements import (
    Row,
    are_same_words,
    have_same_subject,
    is_duty,
    key_of,
    keys_of,
    row_name,
    rows_by_id,
    rows_of,
)
from tailorbird_common.resume.edits import applied_edits, apply_edits, users_own_edits
from tailorbird_common.resume.walk import all_lines
from tailorbird_orchestrator.profiles.identity import ID_CHARACTERS
from tailorbird_orchestrator.profiles.similar_answers import is_plain
from tailorbird_orchestrator.runs.outcome import changed
from tailorbird_orchestrator.store.names import digest, not_found

_HoldsFor = Callable[[str, str], bool]

_SHOWN, _NOT_SHOWN = 3, 0
_LEAST_GAIN = 0.65
_ASKED = {"en": "Does this line show {name}? “{line}”", "zh": "这一行能体现{name}吗？“{line}”"}


class Settled(NamedTuple):
    """A stored answer that settles one of a job's rows, by one of the resume's lines."""

    row: Row
    line_id: str
    stored: StoredAnswer


class Change(NamedTuple):
    """The stored answers to remove, and the answer that takes their place, with its line."""

    outdated_ids: list[str]
    answer: Answer | None = None
    line: str = ""


def find_settled(
    found: RunResult, edits: Sequence[Edit], stored: Iterable[StoredAnswer]
) -> list[Settled]:
    """An answer holds while the resume has its line, as first written or as edited.

    A no does not hold for what the candidate has since typed in that line's place.
    """
    about_lines = [one for one in stored if one.answer.question.requirement_keys]
    if not about_lines:
        return []
    typed = {edit.line_id for edit in applied_edits(edits) if edit.typed_text}
    retyped = {line.text for line in all_lines(found.resume) if line.id in typed}
    about_lines = [
        at for at in about_lines if at.answer.reply == REPLY_YES or at.line not in retyped
    ]
    line_ids = _line_ids(found.resume, edits)
    return [
        Settled(row, line_ids[one.line], one)
        for row in rows_of(found.job.requirements)
        for one in about_lines
        if one.line in line_ids and _settles(one, keys_of(row))
    ]


def _line_ids(resume: Resume, edits: Sequence[Edit]) -> dict[str, str]:
    """By each line's text, as edited and as first written."""
    versions = (apply_edits(resume, edits), resume)
    return {line.text: line.id for version in versions for line in all_lines(version)}


def judgements_of(settled: Iterable[Settled]) -> list[Judgement]:
    """For every alternative, so that no model's judgement of one stays. A yes outweighs a no."""
    judgements = {}
    for row, line_id, stored in sorted(settled, key=_is_yes):
        level = _SHOWN if stored.answer.reply == REPLY_YES else _NOT_SHOWN
        for one in row:
            judgements[one.id] = Judgement(
                requirement_id=one.id, level=level, line_id=line_id, by_candidate=True
            )
    return list(judgements.values())


def mark_answered(
    match: Match, job: Job, settled: Iterable[Settled], stored: Iterable[StoredAnswer]
) -> None:
    """So that nothing is asked twice, once as a perhaps and once as a question."""
    denied = {one.id for each in settled if not _is_yes(each) for one in each.row}
    for gap in match.gaps:
        gap.denied = gap.requirement_id in denied
    if unsure := [gap for gap in match.gaps if gap.perhaps]:
        rows = rows_by_id(job.requirements)
        answered = [each for one in stored for each in _topics_answered(one.answer)]
        for gap in unsure:
            names = _names(rows.get(gap.requirement_id, ()))
            gap.perhaps = not any(_holds(*each, name) for each in answered for name in names)


def shown_by_answers(match: Match, job: Job, edits: Iterable[Edit]) -> list[Judgement]:
    """Each perhaps that has a line which the candidate confirmed for that very skill."""
    rows = rows_by_id(job.requirements)
    confirmed = [
        (edit.line_id, edit.answer.choice or edit.answer.question.topic, edit.answer.question)
        for edit in users_own_edits(edits)
        if edit.kind == EDIT_KIND_INSERT and edit.answer.question.topic
    ]
    return [
        Judgement(requirement_id=one.id, level=_SHOWN, line_id=line_id, by_candidate=True)
        for gap in match.gaps
        if gap.perhaps
        for one in rows.get(gap.requirement_id, ())
        for line_id, topic, question in confirmed
        # To have done something is not to hold its licence.
        if one.kind != REQUIREMENT_KIND_LICENCE or question.is_licence
        if _holds(yes_holds_for, topic, *_names([one]))
    ]


def shown_by_earlier_yes(
    match: Match, found: RunResult, stored: Iterable[StoredAnswer]
) -> list[Judgement]:
    """Each doubted duty that follows from what the candidate has said that its very line shows."""
    originals = {line.id: line.text for line in all_lines(found.resume)}
    duties = {row[0].id: row[0].name for row in rows_of(found.job.requirements) if is_duty(row)}
    yeses = [
        (one.line, one.answer.question.alternatives[0])
        for one in stored
        if one.answer.reply == REPLY_YES and len(one.answer.question.requirement_keys) == 1
        if one.answer.question.alternatives
    ]
    return [
        Judgement(requirement_id=id, level=_SHOWN, line_id=gap.nearest_line_id, by_candidate=True)
        for gap in match.gaps
        if gap.perhaps and (id := gap.requirement_id) in duties
        if any(
            _follows_from_yes(line, confirmed, duties[id])
            for line, confirmed in yeses
            if line in (gap.nearest_line, originals.get(gap.nearest_line_id))
        )
    ]


def _follows_from_yes(line: str, confirmed: str, duty: str) -> bool:
    """It must be the yes that shows it, for the scorer has already doubted the line alone."""
    with importing:
        from tailorbird_common.entailment.model import judge

    premises = ([Source(line)], [Source(line), Source(confirmed)])
    alone, with_yes = judge([supports(sources, duty) for sources in premises])
    return with_yes.entailed - alone.entailed >= _LEAST_GAIN


def refusals(found: RunResult, stored: Iterable[StoredAnswer]) -> list[tuple[str, str]]:
    """The id of each line that has had a no, with the name of what it does not show."""
    line_ids = _line_ids(found.resume, found.edits)
    return [
        (line_ids[one.line], name)
        for one in stored
        if one.answer.reply == REPLY_NO and one.answer.question.requirement_keys
        if one.line in line_ids
        for name in one.answer.question.alternatives
    ]


def doubted_proofs(match: Match, refused: Sequence[tuple[str, str]]) -> list[Proof]:
    """Those whose line had a no for nearly the same thing, and does not itself name this one."""
    return [
        proof
        for proof in match.matched
        if fold(proof.name) not in fold(proof.evidence)
        if any(id == proof.line_id and are_probably_same(name, proof.name) for id, name in refused)
    ]


def mark_doubted(match: Match, doubted: Iterable[Proof]) -> None:
    """Each becomes a perhaps, so that the candidate is asked."""
    proofs = {proof.requirement_id: proof for proof in doubted}
    for gap in match.gaps:
        if proof := proofs.get(gap.requirement_id):
            gap.perhaps, gap.nearest_line_id, gap.nearest_line = True, proof.line_id, proof.evidence


def has_marks(match: Match) -> bool:
    is_denied = any(gap.denied or gap.earlier_no for gap in match.gaps)
    return is_denied or any(one.confirmed for one in match.matched)


def change_for(given: Settlement, found: RunResult, settled: Sequence[Settled]) -> Change:
    if given.reply and given.reply not in (REPLY_YES, REPLY_NO):
        raise TailorbirdError(Reason.BAD_REQUEST, "The reply must be a yes or a no.")
    row = rows_by_id(found.job.requirements).get(given.requirement_id)
    if row is None:
        raise not_found("requirement", given.requirement_id)
    earlier = sorted((each for each in settled if each.row[0].id == row[0].id), key=_is_yes)
    if not given.reply:
        return Change([each.stored.id for each in earlier])
    line = _line_shown(given, row, found) or (earlier[-1].stored.line if earlier else "")
    if not line:
        message = (
            f"Requirement {given.requirement_id} has no line to say that of. "
            "Add a line that shows it, or answer its question if it has one."
        )
        raise TailorbirdError(Reason.WRONG_STATE, message)
    keys, asked = sorted(keys_of(row)), _ASKED.get(found.resume.language, _ASKED["en"])
    question = Question(
        id=digest("perhaps", line, *keys)[:ID_CHARACTERS],
        text=asked.format(name=row_name(row, found.job.language), line=line),
        requirement_keys=keys,
        alternatives=[one.name for one in row],
    )
    outdated_ids = [at.stored.id for at in earlier if at.stored.answer.question.id != question.id]
    return Change(outdated_ids, Answer(question=question, reply=given.reply), line)


def follow_settlements(
    found: RunResult,
    history: Iterable[Edit],
    given: Iterable[Settlement],
    settled: Iterable[Settled],
) -> list[Edit]:
    """What a rule wrote on the strength of a proof goes with a no, and returns with its undoing."""
    rows = rows_by_id(found.job.requirements)
    touched = {one.id for each in given for one in rows[each.requirement_id]}
    denied = {one.id for each in settled if not _is_yes(each) for one in each.row}
    as_it_was = {edit.id: edit for edit in history if edit.verdict != VERDICT_RETRACTED}
    edits = []
    for edit in found.edits:
        is_rules = edit.maker == MAKER_CODE and not (edit.HasField("answer") or edit.typed_text)
        if not (is_rules and edit.after and touched.intersection(edit.requirement_ids)):
            continue
        if denied.isdisjoint(edit.requirement_ids):
            edits.append(as_it_was.get(edit.id, edit))
        elif edit.decision != DECISION_REJECTED:
            edits.append(changed(edit, verdict=VERDICT_RETRACTED))
    return [edit for edit in edits if edit not in found.edits]


def _line_shown(given: Settlement, row: Row, found: RunResult) -> str:
    """The line of a perhaps or, for a no, of a proof.

    It is in the candidate's own words, which are what a later run will find.
    """
    lines = {
        gap.requirement_id: (gap.nearest_line_id, gap.nearest_line)
        for gap in found.after.gaps
        if gap.perhaps
    }
    if given.reply == REPLY_NO:
        lines |= {at.requirement_id: (at.line_id, at.evidence) for at in found.after.matched}
    line_id, shown = next((lines[one.id] for one in row if one.id in lines), ("", ""))
    if shown and given.seen_line and given.seen_line != shown:
        raise TailorbirdError(Reason.CONFLICT, "That line has been changed elsewhere meanwhile.")
    typed = [edit for edit in applied_edits(found.edits) if edit.typed_text]
    versions = (apply_edits(found.resume, found.edits), apply_edits(found.resume, typed))
    texts = {line.id: line.text for resume in versions for line in all_lines(resume)}
    return texts.get(line_id, "") if line_id else ""


def _settles(stored: StoredAnswer, keys: frozenset[str]) -> bool:
    """A yes to "A or B" does not say which, and a no to "A" says nothing of "B"."""
    answer, asked = stored.answer, stored.answer.question.requirement_keys
    if answer.reply == REPLY_YES:
        return all(any(_holds(yes_holds_for, one, key) for key in keys) for one in asked)

    def is_refused(refused: str, key: str) -> bool:
        # A line that does not show 钢琴教学 may well say 钢琴.
        is_same = have_same_subject(refused, key) and key not in fold(stored.line)
        return is_same or no_holds_for(refused, key)

    is_denied = (any(_holds(is_refused, one, key) for one in asked) for key in keys)
    return answer.reply == REPLY_NO and all(is_denied)


def _holds(holds_for: _HoldsFor, answered: str, key: str) -> bool:
    """It may call the entailment model."""
    if not (is_plain(answered) and is_plain(key)):
        return answered == key
    return are_same_words(answered, key) or holds_for(answered, key)


def _names(row: Row) -> list[str]:
    """As the posting spells them, for the model reads "HIPAA" better than its key."""
    return [one.name if is_plain(key_of(one)) else key_of(one) for one in row]


def _is_yes(settled: Settled) -> bool:
    return settled.stored.answer.reply == REPLY_YES


def _topics_answered(answer: Answer) -> Iterator[tuple[_HoldsFor, str]]:
    question = answer.question
    if answer.reply == REPLY_NOT_SURE or not question.topic:
        return
    for topic in [answer.choice] if answer.choice else question.alternatives or [question.topic]:
        yield no_holds_for if answer.reply == REPLY_NO else yes_holds_for, topic
    if answer.choice:
        yield from ((no_holds_for, topic) for topic in denied_beside(answer, answer.choice))
