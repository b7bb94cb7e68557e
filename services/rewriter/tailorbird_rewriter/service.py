"""The rewriter's gRPC face."""

from collections.abc import AsyncIterator
from datetime import date
from functools import partial

from tailorbird.v1.edit_pb2 import CheckedClaim
from tailorbird.v1.export_pb2 import Export
from tailorbird.v1.letters_pb2 import Letter
from tailorbird.v1.rewriter_pb2 import (
    CheckDraftRequest,
    CheckDraftResponse,
    CheckFactsRequest,
    ComposeRequest,
    ComposeResponse,
    DraftLetterRequest,
    DraftLetterResponse,
    RenderLetterRequest,
    RenderRequest,
    ReviseLetterRequest,
    RewriteEntryRequest,
    RewriteEntryResponse,
    SuggestRequest,
    SuggestResponse,
    WriteLetterPromptRequest,
    WritePromptRequest,
    WritePromptResponse,
)
from tailorbird.v1.rewriter_pb2_grpc import RewriterServiceServicer
from tailorbird_common.entailment.pairs import Source
from tailorbird_common.model import ModelClient
from tailorbird_common.rpc.computing import compute
from tailorbird_common.rpc.progress import stream_work
from tailorbird_common.rpc.serving import Context
from tailorbird_common.settings import Settings
from tailorbird_rewriter.drafting.submission import check_draft, write_prompt
from tailorbird_rewriter.editing.advice import suggest
from tailorbird_rewriter.editing.finishing import compose
from tailorbird_rewriter.editing.rewriting import rewrite_entry
from tailorbird_rewriter.export import render
from tailorbird_rewriter.facts import (
    Rewrite,
    check_claims,
    checked_claim,
    compare_resumes,
    with_true_reasons,
)
from tailorbird_rewriter.letters.drafts import draft_letter, write_letter_prompt
from tailorbird_rewriter.letters.rendering import render_letter
from tailorbird_rewriter.letters.revising import revise_letter


class RewriterService(RewriterServiceServicer):
    def __init__(self, settings: Settings, model: ModelClient) -> None:
        self._model = model

    async def Suggest(
        self, request: SuggestRequest, context: Context
    ) -> AsyncIterator[SuggestResponse]:
        async for response in stream_work(SuggestResponse, partial(suggest, request, self._model)):
            yield response

    async def RewriteEntry(
        self, request: RewriteEntryRequest, context: Context
    ) -> AsyncIterator[RewriteEntryResponse]:
        work = partial(rewrite_entry, request, self._model)
        async for response in stream_work(RewriteEntryResponse, work):
            yield response

    async def Compose(
        self, request: ComposeRequest, context: Context
    ) -> AsyncIterator[ComposeResponse]:
        async for response in stream_work(ComposeResponse, partial(compose, request, self._model)):
            yield response

    async def WritePrompt(
        self, request: WritePromptRequest, context: Context
    ) -> WritePromptResponse:
        return WritePromptResponse(text=await compute(write_prompt, request.tailoring))

    async def CheckDraft(
        self, request: CheckDraftRequest, context: Context
    ) -> AsyncIterator[CheckDraftResponse]:
        work = partial(check_draft, request, self._model)
        async for response in stream_work(CheckDraftResponse, work):
            yield response

    async def CheckFacts(
        self, request: CheckFactsRequest, context: Context
    ) -> AsyncIterator[CheckedClaim]:
        for checked in await compute(_check_facts, request):
            yield checked

    async def Render(self, request: RenderRequest, context: Context) -> Export:
        return await compute(render, request)

    async def DraftLetter(
        self, request: DraftLetterRequest, context: Context
    ) -> AsyncIterator[DraftLetterResponse]:
        work = partial(draft_letter, request, self._model)
        async for response in stream_work(DraftLetterResponse, work):
            yield response

    async def WriteLetterPrompt(
        self, request: WriteLetterPromptRequest, context: Context
    ) -> WritePromptResponse:
        return WritePromptResponse(text=await compute(write_letter_prompt, request))

    async def ReviseLetter(self, request: ReviseLetterRequest, context: Context) -> Letter:
        return await compute(revise_letter, request)

    async def RenderLetter(self, request: RenderLetterRequest, context: Context) -> Export:
        return await compute(render_letter, request)


def _check_facts(request: CheckFactsRequest) -> list[CheckedClaim]:
    rewrites = [
        Rewrite(Source(claim.source), claim.rewrite, list(map(Source, claim.evidence)))
        for claim in request.claims
    ]
    checked = [
        checked_claim(claim, with_true_reasons(findings, [claim.source, *claim.evidence]))
        for claim, findings in zip(request.claims, check_claims(rewrites), strict=True)
    ]
    if request.HasField("rewritten"):
        checked += compare_resumes(request.original, request.rewritten, date.today())
    return checked
