"""A model's second look at a draft: it may doubt a line, mend it, or clear it by a quotation."""

from collections.abc import Iterable, Sequence

from pydantic import BaseModel

from tailorbird.v1.edit_pb2 import Edit, EditKind, Finding, Verdict
from tailorbird.v1.progress_pb2 import Maker
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.words import fold
from tailorbird_common.model import ModelClient, ModelFailure, Prompt, Role
from tailorbird_common.resume.edits import applied_edits, apply_edits
from tailorbird_common.resume.walk import all_entries
from tailorbird_common.rpc.computing import compute
from tailorbird_common.rpc.progress import Reporter
from tailorbird_rewriter.drafting import briefing
from tailorbird_rewriter.drafting.changes import Changes
from tailorbird_rewriter.drafting.checking import CheckedLine, plain
from tailorbird_rewriter.drafting.sources import Sources
from tailorbird_rewriter.drafting.writer import Rows, Writer
from tailorbird_rewriter.editing.keywords import CREDENTIAL_TERMS
from tailorbird_rewriter.facts import finding

_TOKENS_A_ROW = 120
_REVIEWED = (Verdict.VERDICT_SUPPORTED, Verdict.VERDICT_DOUBTFUL)


class Objection(BaseModel):
    n: int
    words: str
    mended: str


class Clearance(BaseModel):
    n: int
    quotes: list[str]


class Opinion(BaseModel):
    false: list[Objection]
    true: list[Clearance]


async def review(
    sources: Sources, edits: Iterable[Edit], model: ModelClient, report: Reporter
) -> None:
    """One call for all that a model wrote and the user has not decided on. No refusal is lifted.

    The check doubts most summaries, so one that the model has mended takes a second call.
    """
    mended = await _review_once(sources, edits, model, report)
    await _review_once(sources, [edit for edit in mended if edit.findings], model, report)


async def _review_once(
    sources: Sources, edits: Iterable[Edit], model: ModelClient, report: Reporter
) -> list[Edit]:
    rows = dict(enumerate(filter(_is_open_to_review, edits), 1))
    if not rows or not model.available(Role.READER):
        return []

    def check(opinion: Opinion) -> None:
        if ({at.n for at in opinion.false} | {at.n for at in opinion.true}) - rows.keys():
            raise ValueError(f"each n must be from 1 to {len(rows)}")

    data = {
        "resume": await compute(briefing.resume_text, sources),
        "rows": {str(n): _row(edit) for n, edit in rows.items()},
    }
    instructions = briefing.instructions(sources.working.language, "review")
    max_tokens = _TOKENS_A_ROW * (len(rows) + 1)
    prompt = Prompt("review", Role.READER, instructions, data, Opinion, max_tokens)
    try:
        person = sources.working.original.person
        opinion = await model.ask(prompt, person=person, report=report, check=check)
    except ModelFailure as failure:
        report.fell_back("The edits were checked without the model", failure)
        return []
    return await compute(_apply_opinion, sources, rows, opinion)


async def polish(sources: Sources, model: ModelClient, report: Reporter) -> None:
    """A last pass over the whole. Only what the check supports is kept, so nothing is lost."""
    working, changes = sources.working, Changes(sources, sources.working.phrases.say("why.polish"))
    live = {edit.line_id: edit for edit in applied_edits(working.edits) if edit.after}
    lines = [
        (entry.id, line)
        for _, entry in all_entries(apply_edits(working.original, working.edits))
        for line in entry.body
        if line.id in working.text and line.text == working.text[line.id]
        if "\t" not in line.text and not working.is_settled(("text", line.id))
    ]
    rows = dict(enumerate(lines, 1))
    data = await compute(briefing.posting_and_resume, sources)
    data["tailored"] = {str(n): [entry_id, line.text] for n, (entry_id, line) in rows.items()}
    try:
        task, max_tokens = ("standards", "polish"), _TOKENS_A_ROW * (len(rows) + 1)
        reply = await Writer(sources, model, report).ask(task, data, Rows, max_tokens)
    except ModelFailure as failure:
        report.fell_back("The last pass was made without the model", failure)
        return

    def record() -> None:
        for n, text in {row.n: plain(row.text) for row in reply.lines if row.n in rows}.items():
            entry_id, line = rows[n]
            edit = live.get(line.id) or changes.of_line(CheckedLine(entry_id, line.text), line.id)
            for new in changes.reworded(edit, text):
                new.maker, new.rule = Maker.MAKER_MODEL, "polish"
                working.record(new)

    await compute(record)


def _is_open_to_review(edit: Edit) -> bool:
    if any(each.kind == "moved_line" for each in edit.findings):
        # Only the candidate knows which job it was.
        return False
    is_prose = edit.maker == Maker.MAKER_MODEL and bool(edit.after)
    return is_prose and edit.verdict in _REVIEWED and not (edit.decision or edit.clearing_quotes)


def _row(edit: Edit) -> list[object]:
    marked = [each.span for each in edit.findings if each.span]
    doubts = [{"doubted": marked}] if marked else []
    return [edit.entry_id, edit.after, *doubts]


def _apply_opinion(sources: Sources, rows: dict[int, Edit], opinion: Opinion) -> list[Edit]:
    """It returns the edits of the lines that the model mended."""
    mended: list[Edit] = []
    working, objections = sources.working, {each.n: each for each in opinion.false}
    for clearance in opinion.true:
        edit, quotes = rows[clearance.n], list(map(plain, clearance.quotes))
        may_clear = edit.findings and not any(map(_is_about_a_credential, edit.findings))
        if may_clear and clearance.n not in objections and _are_quoted(sources, edit, quotes):
            edit.clearing_quotes.extend(quotes)
            working.set_findings(edit, [])
    for n, objection in objections.items():
        edit, words = rows[n], objection.words.strip()
        # The user is shown only words of the line, never words that the model made up.
        span = words if words and words in edit.after else edit.after
        working.set_findings(edit, [*edit.findings, finding("model_objection", span)])
        if edit.kind != EditKind.EDIT_KIND_ADD_ITEM:
            text, is_overview = plain(objection.mended), sources.is_overview(edit.entry_id)
            mended += Changes(sources).reworded(edit, text, may_doubt=is_overview)
    working.record(*mended)
    return mended


def _is_about_a_credential(doubt: Finding) -> bool:
    """A quotation of an expired licence's name, or of a slight language's, would prove nothing."""
    kinds = (at.term.kind for at in analyse(doubt.span).terms)
    return doubt.kind == "dropped_limit" and any(kind in CREDENTIAL_TERMS for kind in kinds)


def _are_quoted(sources: Sources, edit: Edit, quotes: Sequence[str]) -> bool:
    """Whether each is word for word in what the line may rest on."""
    if sources.is_overview(edit.entry_id):
        entries = [entry for _, entry in sources.places.values()]
        texts = [each.text for each in sources.everything]
    else:
        entries = [sources.place(edit.entry_id)[1]]
        texts = [*sources.citable(edit.entry_id).values(), *edit.evidence]
    known = [_bare(text) for text in [*texts, *map(briefing.heading_text, entries)]]
    return bool(quotes) and all(
        analyse(quote).stems and any(_bare(quote) in text for text in known) for quote in quotes
    )


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))
