"""Calls the rewriter as the orchestrator does, on resumes that the real parser has read."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from tailorbird.v1.document_pb2 import File
from tailorbird.v1.draft_pb2 import ResumeDraft
from tailorbird.v1.edit_pb2 import Answer
from tailorbird.v1.rewriter_pb2 import (
    CheckDraftRequest,
    ComposeRequest,
    RewriteEntryRequest,
    SuggestRequest,
    Tailoring,
)
from tailorbird_common.model import ModelClient
from tailorbird_common.resume.edits import apply_edits
from tailorbird_common.resume.walk import all_entries, all_lines
from tailorbird_common.rpc.progress import Reporter
from tailorbird_common.settings import Settings
from tailorbird_orchestrator.runs.chat_replies import without_remarks
from tailorbird_parser.reading import read_file
from tailorbird_parser.structure.builder import build_resume
from tailorbird_rewriter.drafting.submission import check_draft
from tailorbird_rewriter.editing.advice import suggest
from tailorbird_rewriter.editing.finishing import compose
from tailorbird_rewriter.editing.rewriting import rewrite_entry
from tailorbird_scorer.matching import score_match
from tailorbird_scorer.posting import analyze_posting

TODAY = date(2026, 1, 15)
PAIRS = Path(__file__).with_name("pairs")


@dataclass
class Run:
    tailoring: Tailoring
    model: ModelClient
    news: list = field(default_factory=list)

    @property
    def report(self):
        return Reporter(self.news.append)

    @property
    def resume(self):
        return apply_edits(self.tailoring.resume, self.tailoring.edits)

    @property
    def lines(self):
        return [line.text for line in all_lines(self.resume)]

    @property
    def warnings(self):
        return [each.notice for each in self.news if each.HasField("notice")]

    async def advise(self, *, make_plan=False):
        self.tailoring.match.CopyFrom(score_match(self.resume, self.tailoring.job, TODAY))
        request = SuggestRequest(tailoring=self.tailoring, make_plan=make_plan)
        return await suggest(request, self.model, self.report)

    async def rewrite(self, entry_id, **fields):
        request = RewriteEntryRequest(tailoring=self.tailoring, entry_id=entry_id, **fields)
        return list((await rewrite_entry(request, self.model, self.report)).edits)

    async def edit(self):
        advice = await self.advise(make_plan=not self.tailoring.edits)
        self.tailoring.plan.CopyFrom(advice.plan)
        supported = [each for each in advice.suggestions if each.supported]
        edits = []
        for entry_id in dict.fromkeys(each.entry_id for each in supported):
            own = [each for each in supported if each.entry_id == entry_id]
            edits += await self.rewrite(entry_id, suggestions=own)
        self._adopt(edits)
        return self

    async def finish(self):
        await self.edit()
        await self.advise()
        request = ComposeRequest(tailoring=self.tailoring)
        self._adopt((await compose(request, self.model, self.report)).edits)
        return self

    async def paste(self, reply):
        text, has_ending = without_remarks(reply)
        return await self._submit(reply=read_resume(text), has_ending=has_ending)

    async def submit(self, entries, **fields):
        """`entries` gives each part's lines: a text, or a text and the ids that it cites."""
        draft = ResumeDraft(**fields)
        for entry_id, lines in entries.items():
            entry = draft.entries.add(entry_id=entry_id)
            for text, *ids in ([at] if isinstance(at, str) else at for at in lines):
                entry.lines.add(text=text, source_ids=ids)
        return await self._submit(draft=draft)

    async def _submit(self, **form):
        await self.advise()
        request = CheckDraftRequest(tailoring=self.tailoring, **form)
        self._adopt((await check_draft(request, self.model, self.report)).edits)
        return self

    def id_of(self, words):
        """Of the original's line that holds these words."""
        return next(line.id for line in all_lines(self.tailoring.resume) if words in line.text)

    def entry_of(self, words):
        entries = (entry for _, entry in all_entries(self.tailoring.resume))
        return next(at.id for at in entries if any(words in line.text for line in at.body))

    def edit_to(self, text):
        return next(edit for edit in reversed(self.tailoring.edits) if edit.after == text)

    def edits(self, rule):
        return [edit for edit in self.tailoring.edits if edit.rule == rule]

    def retype(self, line_id, text):
        entry = next(e for _, e in all_entries(self.resume) if line_id in [at.id for at in e.body])
        self.tailoring.edits.add(
            kind="EDIT_KIND_REPLACE",
            decision="DECISION_RETYPED",
            entry_id=entry.id,
            line_id=line_id,
            typed_text=text,
        )

    async def answer(self, words, text="", reply="UNSPECIFIED"):
        """Answer the question that holds these words, and rewrite."""
        question = next(each for each in (await self.advise()).questions if words in each.text)
        self.tailoring.answers.append(Answer(question=question, text=text, reply=f"REPLY_{reply}"))
        return await self.edit()

    def _adopt(self, edits):
        for edit in edits:
            if edit.id:
                self.tailoring.edits[int(edit.id)].CopyFrom(edit)
            else:
                edit.id = str(len(self.tailoring.edits))
                self.tailoring.edits.append(edit)


def read_resume(text):
    return build_resume(read_file(File(name="resume.md", content=text.encode())))


def start(resume, posting, settings=None, **options):
    tailoring = Tailoring(
        resume=read_resume(resume),
        job=analyze_posting("job.txt", posting),
        today=TODAY.isoformat(),
        **options,
    )
    return Run(tailoring, ModelClient(settings or Settings(model="", writer_model="")))


def start_pair(name, settings=None, **options):
    resume, posting = ((PAIRS / f"{name}.{end}").read_text("utf-8") for end in ("md", "txt"))
    return start(resume, posting, settings, **options)


def start_job(*bullets, wants="Python and Rust", rest="", settings=None, **options):
    """One past job with these bullets."""
    body = "\n".join(f"- {bullet}" for bullet in bullets)
    resume = (
        "# Ana Tester\nana@example.com\n\n## Experience\n### Fernway Ltd\n"
        f"Software Engineer | Jan 2019 - Dec 2023\n{body}\n\n{rest}"
    )
    posting = f"Software Engineer\n\nRequirements\n- Experience with {wants}.\n"
    return start(resume, posting, settings, **options)
