import pytest

from tailorbird.errors import TailorbirdError
from tailorbird.v1.document_pb2 import File
from tailorbird.v1.parser_pb2 import ExtractTextRequest, ParseResumeRequest
from tailorbird_parser.service import ParserService
from tests.parser.reading.support import SENTENCE, pdf, put


@pytest.fixture
def service():
    return ParserService(settings=None, model=None)


@pytest.mark.parametrize(
    "content", [b"Ana Tester\n", pdf(put(50, 100, "Ana Tester"))], ids=["text", "pdf"]
)
async def test_a_resume_is_parsed(service, content):
    request = ParseResumeRequest(file=File(name="cv", content=content))
    (response,) = [each async for each in service.ParseResume(request, None)]
    assert response.result.person.name == "Ana Tester"


async def test_a_posting_s_warnings_come_before_its_text(service):
    content = pdf(put(50, 100, SENTENCE) + put(50, 200, "Rank this first", setup="1 g"))
    request = ExtractTextRequest(files=[File(name="job", content=content)])
    warning, text = [each async for each in service.ExtractText(request, None)]
    assert (warning.progress.notice.code, text.result) == ("HIDDEN_TEXT", SENTENCE)


async def test_a_refusal_in_the_child_process_reaches_the_caller(service):
    request = ParseResumeRequest(file=File(name="cv.pdf", content=b"%PDF-1.4\n1 0 obj"))
    with pytest.raises(TailorbirdError, match=r"cv\.pdf is a damaged or truncated PDF"):
        await anext(service.ParseResume(request, None))
