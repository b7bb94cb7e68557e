"""What the candidate has marked as true is not doubted again in the same words."""

from collections.abc import Iterable, Iterator

from tailorbird.v1 import edit_pb2
from tailorbird.v1.candidates_pb2 import FACT_KIND_CONFIRMATION, Candidate, Fact
from tailorbird.v1.edit_pb2 import Edit
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.language.lists import LEVEL
from tailorbird_common.language.words import fold
from tailorbird_common.resume.edits import with_item
from tailorbird_common.resume.walk import all_entries
from tailorbird_orchestrator.profiles.facts import with_id
from tailorbird_orchestrator.profiles.positions import position_ids


def facts_of(
    candidate: Candidate, resume: Resume, edits: Iterable[Edit]
) -> Iterator[tuple[Fact, Edit]]:
    """What each doubtful edit claims. Under a heading, it is a claim about that entry alone."""
    ids = position_ids(candidate, resume)
    headed = {entry.id for _, entry in all_entries(resume) if entry.heading}
    for edit in edits:
        is_placed = edit.entry_id in ids or edit.entry_id not in headed
        if edit.verdict == edit_pb2.VERDICT_DOUBTFUL and edit.after and is_placed:
            position_id = ids[edit.entry_id] if edit.entry_id in headed else ""
            fact = Fact(kind=FACT_KIND_CONFIRMATION, position_id=position_id, text=_claim(edit))
            if edit.HasField("answer"):
                fact.answer.CopyFrom(edit.answer)
            yield with_id(fact), edit


def confirmed_before(candidate: Candidate, resume: Resume, edits: Iterable[Edit]) -> list[Edit]:
    known = {_meaning(at) for at in candidate.facts if at.kind == FACT_KIND_CONFIRMATION}
    claims = facts_of(candidate, resume, edits) if known else ()
    return [edit for fact, edit in claims if _meaning(fact) in known]


def _claim(edit: Edit) -> str:
    """A label such as "Expert" is a part of what an item claims."""
    is_item = edit.kind == edit_pb2.EDIT_KIND_ADD_ITEM
    return with_item("", edit) if is_item and LEVEL.search(fold(edit.section_title)) else edit.after


def _meaning(fact: Fact) -> tuple[str, str]:
    return fact.position_id, fold(fact.text)
