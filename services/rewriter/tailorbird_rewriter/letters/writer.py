"""A model's calls for a letter: to write it, to review it, and to repair it."""

import re
from collections.abc import Sequence

from pydantic import BaseModel, Field

from tailorbird.v1.edit_pb2 import Verdict
from tailorbird.v1.letters_pb2 import LetterKind, LetterSentence
from tailorbird_common.entailment.pairs import Source
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.words import fold
from tailorbird_common.model import ModelClient, ModelFailure, Prompt, Role
from tailorbird_common.rpc.computing import compute
from tailorbird_common.rpc.progress import Reporter
from tailorbird_rewriter.drafting.checking import plain
from tailorbird_rewriter.drafting.reviewing import Opinion
from tailorbird_rewriter.facts import finding
from tailorbird_rewriter.letters import briefing
from tailorbird_rewriter.letters.checking import Checked, check_sentence
from tailorbird_rewriter.letters.evidence import Evidence
from tailorbird_rewriter.letters.replies import without_frame
from tailorbird_rewriter.letters.statements import About
from tailorbird_rewriter.letters.wording import LETTER

_TOKENS_TO_WRITE, _TOKENS_A_ROW = 1_500, 120


class Written(BaseModel):
    paragraphs: list[str] = Field(min_length=1, max_length=12)


class Writer:
    def __init__(
        self, kind: LetterKind.ValueType, evidence: Evidence, model: ModelClient, report: Reporter
    ) -> None:
        self._kind, self._evidence, self._model, self._report = kind, evidence, model, report
        self._person = evidence.sources.working.original.person

    async def write(self) -> str:
        return await self._ask("write_letter", "reply")

    async def repair(self, draft: str, faults: list[str]) -> str:
        return await self._ask("repair_letter", "repair", draft=draft, faults=faults)

    async def review(self, checked: list[Checked]) -> None:
        """It may doubt a sentence, mend it, or clear it by a quotation. No refusal is lifted."""
        rows = {
            n: each
            for n, each in enumerate(checked, 1)
            if each.sentence.verdict != Verdict.VERDICT_REFUSED
            if each.is_about(About.CANDIDATE) or each.is_about(About.EMPLOYER)
        }
        if not rows or not self._model.available(Role.READER):
            return

        def check(opinion: Opinion) -> None:
            named = {at.n for at in opinion.false} | {at.n for at in opinion.true}
            if named - set(range(1, len(checked) + 1)):
                raise ValueError(f"each n must be from 1 to {len(checked)}")

        data = {
            **await compute(briefing.prompt_data, self._kind, self._evidence),
            "rows": {str(n): _row(each.sentence) for n, each in enumerate(checked, 1)},
        }
        task = briefing.instructions(self._evidence.options.language, "review")
        room = _TOKENS_A_ROW * (len(rows) + 1)
        prompt = Prompt("review_letter", Role.READER, task, data, Opinion, room)
        try:
            opinion = await self._model.ask(
                prompt, person=self._person, report=self._report, check=check
            )
        except ModelFailure as failure:
            self._report.fell_back("The sentences were checked without the model", failure)
        else:
            await compute(self._apply_review, checked, rows, opinion)

    async def _ask(self, name: str, form: str, **more: object) -> str:
        def check(written: Written) -> None:
            if not self._body(written):
                raise ValueError("it has no text")

        data = await compute(briefing.prompt_data, self._kind, self._evidence)
        task = briefing.task(self._kind, self._evidence, form)
        prompt = Prompt(name, Role.WRITER, task, data | more, Written, _TOKENS_TO_WRITE)
        asking = self._model.ask(prompt, person=self._person, report=self._report, check=check)
        return self._body(await asking)

    def _body(self, written: Written) -> str:
        lines = "\n\n".join(written.paragraphs).replace("**", "").splitlines()
        return "\n".join(without_frame(lines)[0] if self._kind == LETTER else lines).strip()

    def _apply_review(
        self, checked: list[Checked], rows: dict[int, Checked], opinion: Opinion
    ) -> None:
        objections = {each.n: each for each in opinion.false if each.n in rows}
        for clearance in opinion.true:
            row, quotes = rows.get(clearance.n), list(map(plain, clearance.quotes))
            if row and clearance.n not in objections and self._clears(quotes, row):
                row.sentence.clearing_quotes.extend(quotes)
                row.set_findings([])
        for n, objection in objections.items():
            sentence, words = rows[n].sentence, objection.words.strip()
            # The user is shown only words of the sentence, never words that the model made up.
            span = words if words and words in sentence.text else sentence.text
            rows[n].set_findings([*sentence.findings, finding("model_objection", span)])
            mended = LetterSentence(text=plain(objection.mended), paragraph=sentence.paragraph)
            previous = checked[n - 2] if n > 1 else Checked(LetterSentence())
            again = check_sentence(mended, previous, self._evidence)
            stands_alone = not (mended.refers_to or mended.job_named_in or mended.blanks)
            is_new = span not in mended.text and all(
                at.sentence.text != mended.text for at in checked
            )
            if is_new and stands_alone and not again.doubts and again.jobs == rows[n].jobs:
                sentence.stand_in = mended.text

    def _clears(self, quotes: Sequence[str], row: Checked) -> bool:
        """Each doubt needs a quote from its own sources, so the posting clears no skill."""
        evidence = self._evidence
        if any(each.kind == "moved_line" for each in row.sentence.findings):
            return False
        everything = [*evidence.of_candidate, *evidence.posting, *evidence.own_words]
        return (
            bool(row.doubts)
            and all(_is_quoted(quote, everything) for quote in quotes)
            and all(
                any(_is_quoted(quote, [*doubt.sources, *evidence.own_words]) for quote in quotes)
                for doubt in row.doubts
            )
        )


def _row(sentence: LetterSentence) -> list[object]:
    spans = [each.span for each in sentence.findings]
    return [sentence.text, *[{"doubted": spans}] * bool(spans)]


def _is_quoted(quote: str, sources: Sequence[Source]) -> bool:
    """A model is shown a heading's lines joined by bars, and a fact with its job in brackets."""
    known = [_bare(text) for source in sources for text in source]
    parts = map(_bare, re.split(r"[|()（）]", quote))
    return bool(analyse(quote).stems) and all(any(at in text for text in known) for at in parts)


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))
