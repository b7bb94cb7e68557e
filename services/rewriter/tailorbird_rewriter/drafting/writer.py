"""Has a model plan and write a draft. Its text is only a draft until the check has passed it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel, Field

from tailorbird.v1.draft_pb2 import DraftEntry, DraftLine, Plan, ResumeDraft
from tailorbird.v1.edit_pb2 import Verdict
from tailorbird.v1.progress_pb2 import Draft, Maker
from tailorbird_common.language.words import split_words
from tailorbird_common.model import ModelClient, ModelFailure, Prompt, Role
from tailorbird_common.resume.edits import HEADLINE_ID
from tailorbird_common.resume.years import jobs_of
from tailorbird_common.rpc.computing import compute
from tailorbird_common.rpc.progress import Reporter
from tailorbird_rewriter.drafting import briefing
from tailorbird_rewriter.drafting.checking import CheckedLine, check_lines, plain
from tailorbird_rewriter.drafting.drafts import CheckedDraft
from tailorbird_rewriter.drafting.early_check import checking_early
from tailorbird_rewriter.drafting.sources import SKILLS_PART, SUMMARY_PART, Sources
from tailorbird_rewriter.editing.working_copy import SUMMARY, Change

OVERVIEW_PARTS = (HEADLINE_ID, SUMMARY_PART, SKILLS_PART)

_TOKENS_PER_WORD = 4
_SPARE_TOKENS = 300
_OVERVIEW_TOKENS = 900
_PLAN_TOKENS_AN_ENTRY = 80
_MOST_NEEDS = 12
_LONGEST_NOTE = 300

Reply = TypeVar("Reply", bound=BaseModel)
# The id and the text so far of each line in a reply that is still arriving.
Preview = Callable[[dict[str, Any]], Iterator[tuple[str, str]]]


class Note(BaseModel):
    id: str
    note: str


class Planned(BaseModel):
    needs: list[str]
    pitch: str
    entries: list[Note]
    drop: list[str]
    sections: list[str]


class Bullet(BaseModel):
    source_ids: list[str] = Field(alias="from")
    text: str


class Bullets(BaseModel):
    lines: list[Bullet]


class Overview(BaseModel):
    headline: str
    summary: str
    skills: list[str]


class Repair(Bullet):
    n: int


class Repairs(BaseModel):
    lines: list[Repair]


class Row(BaseModel):
    n: int
    text: str


class Rows(BaseModel):
    lines: list[Row]


class Writer:
    """With an `instruction`, it writes what the user asks for."""

    def __init__(
        self, sources: Sources, model: ModelClient, report: Reporter, instruction: str = ""
    ) -> None:
        self._sources, self._working = sources, sources.working
        self._model, self._report, self._instruction = model, report, instruction
        self._plan = sources.working.tailoring.plan

    async def plan(self) -> Plan:
        sources = self._sources
        data = await compute(briefing.posting_and_resume, sources)
        max_tokens = _SPARE_TOKENS + _PLAN_TOKENS_AN_ENTRY * len(sources.places)
        reply = await self.ask(("standards", "plan"), data, Planned, max_tokens)
        own = {
            id: entry
            for id, (section, entry) in sources.places.items()
            if entry.body and not (section.kind in SUMMARY or sources.is_skills(section))
        }
        dropped = [
            id
            for id in reply.drop
            if id in own and not (own[id].heading or sources.is_experience(id))
        ]
        # Every job is rewritten, even one that the plan omits, so that all have one style.
        notes = {id: "" for id in own if sources.is_experience(id)}
        notes |= {at.id: _short(at.note) for at in reply.entries if at.id in own.keys() - dropped}
        return Plan(
            needs=map(_short, reply.needs[:_MOST_NEEDS]),
            pitch=_short(reply.pitch),
            entries=notes,
            dropped_entry_ids=dropped,
            section_order=reply.sections,
        )

    async def write_entry(self, entry_id: str) -> None:
        sources, (section, entry) = self._sources, self._sources.place(entry_id)
        citable = await compute(sources.citable, entry_id)
        note = self._plan.entries.get(entry_id, "")
        elsewhere = sources.headless_lines if jobs_of(sources.resume) == [entry] else {}
        match = self._working.match
        sees_all = self._working.tailoring.thorough or not self._plan.needs
        data = {
            "job": self._working.tailoring.job.title,
            "needs": list(self._plan.needs),
            "pitch": self._plan.pitch,
            **(briefing.posting_and_resume(sources) if sees_all else {}),
            "entry": briefing.heading_text(entry) or section.title.text,
            "lines": citable,
            "elsewhere": elsewhere,
            "proves": {at.name: at.line_id for at in match.matched if at.line_id in citable},
            "plan": note,
            **self._instruction_for(entry_id),
        }

        def preview(reply: dict[str, Any]) -> Iterator[tuple[str, str]]:
            used = set()
            for at, line in enumerate(reply["lines"]):
                ids = [id for id in line.get("from", ()) if id in citable and id not in used]
                used.add(id := ids[0] if ids else f"{entry_id}-{at}")
                yield id, line.get("text", "")
            for line in reply["lines"][:-1]:
                check_early(entry_id, DraftLine(text=line["text"], source_ids=line["from"]))

        task = ("standards", "bullets", "rewrite")
        max_tokens = _max_tokens_for(list(citable.values()))
        async with checking_early(sources) as check_early:
            reply = await self.ask(task, data, Bullets, max_tokens, entry_id, preview)
        lines = [DraftLine(text=at.text, source_ids=at.source_ids) for at in reply.lines]
        draft = ResumeDraft(entries=[DraftEntry(entry_id=entry_id, lines=lines)] if lines else [])
        await self._check_and_record(draft, entry_id, {"lines": citable | elsewhere})

    async def write_overview(self, entry_id: str, parts: Sequence[str]) -> None:
        """Unless instructed, it also drops entries and orders the sections, as planned."""
        whole = await compute(briefing.posting_and_resume, self._sources)
        parts = [part for part in parts if self._sources.is_writable(part)]
        if not self._instruction:
            # What was rewritten on the user's instruction stays so.
            ids = {at: self._sources.entries(at)[0].id for at in parts if at != HEADLINE_ID}
            parts = [at for at in parts if not self._working.is_drafted(ids.get(at, at))]
        plan = [self._plan.pitch, *self._plan.needs] if self._plan.pitch else None
        data = {**whole, "plan": plan, "write": parts, **self._instruction_for(entry_id)}

        def preview(reply: dict[str, Any]) -> Iterator[tuple[str, str]]:
            if "summary" in reply and HEADLINE_ID in parts:
                check_early(HEADLINE_ID, DraftLine(text=reply.get("headline", "")))
            if "skills" in reply and SUMMARY_PART in parts:
                check_early(SUMMARY_PART, DraftLine(text=reply.get("summary", "")))
            texts = [reply.get("headline"), reply.get("summary"), *reply.get("skills", ())]
            return ((f"{entry_id}-{at}", text) for at, text in enumerate(texts) if text)

        task = ("standards", "overview", "summary")
        async with checking_early(self._sources) as check_early:
            reply = await self.ask(task, data, Overview, _OVERVIEW_TOKENS, entry_id, preview)
        written = {SUMMARY_PART: [reply.summary], SKILLS_PART: reply.skills}
        draft = ResumeDraft(headline=reply.headline if HEADLINE_ID in parts else "")
        for part in (part for part in parts if part in written):
            draft.entries.add(entry_id=part, lines=[DraftLine(text=at) for at in written[part]])
        if not self._instruction:
            draft.entries.extend(DraftEntry(entry_id=id) for id in self._plan.dropped_entry_ids)
            draft.section_order.extend(self._plan.section_order)
        await self._check_and_record(draft, entry_id, {"resume": whole["resume"]})

    async def write_offers(self, offers: Sequence[Change]) -> None:
        """Offer a line for each answer, unless the check refuses that line."""
        working = self._working
        data = {
            str(n): {"line": working.text.get(at.line_id), "answer": at.evidence[0]}
            | {"question": at.answer and at.answer.question.text}
            for n, at in enumerate(offers, 1)
        }
        max_tokens = _max_tokens_for([at.text for at in offers])
        reply = await self.ask(("standards", "offer"), data, Rows, max_tokens)
        texts = {row.n: plain(row.text) for row in reply.lines}
        for n, offer in enumerate(offers, 1):
            if text := texts.get(n):
                await compute(self._offer, offer, text)

    def _offer(self, offer: Change, text: str) -> None:
        working, facts = self._working, self._sources.facts.values()
        evidence = [working.text.get(offer.line_id, "")]
        evidence += [fact.text for fact in facts if fact.answer == offer.answer]
        line = CheckedLine(offer.entry_id, text, evidence=list(filter(None, evidence)))
        check_lines(self._sources, [line])
        if line.verdict != Verdict.VERDICT_REFUSED:
            why = working.phrases.say("why.drafted")
            [edit] = working.check([replace(offer, text=text, why=why, maker=Maker.MAKER_MODEL)])
            edit.findings.extend(line.findings)
            working.record(edit)

    async def _check_and_record(
        self, draft: ResumeDraft, entry_id: str, shown: Mapping[str, Any]
    ) -> None:
        """Check the draft and record it. Its refused lines get one repair."""
        why = self._working.phrases.say("why.instruction") if self._instruction else ""
        checked = await compute(CheckedDraft, self._sources, draft, why)
        if refused := dict(enumerate(checked.refused, 1)):
            drafts = {
                str(n): {"text": at.text, "from": at.source_ids}
                | {"why": [each.message for each in at.findings]}
                for n, (_, at) in refused.items()
            }
            data = {**shown, "drafts": drafts}
            max_tokens = _max_tokens_for([at.text for _, at in refused.values()])
            try:
                reply = await self.ask(("standards", "repair"), data, Repairs, max_tokens)
            except ModelFailure as failure:
                self._report.fell_back("A refused line was not repaired", failure, entry_id)
            else:
                lines = {
                    at.n: DraftLine(text=at.text, source_ids=at.source_ids) for at in reply.lines
                }
                repairs = [(*refused[n], lines[n]) for n in refused if n in lines]
                await compute(checked.repair, repairs)
        await compute(checked.record)

    def _instruction_for(self, entry_id: str) -> dict[str, Any]:
        """The instruction, which is about the entry as the user now sees it."""
        if not self._instruction:
            return {}
        now = [line.text for line in self._working.place(entry_id)[1].body]
        return {"now": now, "instruction": self._instruction}

    async def ask(
        self,
        task: Sequence[str],
        data: Mapping[str, Any],
        reply: type[Reply],
        max_tokens: int,
        entry_id: str = "",
        preview: Preview | None = None,
    ) -> Reply:
        """`task` names the prompt's files. With a `preview`, the text is shown as it arrives."""
        instructions = briefing.instructions(self._working.language, *task)
        data = {key: value for key, value in data.items() if value}
        prompt = Prompt(task[-1], Role.WRITER, instructions, data, reply, max_tokens)
        shown: dict[tuple[int, str], str] = {}

        def show(partial: dict[str, Any], attempt: int) -> None:
            for line_id, text in preview(partial) if preview else ():
                if text and shown.get((attempt, line_id)) != text:
                    shown[attempt, line_id] = text
                    draft = Draft(attempt=attempt, text=text, entry_id=entry_id, line_id=line_id)
                    self._report.draft(draft)

        person = self._working.original.person
        on_partial = show if preview else None
        return await self._model.ask(
            prompt, person=person, report=self._report, on_partial=on_partial
        )


def _max_tokens_for(texts: Sequence[str]) -> int:
    return _SPARE_TOKENS + _TOKENS_PER_WORD * len(split_words(" ".join(texts)))


def _short(text: str) -> str:
    return plain(text)[:_LONGEST_NOTE]
