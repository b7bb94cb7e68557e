"""The report and the preparation sheet, and writing them out."""

import io

import pypdfium2
import pytest

from tailorbird.errors import TailorbirdError
from tailorbird.v1.export_pb2 import ExportFormat
from tailorbird.v1.interview_pb2 import Briefing, PreparationSheet
from tailorbird.v1.interviewer_pb2 import RenderPaperRequest
from tailorbird_common.language.words import content_stems, split_words
from tailorbird_common.resume.walk import all_lines
from tailorbird_interviewer.data_files import load_table
from tailorbird_interviewer.reports.rendering import render_document
from tailorbird_interviewer.reports.sheet import write_sheet
from tests.interviewer.practice import TODAY, VAGUE, Practice, knowing, pair

MARKDOWN, PDF = ExportFormat.EXPORT_FORMAT_MARKDOWN, ExportFormat.EXPORT_FORMAT_PDF


def read(export):
    if export.file.name.endswith(".md"):
        return export.file.content.decode()
    pages = pypdfium2.PdfDocument(io.BytesIO(export.file.content))
    return " ".join(page.get_textpage().get_text_range() for page in pages)


async def test_an_interview_with_no_answer_has_no_score_and_leaves_no_memory():
    practice = Practice(pair("nurse"))
    await practice.ask()
    await practice.reply("end the interview")
    ending = practice.finish()
    assert not ending.report.HasField("score") and not ending.report.strengths
    assert not ending.recollection.topics and ending.report.next_steps


async def test_a_poor_interview_is_given_steps_and_no_made_up_strengths():
    practice = Practice(pair("nurse"), 4)
    report = (await practice.sit(lambda turn: VAGUE)).report
    assert report.score < 35 and not report.strengths
    assert any(turn.topic.name in report.next_steps[0] for turn in practice.turns)


@pytest.mark.parametrize("format", [MARKDOWN, PDF])
@pytest.mark.parametrize("name", ["nurse", "backend_zh"])
async def test_a_report_reads_back(name, format):
    practice = Practice(pair(name))
    report = (await practice.sit(lambda turn: "skip" if turn.number == 2 else knowing(turn))).report
    assert len(report.strengths) == 2
    text = read(render_document(RenderPaperRequest(interview=practice.interview, format=format)))
    words = [report.summary, *(turn.grade.quote[:20] for turn in practice.turns)]
    squeezed = "".join(text.replace("\\", "").split())
    assert [each for each in words if "".join(each.split()) not in squeezed] == []


def test_users_text_stays_text():
    sheet = PreparationSheet(introduction="# <b>hi</b> [a](b)\n#panic() \x01", language="en")
    markdown, pdf = (
        read(render_document(RenderPaperRequest(sheet=sheet, format=format)))
        for format in (MARKDOWN, PDF)
    )
    assert r"\# \<b>hi\</b> \[a\](b) #panic()" in markdown
    assert "<b>hi</b> [a](b) #panic()" in pdf
    with pytest.raises(TailorbirdError, match="Markdown or PDF"):
        render_document(RenderPaperRequest(sheet=sheet, format=ExportFormat.EXPORT_FORMAT_DOCX))


@pytest.mark.parametrize("name", ["nurse", "accountant", "backend_zh"])
def test_an_introduction_invents_nothing(name):
    briefing = pair(name)
    sheet = write_sheet(briefing, TODAY)
    lines = [line.text for line in all_lines(briefing.resume)]
    phrases = str(load_table(f"phrases.{briefing.language}")["sheet"])
    known = " ".join([*lines, briefing.job.title, briefing.job.company, phrases]).lower()
    stems = set(content_stems(known))
    new = [
        word
        for word in content_stems(sheet.introduction)
        if word not in stems and word not in known
    ]
    assert all(word.isdigit() for word in new) and len(new) <= 1  # The years are counted.
    assert 50 <= len(split_words(sheet.introduction)) <= 170
    assert all(each.line in lines and each.questions for each in sheet.lines)
    quoted = [each.text for question in sheet.questions for each in question.material]
    assert len({each.question for each in sheet.questions}) == 5
    assert len(set(quoted)) == len(quoted) >= 3
    assert all(any(text.rstrip("…") in line for line in lines) for text in quoted)
    assert all(gap.posting_words.strip("…") in briefing.job.text for gap in sheet.gaps)
    pdf = render_document(RenderPaperRequest(sheet=sheet, format=PDF)).file.content
    assert len(pypdfium2.PdfDocument(io.BytesIO(pdf))) <= 2
    assert len(sheet.questions_to_ask) >= 4


def test_a_sheet_with_no_resume_claims_no_past():
    sheet = write_sheet(Briefing(job=pair("nurse").job, language="en"), TODAY)
    assert not sheet.introduction and not sheet.lines and sheet.questions_to_ask
