"""The last pass over the whole: polish, the model's review and the page limit."""

from tailorbird.v1.edit_pb2 import Edits
from tailorbird.v1.rewriter_pb2 import ComposeRequest
from tailorbird_common.model import ModelClient, Role
from tailorbird_common.rpc.computing import compute
from tailorbird_common.rpc.progress import Reporter
from tailorbird_rewriter.drafting.reviewing import polish, review
from tailorbird_rewriter.drafting.sources import Sources
from tailorbird_rewriter.editing.pages import fit_pages
from tailorbird_rewriter.editing.working_copy import WorkingCopy


async def compose(request: ComposeRequest, model: ModelClient, report: Reporter) -> Edits:
    """The earlier edits whose verdict has changed, and then the new ones."""
    working = WorkingCopy(request.tailoring)
    sources = Sources(working)
    await review(sources, working.edits, model, report)
    if request.tailoring.thorough and model.available(Role.WRITER):
        reviewed = len(working.made)
        await polish(sources, model, report)
        await review(sources, working.made[reviewed:], model, report)
    if request.tailoring.max_pages:
        await compute(fit_pages, working, request.original, report)
    return working.result()
