from tailorbird.v1.document_pb2 import File
from tailorbird.v1.edit_pb2 import Decision, EditKind
from tailorbird.v1.rewriter_pb2 import ComposeRequest, Tailoring
from tailorbird_common.model import ModelClient
from tailorbird_common.resume.walk import all_entries
from tailorbird_common.rpc.progress import Reporter
from tailorbird_common.settings import Settings
from tailorbird_rewriter.editing.finishing import compose
from tests.rewriter.editing.tailoring import start_pair
from tests.rewriter.export.layouts import BULLETS, MORE
from tests.rewriter.export.resumes import parse, replace
from tests.rewriter.export.word_files import JOB, table, word_file


async def test_an_edit_that_the_users_docx_cannot_take_stays_for_the_other_exports():
    original = word_file(JOB, table([BULLETS], exact_height=60))
    resume = parse(original)
    request = ComposeRequest(
        tailoring=Tailoring(resume=resume, edits=[replace(resume, "one year", f"one year{MORE}")]),
        original=File(name="resume.docx", content=original),
    )
    assert not (await compose(request, ModelClient(Settings(model="")), Reporter())).edits


async def test_rejecting_the_order_of_a_run_on_list_restores_its_stops():
    run = await start_pair("backend_zh").finish()
    for edit in run.tailoring.edits:
        if edit.kind == EditKind.EDIT_KIND_REORDER:
            edit.decision = Decision.DECISION_REJECTED
    body = next(entry.body for _, entry in all_entries(run.resume) if len(entry.body) == 4)
    assert [line.text[-1] for line in body] == ["；", "；", "；", "。"]
