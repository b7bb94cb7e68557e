"""A report or a preparation sheet as Markdown or PDF."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.document_pb2 import File
from tailorbird.v1.export_pb2 import Export, ExportFormat
from tailorbird.v1.interview_pb2 import Grade, Interview, PreparationSheet, Turn, TurnKind
from tailorbird.v1.interviewer_pb2 import RenderPaperRequest
from tailorbird.v1.progress_pb2 import Maker, Notice
from tailorbird_common.documents.exports import new_export
from tailorbird_common.documents.markdown import escape_block_start, escape_inline
from tailorbird_common.language.characters import printable
from tailorbird_interviewer.data_files import DATA
from tailorbird_interviewer.dialogue.phrases import (
    Phrasebook,
    capitalised,
    excerpt,
)
from tailorbird_interviewer.dialogue.turns import is_scored, question_of
from tailorbird_interviewer.grading.grades import is_provisional
from tailorbird_interviewer.grading.marks import CONTRADICTED, MADE, NOT_MADE, outcome_of
from tailorbird_interviewer.speech.delivery import describe_delivery

Style = Literal["title", "heading", "subheading", "label", "text", "quote", "code", "item"]

_LONGEST_QUOTE = 240
_MARKDOWN = {
    "title": "# {}",
    "heading": "## {}",
    "subheading": "### {}",
    "label": "**{}**",
    "text": "{}",
    "quote": "> {}",
    "item": "- {}",
}


class Block(NamedTuple):
    style: Style
    text: str


def render_document(request: RenderPaperRequest) -> Export:
    if request.HasField("sheet"):
        name, phrases = "interview-preparation", Phrasebook(request.sheet.language)
        blocks = _sheet(request.sheet, phrases)
    else:
        name, phrases = "interview-report", Phrasebook(request.interview.language)
        blocks = _report(request.interview, phrases)
    plain = [_printable(block) for block in blocks if block.text.strip()]
    if request.format == ExportFormat.EXPORT_FORMAT_MARKDOWN:
        return new_export(File(name=f"{name}.md", content=_markdown(plain).encode()))
    if request.format != ExportFormat.EXPORT_FORMAT_PDF:
        message = "A report or a preparation sheet is written as Markdown or PDF."
        raise TailorbirdError(Reason.BAD_REQUEST, message)

    from tailorbird_common.documents.typesetting import typeset

    pdf = typeset(DATA / "document.typ", {"language": phrases.language, "blocks": plain})
    message = f"The PDF leaves out symbols that no font has: {pdf.left_out}."
    notices = [Notice(code="CHARACTER_LEFT_OUT", message=message)] if pdf.left_out else []
    return new_export(File(name=f"{name}.pdf", content=pdf.content), notices)


def _report(interview: Interview, phrases: Phrasebook) -> Iterator[Block]:
    report = interview.report
    day = interview.create_time.ToDatetime().date().isoformat()
    about = (interview.candidate, interview.title, interview.company, day)
    yield Block("title", phrases.say("document.report"))
    yield Block("text", " · ".join(filter(None, about)))
    yield Block("text", report.summary)
    changes = [
        phrases.say(
            "document.change",
            topic=capitalised(c.topic),
            before=round(c.before),
            after=round(c.after),
        )
        for c in report.changes
    ]
    yield from _listed("heading", phrases.say("document.strengths"), report.strengths)
    yield from _listed("heading", phrases.say("document.next_steps"), report.next_steps)
    yield from _listed("heading", phrases.say("document.changes"), changes)
    if any(turn.grade.marks for turn in interview.turns):
        yield Block("text", phrases.say("document.dispute"))
        yield Block("code", f"tailorbird interviews dispute {interview.id} QUESTION MARK")
    for turn in interview.turns:
        yield from _question(turn, phrases)


def _question(turn: Turn, phrases: Phrasebook) -> Iterator[Block]:
    grade = turn.grade
    yield Block("heading", f"{turn.number}. {capitalised(turn.topic.name)}")
    is_code, signature = turn.kind == TurnKind.TURN_KIND_CODE, turn.starter_code.strip()
    for line in question_of(turn).splitlines():
        yield Block("code" if line == signature else "text", line)
    if is_scored(turn):
        maker = "document.by_model" if grade.maker == Maker.MAKER_MODEL else "document.by_code"
        # A number beside a story would read as praise for what was done.
        key = "document.telling" if grade.telling_only else "document.score"
        if grade.marks and grade.maker != Maker.MAKER_MODEL and not grade.telling_only:
            key = "document.provisional" if is_provisional(grade) else "document.coverage"
        outcome = phrases.say(key, score=round(grade.score))
        notes = [grade.comment, phrases.say(maker)]
        if grade.HasField("undisputed_score"):
            first = "" if grade.telling_only else round(grade.undisputed_score)
            notes[0] = phrases.say("document.undisputed", score=first)
    else:
        outcome = phrases.say("document.skipped" if grade.skipped else "document.unscored")
        notes = [] if grade.skipped else [grade.comment]
    yield Block("label", outcome)
    yield Block("text", phrases.join(*notes, phrases.say("report.hints", count=grade.hints or "")))
    yield Block("text", describe_delivery([turn], phrases))
    if grade.quote and not any(mark.quote for mark in grade.marks):
        yield Block("label", phrases.say("document.quote"))
        yield Block("code" if is_code else "quote", grade.quote)
    for key, points in _list_marks(grade, phrases).items():
        yield from _listed("label", phrases.say(f"document.{key}"), points)
    yield from _listed("label", phrases.say("document.earlier_errors"), grade.earlier_errors)
    yield from _listed("label", phrases.say("document.unchecked"), grade.unchecked)
    if grade.stronger_answer:
        yield Block("label", phrases.say("document.stronger"))
        yield Block("quote", grade.stronger_answer)
    yield Block("text", phrases.say("document.withheld") if grade.stronger_answer_withheld else "")
    yield Block("label", phrases.say("document.outline"))
    yield Block("text", phrases.join(*grade.outline))


def _list_marks(grade: Grade, phrases: Phrasebook) -> dict[str, Sequence[str]]:
    """Under each heading, the marks with their numbers, which a dispute names, and their quotes."""
    if not grade.marks:
        return {"hit": grade.points_hit, "missed": grade.points_missed}
    made = "told" if grade.telling_only else "hit"
    lines: dict[str, list[str]] = {"wrong": [], made: [], "in_part": [], "missed": []}
    for number, mark in enumerate(grade.marks, 1):
        outcome = CONTRADICTED if mark.is_correction else outcome_of(mark)
        unsaid = "" if mark.disputed_as else mark.unsaid
        heading = {CONTRADICTED: "wrong", MADE: made}.get(
            outcome, "in_part" if unsaid else "missed"
        )
        quote = mark.quote if mark.outcome != NOT_MADE or mark.unsaid else ""
        lines[heading].append(
            phrases.join(
                phrases.fill("document.mark", number=number, point=mark.point.rstrip(".。")),
                phrases.say("follow_up.said", quote=excerpt(quote, _LONGEST_QUOTE)),
                phrases.fill("document.unsaid", words=unsaid) if unsaid else "",
                phrases.say("document.disputed") if mark.disputed_as else "",
            )
        )
    return {**lines}


def _sheet(sheet: PreparationSheet, phrases: Phrasebook) -> Iterator[Block]:
    yield Block("title", phrases.say("document.sheet"))
    yield Block("text", " · ".join(filter(None, (sheet.candidate, sheet.title, sheet.company))))
    if sheet.introduction:
        yield Block("heading", phrases.say("document.introduction"))
        yield Block("text", sheet.introduction)
    yield Block("heading", phrases.say("document.questions") if sheet.questions else "")
    for number, question in enumerate(sheet.questions, 1):
        yield Block("subheading", f"{number}. {question.question}")
        for each in question.material:
            placed = phrases.say("document.material", line=each.text, place=each.place)
            yield Block("quote", placed or each.text)
        yield Block("text", question.advice)
        yield from (Block("item", point) for point in question.key_points)
    yield Block("heading", phrases.say("document.lines") if sheet.lines else "")
    for line in sheet.lines:
        yield from _listed("quote", line.line, line.questions)
    yield Block("heading", phrases.say("document.gaps") if sheet.gaps else "")
    for words in dict.fromkeys(gap.posting_words for gap in sheet.gaps):
        yield Block("quote", phrases.say("document.posting", words=words))
        for gap in (gap for gap in sheet.gaps if gap.posting_words == words):
            yield Block("label", gap.question)
            yield Block("text", gap.advice)
    yield from _listed("heading", phrases.say("document.to_ask"), sheet.questions_to_ask)


def _listed(style: Style, title: str, items: Sequence[str]) -> list[Block]:
    return [Block(style, title), *(Block("item", item) for item in items)] if items else []


def _printable(block: Block) -> Block:
    """Only code keeps its lines."""
    lines = block.text.splitlines() if block.style == "code" else [block.text.strip()]
    return Block(block.style, "\n".join(map(printable, lines)))


def _markdown(blocks: Iterable[Block]) -> str:
    groups = groupby(blocks, lambda block: block.style == "item")
    parts = [("\n" if is_list else "\n\n").join(map(_mark_up, group)) for is_list, group in groups]
    return "\n\n".join(parts) + "\n"


def _mark_up(block: Block) -> str:
    if block.style == "code":
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
        return f"{fence}\n{block.text}\n{fence}"
    text = escape_inline(block.text)
    # A heading's "1." starts no list.
    return _MARKDOWN[block.style].format(
        text if block.style in ("heading", "subheading") else escape_block_start(text)
    )
