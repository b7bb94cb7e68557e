"""What an agent is told. Each field is chosen here, and the tools mask all of it."""

from collections.abc import Iterable
from typing import Any

from tailorbird.v1 import edit_pb2
from tailorbird.v1.edit_pb2 import Edit
from tailorbird.v1.match_pb2 import Gap, Match
from tailorbird.v1.progress_pb2 import Notice
from tailorbird.v1.resume_pb2 import Resume
from tailorbird.v1.run_pb2 import RunResult
from tailorbird_cli.views.edits import (
    edits_by_id,
    merged_lines,
    proposed_edits,
    refused_edits,
    standing_edits,
)
from tailorbird_cli.views.json_lines import enum_word
from tailorbird_common.model.masking import Mask
from tailorbird_common.resume.edits import (
    final_text,
)
from tailorbird_common.resume.walk import all_lines

Row = dict[str, Any]


def describe_resume(resume: Resume) -> Row:
    """Without its header, which holds little but personal details."""
    return {
        "language": resume.language,
        "headline": resume.person.headline,
        "sections": [
            {
                "id": section.id,
                "title": section.title.text,
                "entries": [
                    {
                        "id": entry.id,
                        "heading": [line.text for line in entry.heading],
                        "lines": [{"id": line.id, "text": line.text} for line in entry.body],
                    }
                    for entry in section.entries
                ],
            }
            for section in resume.sections
        ],
        "warnings": [notice.message for notice in (*resume.notices, *resume.ats_problems)],
    }


def describe_match(match: Match) -> Row:
    return {
        "score": _score(match),
        "met": [{"requirement": one.name, "evidence": one.evidence} for one in match.matched],
        "perhaps": [_gap(gap) for gap in match.gaps if gap.perhaps],
        "missing": [_gap(gap) for gap in match.gaps if not gap.perhaps],
    }


def describe_result(result: RunResult, mask: Mask) -> Row:
    current = [*standing_edits(result), *proposed_edits(result)]
    groups = {
        "applied": edits_by_id(result, result.applied_edit_ids),
        "waiting_for_user": edits_by_id(result, result.awaiting_edit_ids),
        "refused": refused_edits(result),
        "rejected": [edit for edit in current if edit.decision == edit_pb2.DECISION_REJECTED],
    }
    return {
        "job_title": result.job.title,
        "company": result.job.company,
        "score_before": _score(result.before),
        **describe_match(result.after),
        **{name: [describe_edit(result, e, mask) for e in some] for name, some in groups.items()},
        "questions_for_user": [question.text for question in result.advice.questions],
        "warnings": describe_notices(result.notices, result, mask),
    }


def describe_edit(result: RunResult, edit: Edit, mask: Mask) -> Row:
    is_personal = _is_personal(mask, edit.before, edit.after)
    docx_notices = [one for one in result.advice.docx_notices if one.target_id == edit.id]
    row = {
        "id": edit.id,
        "kind": enum_word(edit, "kind"),
        "entry_id": edit.entry_id,
        "verdict": enum_word(edit, "verdict"),
        "before": edit.before,
        "takes_in": merged_lines(result, edit),
        "after": final_text(edit),
        "order": list(edit.order),
        "why": [finding.kind if is_personal else finding.message for finding in edit.findings],
        "docx_warnings": describe_notices(docx_notices, result, mask),
    }
    return {key: value for key, value in row.items() if value}


def describe_notices(notices: Iterable[Notice], result: RunResult, mask: Mask) -> list[str]:
    def describe(notice: Notice) -> str:
        target = notice.target_id
        texts = [line.text for line in all_lines(result.resume) if line.id == target]
        texts += [edit.after for edit in result.edits if target in (edit.id, edit.line_id)]
        return notice.code if _is_personal(mask, *texts) else str(mask.hide(notice.message))

    return list(dict.fromkeys(map(describe, notices)))


def _is_personal(mask: Mask, *texts: str) -> bool:
    """A message about such a text may quote part of a detail, which no mask would know."""
    return bool(mask.hide(texts) != list(texts))


def _score(match: Match) -> float | None:
    return round(match.score, 1) if match.HasField("score") else None


def _gap(gap: Gap) -> Row:
    row = {"requirement": gap.name, "severity": enum_word(gap, "severity")}
    return row | {"nearest_line": gap.nearest_line} if gap.perhaps else row
