"""A draft from outside: the prompt that asks for one, and the checking of what comes back."""

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.draft_pb2 import ResumeDraft
from tailorbird.v1.edit_pb2 import Edits
from tailorbird.v1.rewriter_pb2 import CheckDraftRequest, Tailoring
from tailorbird_common.model import ModelClient
from tailorbird_common.resume.walk import all_lines
from tailorbird_common.rpc.computing import compute
from tailorbird_common.rpc.progress import Reporter
from tailorbird_rewriter.drafting.alignment import Alignment
from tailorbird_rewriter.drafting.briefing import chat_prompt
from tailorbird_rewriter.drafting.drafts import CheckedDraft, limit_lines
from tailorbird_rewriter.drafting.reviewing import review
from tailorbird_rewriter.drafting.skills import leaves_out_skills
from tailorbird_rewriter.drafting.sources import SKILLS_PART, Sources
from tailorbird_rewriter.editing.offers import offer_as_typed
from tailorbird_rewriter.editing.phrases import shortened
from tailorbird_rewriter.editing.rules import apply_rules
from tailorbird_rewriter.editing.working_copy import WorkingCopy

_MOST_QUOTED = 3


def write_prompt(tailoring: Tailoring) -> str:
    return chat_prompt(Sources(WorkingCopy(tailoring)))[0]


async def check_draft(request: CheckDraftRequest, model: ModelClient, report: Reporter) -> Edits:
    """The earlier edits that it supersedes, and then its own."""
    working = WorkingCopy(request.tailoring)
    sources = Sources(working)
    checked = await compute(_check, sources, request, report)
    await compute(checked.record, supersedes_all=True)
    if texts := checked.overruled:
        message = (
            f"Your own lines keep their words and places, so this is unused: {_quoted(texts)}."
        )
        report.warn("DRAFT_OWN_LINES_KEPT", message, particulars=_quoted(texts))
    await review(sources, list(working.made), model, report)
    await compute(apply_rules, working)
    await compute(offer_as_typed, working)
    return working.result()


def _quoted(texts: list[str]) -> str:
    quoted = ", ".join(f"“{shortened(text)}”" for text in texts[:_MOST_QUOTED])
    return quoted + " and more" * (len(texts) > _MOST_QUOTED)


def _remove_partial_skills(sources: Sources, draft: ResumeDraft, report: Reporter) -> None:
    for entry in draft.entries:
        if entry.entry_id == SKILLS_PART and leaves_out_skills(sources, entry.lines):
            entry.ClearField("lines")
            message = (
                "The reply ends among the skills, and may be cut off, so your own list is kept."
                " If the reply is whole, paste it again with a last line of ---."
            )
            report.warn("DRAFT_MAY_BE_CUT_OFF", message)


def _check(sources: Sources, request: CheckDraftRequest, report: Reporter) -> CheckedDraft:
    draft, (_, mask) = request.draft, chat_prompt(sources)
    if request.HasField("reply"):
        limit_lines(len(list(all_lines(request.reply))))
        alignment = Alignment(sources, request.reply, mask, has_ending=request.has_ending)
        draft = alignment.draft()
        if texts := alignment.unplaced:
            message = f"The resume has no place for this part of a pasted reply: {_quoted(texts)}."
            report.warn("DRAFT_LINES_UNUSED", message, particulars=_quoted(texts))
        if alignment.may_end_early:
            _remove_partial_skills(sources, draft, report)
    elif not (draft.headline or draft.entries or draft.section_order):
        raise TailorbirdError(Reason.BAD_REQUEST, "The draft is empty.")
    else:
        for line in (line for entry in draft.entries for line in entry.lines):
            line.text = mask.restore(line.text)
    return CheckedDraft(sources, draft)
