"""Rewrites one entry: the model's draft if one is due, and then the rules for what it leaves."""

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.edit_pb2 import Edits
from tailorbird.v1.rewriter_pb2 import RewriteEntryRequest
from tailorbird_common.model import ModelClient, ModelFailure, Role
from tailorbird_common.rpc.computing import compute
from tailorbird_common.rpc.progress import Reporter
from tailorbird_rewriter.drafting.reviewing import review
from tailorbird_rewriter.drafting.sources import Sources
from tailorbird_rewriter.drafting.writer import OVERVIEW_PARTS, Writer
from tailorbird_rewriter.editing.advice import DRAFT_RULE, OVERVIEW_RULE
from tailorbird_rewriter.editing.offers import answers_to_offer, as_typed, offer_as_typed
from tailorbird_rewriter.editing.rules import apply_rules
from tailorbird_rewriter.editing.working_copy import WorkingCopy


async def rewrite_entry(
    request: RewriteEntryRequest, model: ModelClient, report: Reporter
) -> Edits:
    """Earlier edits that are superseded, and then the new ones."""
    has_model = model.available(Role.WRITER)
    if request.instruction and not has_model:
        message = "Rewriting with an instruction needs a model: set TAILORBIRD_MODEL."
        raise TailorbirdError(Reason.MODEL_NEEDED, message)
    working = WorkingCopy(request.tailoring, focus=request.entry_id)
    label = working.label(request.entry_id)
    if has_model:
        try:
            await _write(working, request, model, report)
        except ModelFailure as failure:
            if request.instruction:
                message = f"The entry could not be rewritten: {failure}"
                raise TailorbirdError(Reason.MODEL_FAILED, message) from None
            outcome = f"“{label}” was edited without the model, so look it over"
            report.fell_back(outcome, failure, request.entry_id)
    await compute(apply_rules, working)
    await compute(offer_as_typed, working)
    return working.result()


async def _write(
    working: WorkingCopy, request: RewriteEntryRequest, model: ModelClient, report: Reporter
) -> None:
    entry_id, instruction = request.entry_id, request.instruction
    sources = Sources(working, may_change_own=bool(instruction))
    writer = Writer(sources, model, report, instruction)
    rules = {each.rule for each in request.suggestions}
    part = sources.part_of(*sources.place(entry_id))
    if OVERVIEW_RULE in rules and not instruction:
        working.focus_on_overviews()
        await writer.write_overview(entry_id, OVERVIEW_PARTS)
    elif instruction and part in OVERVIEW_PARTS and sources.is_writable(part):
        await writer.write_overview(entry_id, [part])
    elif instruction or DRAFT_RULE in rules:
        await writer.write_entry(entry_id)
    if instruction:
        await review(sources, list(working.made), model, report)
    offered = await compute(answers_to_offer, working)
    # A model words only the lines of a job.
    answers = [each for each in offered if each.entry_id == entry_id]
    if answers and not instruction:
        await writer.write_offers([as_typed(working, each) for each in answers])
