from tailorbird.v1.document_pb2 import File
from tailorbird.v1.edit_pb2 import Verdict
from tailorbird.v1.rewriter_pb2 import ComposeRequest, Tailoring
from tailorbird_common.model import ModelClient
from tailorbird_common.progress import Reporter
from tailorbird_common.settings import Settings
from tailorbird_rewriter.editing import compose
from tests.rewriter.export.test_own_docx import BULLETS, JOB, MORE, parse, replace
from tests.rewriter.export.word_files import table, word_file


async def test_an_edit_that_the_users_docx_cannot_take_is_withdrawn_for_one_that_fits():
    original = word_file(JOB, table([BULLETS], exact_height=60))
    resume = parse(original)
    edits = [replace(resume, "one year", new) for new in ("a year", f"one year{MORE}")]
    request = ComposeRequest(
        tailoring=Tailoring(resume=resume, edits=edits),
        original=File(name="resume.docx", content=original),
    )
    news = []
    result = await compose(request, ModelClient(Settings(model="")), Reporter(news.append))
    assert [(edit.after, edit.verdict) for edit in result.edits] == [
        (edits[1].after, Verdict.VERDICT_WITHDRAWN)
    ]
    assert [each.notice.code for each in news] == ["EDIT_DOES_NOT_FIT"]
